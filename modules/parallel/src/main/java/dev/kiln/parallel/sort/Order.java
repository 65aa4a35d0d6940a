package dev.kiln.parallel.sort;

import dev.kiln.target.ElementType;

/** Reads the bits of a key as digits that sort as {@code Arrays.sort} does. Each class compiles to its own kernels. */
sealed interface Order {
    int DIGIT_BITS = 8;
    int DIGITS = 1 << DIGIT_BITS;

    static Order of(ElementType keys) {
        if (keys.equals(ElementType.I32)) {
            return new Ints();
        } else if (keys.equals(ElementType.I64)) {
            return new Longs();
        } else if (keys.equals(ElementType.F32)) {
            return new Floats();
        } else if (keys.equals(ElementType.F64)) {
            return new Doubles();
        }
        throw new IllegalArgumentException("cannot sort keys of " + keys + ". Convert them to i32, i64, f32 or f64");
    }

    /** Takes a key as a {@link Column} reads it. */
    int digit(long key, int pass);

    /** Returns a key that has the highest digit in every pass. */
    long last();

    private static int byteOf(int unsigned, int pass) {
        return (unsigned >>> (pass * DIGIT_BITS)) & (DIGITS - 1);
    }

    private static int byteOf(long unsigned, int pass) {
        return (int) (unsigned >>> (pass * DIGIT_BITS)) & (DIGITS - 1);
    }

    record Ints() implements Order {
        @Override
        public int digit(long key, int pass) {
            return byteOf((int) key, pass) ^ (pass == Integer.BYTES - 1 ? DIGITS / 2 : 0);
        }

        @Override
        public long last() {
            return Integer.MAX_VALUE;
        }
    }

    record Longs() implements Order {
        @Override
        public int digit(long key, int pass) {
            return byteOf(key, pass) ^ (pass == Long.BYTES - 1 ? DIGITS / 2 : 0);
        }

        @Override
        public long last() {
            return Long.MAX_VALUE;
        }
    }

    /** A negative number's bits run backwards, and every NaN counts as the same last key. */
    record Floats() implements Order {
        @Override
        public int digit(long key, int pass) {
            int bits = (int) key;
            return byteOf(
                    Float.isNaN(Float.intBitsToFloat(bits)) ? -1 : bits ^ ((bits >> 31) | Integer.MIN_VALUE), pass);
        }

        @Override
        public long last() {
            return Integer.MAX_VALUE;
        }
    }

    record Doubles() implements Order {
        @Override
        public int digit(long key, int pass) {
            // Tested as bits, since most GPUs are slow at comparing doubles.
            boolean nan = (key & Long.MAX_VALUE) > 0x7ff0000000000000L;
            return byteOf(nan ? -1 : key ^ ((key >> 63) | Long.MIN_VALUE), pass);
        }

        @Override
        public long last() {
            return Long.MAX_VALUE;
        }
    }
}
