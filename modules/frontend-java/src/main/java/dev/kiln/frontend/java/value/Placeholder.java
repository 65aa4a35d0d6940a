package dev.kiln.frontend.java.value;

import dev.kiln.frontend.java.ir.Operand;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a slot holds when it holds nothing that the device could.
 *
 * @param site the instruction that created an unbuilt object
 * @param problem the error that using an unusable value is
 */
public record Placeholder(Reason reason, int site, String problem) implements Value {
    /** Why there is no value. */
    public enum Reason {
        /** The operation that would have given it was refused. */
        REFUSED,
        /** Using it is an error, and leaving it alone is none. */
        UNUSABLE,
        /** It is an object whose constructor has not run. */
        UNBUILT,
        /** It is the object that the running constructor fills. */
        THIS
    }

    public static final Placeholder REFUSED = new Placeholder(Reason.REFUSED, 0, "");
    public static final Placeholder THIS = new Placeholder(Reason.THIS, 0, "");

    /** An unset variable, the second slot of a {@code long} or a {@code double}, or the result of a void method. */
    public static final Placeholder UNSET =
            unusable("the bytecode reads a value that is not set. Compile the class again");

    public static Placeholder unusable(String problem) {
        return new Placeholder(Reason.UNUSABLE, 0, problem);
    }

    public static Placeholder unbuilt(int site) {
        return new Placeholder(Reason.UNBUILT, site, "");
    }

    public static boolean isUnusable(Value value) {
        return value instanceof Placeholder placeholder && placeholder.reason == Reason.UNUSABLE;
    }

    @Override
    public Type type() {
        return Type.NONE;
    }

    @Override
    public List<Operand> parts() {
        return List.of();
    }

    @Override
    public boolean isRefused() {
        return reason == Reason.REFUSED;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Placeholder that
                && reason == that.reason
                && site == that.site
                && problem.equals(that.problem);
    }

    @Override
    public int hashCode() {
        return site;
    }
}
