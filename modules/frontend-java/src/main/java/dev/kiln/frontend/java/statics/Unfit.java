package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.value.Type;
import org.jspecify.annotations.Nullable;

/** A field holds something that cannot be copied into a kernel. */
public final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What it holds and why that will not do, or null if its value is unknown. */
    public final @Nullable String holds;

    Unfit(@Nullable String holds) {
        super(holds, null, false, false);
        this.holds = holds;
    }

    static Unfit unknown() {
        return new Unfit(null);
    }

    static Unfit tooLarge() {
        return new Unfit(
                "more than " + Type.MAX_SIZE + " values outside tables of numbers and plain records, or objects"
                        + " nested more than " + Type.MAX_DEPTH + " deep");
    }
}
