package dev.kiln.parallel.kernel;

import dev.kiln.target.ElementType;

/** A type of element, as one, two or four 32-bit words. Each is a class of its own, so a kernel is compiled for one. */
public abstract sealed class Kind<T> {
    public static final Kind<Integer> INT = new Ints();
    public static final Kind<Long> LONG = new Longs();
    public static final Kind<Float> FLOAT = new Floats();
    public static final Kind<Double> DOUBLE = new Doubles();
    public static final Kind<Tally> TALLY = new Tallies();

    public abstract ElementType type();

    abstract int words();

    abstract long low(T value);

    long high(T value) {
        return 0;
    }

    abstract T of(long low, long high);

    private static final class Ints extends Kind<Integer> {
        @Override
        public ElementType type() {
            return ElementType.I32;
        }

        @Override
        int words() {
            return 1;
        }

        @Override
        long low(Integer value) {
            return value;
        }

        @Override
        Integer of(long low, long high) {
            return (int) low;
        }
    }

    private static final class Longs extends Kind<Long> {
        @Override
        public ElementType type() {
            return ElementType.I64;
        }

        @Override
        int words() {
            return 2;
        }

        @Override
        long low(Long value) {
            return value;
        }

        @Override
        Long of(long low, long high) {
            return low;
        }
    }

    private static final class Floats extends Kind<Float> {
        @Override
        public ElementType type() {
            return ElementType.F32;
        }

        @Override
        int words() {
            return 1;
        }

        @Override
        long low(Float value) {
            return Float.floatToRawIntBits(value);
        }

        @Override
        Float of(long low, long high) {
            return Float.intBitsToFloat((int) low);
        }
    }

    private static final class Doubles extends Kind<Double> {
        @Override
        public ElementType type() {
            return ElementType.F64;
        }

        @Override
        int words() {
            return 2;
        }

        @Override
        long low(Double value) {
            return Double.doubleToRawLongBits(value);
        }

        @Override
        Double of(long low, long high) {
            return Double.longBitsToDouble(low);
        }
    }

    /** In a buffer, each is two longs. */
    private static final class Tallies extends Kind<Tally> {
        @Override
        public ElementType type() {
            return ElementType.I64;
        }

        @Override
        int words() {
            return 4;
        }

        @Override
        long low(Tally value) {
            return value.bits();
        }

        @Override
        long high(Tally value) {
            return value.starts();
        }

        @Override
        Tally of(long low, long high) {
            return new Tally(low, high);
        }
    }
}
