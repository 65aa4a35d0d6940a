package dev.kiln.opencl.spirv;

/**
 * The type of one number or pointer. An integer of an unusual width lies in the low bits of the next usual one, with zeros
 * above. A 16-bit float is held as its bits, and a pointer points to bytes.
 */
public record Scalar(Kind kind, int bits, Storage storage) {
    public static final Scalar BOOL = integer(1);
    public static final Scalar I8 = integer(8);
    public static final Scalar I16 = integer(16);
    public static final Scalar I32 = integer(32);
    public static final Scalar I64 = integer(64);
    public static final Scalar F32 = new Scalar(Kind.FLOAT, 32, Storage.Generic);
    public static final Scalar F64 = new Scalar(Kind.FLOAT, 64, Storage.Generic);
    public static final Scalar HALF = new Scalar(Kind.HALF, 16, Storage.Generic);
    public static final Scalar BFLOAT = new Scalar(Kind.BFLOAT, 16, Storage.Generic);

    public enum Kind {
        INTEGER,
        FLOAT,
        HALF,
        BFLOAT,
        POINTER
    }

    public static Scalar integer(int bits) {
        return new Scalar(Kind.INTEGER, bits, Storage.Generic);
    }

    public static Scalar pointer(Storage storage) {
        return new Scalar(Kind.POINTER, 64, storage);
    }

    /** Returns the narrowest of the usual integers that has room for this type's bits. */
    public Scalar holder() {
        return integer(Math.max(Byte.SIZE, Integer.highestOneBit(2 * bits - 1)));
    }

    public long mask() {
        return -1L >>> (Long.SIZE - bits);
    }
}
