package dev.kiln.frontend.java.value;

import dev.kiln.frontend.java.ir.Operand;
import java.util.List;

/** What a slot holds when it holds nothing that the device could. */
public enum Placeholder implements Value {
    /** The result of an operation that was refused, or that never ends. Using it is no further error. */
    REFUSED,
    /** An unset variable, the second slot of a {@code long} or a {@code double}, or the result of a void method. */
    UNSET;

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
        return this == REFUSED;
    }
}
