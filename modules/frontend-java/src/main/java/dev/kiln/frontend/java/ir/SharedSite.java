package dev.kiln.frontend.java.ir;

import dev.kiln.target.portable.IrType;

/** A call in the source that asks for a shared array of one type. */
public interface SharedSite {
    /** What is wrong with an array. */
    enum Problem {
        /** A launch cannot work out its length. */
        UNKNOWN_LENGTH,
        /** Its length is a constant that is negative, or more than any device has room for. */
        BAD_LENGTH,
        /** The kernel has too many. */
        TOO_MANY
    }

    int MAX_BYTES = 256 << 10;
    int MAX_ARRAYS = 1024;

    /** Returns whether its arrays of all lengths are one piece of memory. */
    boolean isOverlay();

    IrType element();

    int elementBytes();

    /** Returns its file and line. */
    String position();

    void refuse(Problem problem);
}
