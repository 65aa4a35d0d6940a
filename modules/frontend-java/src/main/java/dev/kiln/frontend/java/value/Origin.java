package dev.kiln.frontend.java.value;

import org.jspecify.annotations.Nullable;

/**
 * Where an array's memory comes from, as the method being translated sees it.
 *
 * @param index the number of the array among those in the parameters, or of the local or shared array
 */
public record Origin(Kind kind, int index) {
    /** The kinds of memory that have rules. */
    public enum Kind {
        PARAMETER,
        LOCAL,
        SHARED,
        TABLE
    }

    public static final Origin TABLE = new Origin(Kind.TABLE, 0);

    public static Origin parameter(int index) {
        return new Origin(Kind.PARAMETER, index);
    }

    public static Origin local(int number) {
        return new Origin(Kind.LOCAL, number);
    }

    public static Origin shared(int number) {
        return new Origin(Kind.SHARED, number);
    }

    public boolean isLocal() {
        return kind == Kind.LOCAL;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Origin that && kind == that.kind && index == that.index;
    }

    @Override
    public int hashCode() {
        return index;
    }
}
