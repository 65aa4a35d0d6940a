package dev.kiln.gpu;

import static dev.kiln.gpu.internal.KernelThread.current;

import dev.kiln.gpu.internal.KernelThread.Update;

/**
 * The atomic operations of {@link Gpu}; call them through that class. They work on parameters and on shared arrays, in
 * kernels only. Each returns the element's old value unless it says otherwise, and orders no other access: see
 * {@link Gpu#fence()}.
 */
public abstract sealed class GpuAtomics extends GpuMath permits Gpu {
    GpuAtomics() {}

    /** Reads an element whole, and afresh each time, so that a loop can wait for another thread's write. */
    public static int atomicGet(int[] array, int index) {
        return current().atomic(Update.GET, array, index, 0).intValue();
    }

    /** Reads an element whole, and afresh each time, so that a loop can wait for another thread's write. */
    public static long atomicGet(long[] array, int index) {
        return current().atomic(Update.GET, array, index, 0).longValue();
    }

    /** Reads an element whole, and afresh each time, so that a loop can wait for another thread's write. */
    public static int atomicGet(IntView view, long index) {
        return current().atomic(Update.GET, view, index, 0).intValue();
    }

    /** Reads an element whole, and afresh each time, so that a loop can wait for another thread's write. */
    public static long atomicGet(LongView view, long index) {
        return current().atomic(Update.GET, view, index, 0).longValue();
    }

    /** Writes an element whole, so that {@code atomicGet} sees it in any block. */
    public static void atomicSet(int[] array, int index, int value) {
        current().atomic(Update.EXCHANGE, array, index, value);
    }

    /** Writes an element whole, so that {@code atomicGet} sees it in any block. */
    public static void atomicSet(long[] array, int index, long value) {
        current().atomic(Update.EXCHANGE, array, index, value);
    }

    /** Writes an element whole, so that {@code atomicGet} sees it in any block. */
    public static void atomicSet(IntView view, long index, int value) {
        current().atomic(Update.EXCHANGE, view, index, value);
    }

    /** Writes an element whole, so that {@code atomicGet} sees it in any block. */
    public static void atomicSet(LongView view, long index, long value) {
        current().atomic(Update.EXCHANGE, view, index, value);
    }

    /** Adds to an element. */
    public static int atomicAdd(int[] array, int index, int value) {
        return current().atomic(Update.ADD, array, index, value).intValue();
    }

    /** Adds to an element. */
    public static long atomicAdd(long[] array, int index, long value) {
        return current().atomic(Update.ADD, array, index, value).longValue();
    }

    /** Adds to an element. */
    public static float atomicAdd(float[] array, int index, float value) {
        return current().atomic(Update.ADD, array, index, value).floatValue();
    }

    /** Adds to an element. */
    public static double atomicAdd(double[] array, int index, double value) {
        return current().atomic(Update.ADD, array, index, value).doubleValue();
    }

    /** Adds to an element. */
    public static int atomicAdd(IntView view, long index, int value) {
        return current().atomic(Update.ADD, view, index, value).intValue();
    }

    /** Adds to an element. */
    public static long atomicAdd(LongView view, long index, long value) {
        return current().atomic(Update.ADD, view, index, value).longValue();
    }

    /** Adds to an element. */
    public static float atomicAdd(FloatView view, long index, float value) {
        return current().atomic(Update.ADD, view, index, value).floatValue();
    }

    /** Adds to an element. */
    public static double atomicAdd(DoubleView view, long index, double value) {
        return current().atomic(Update.ADD, view, index, value).doubleValue();
    }

    /** Subtracts from an element. */
    public static int atomicSub(int[] array, int index, int value) {
        return atomicAdd(array, index, -value);
    }

    /** Subtracts from an element. */
    public static long atomicSub(long[] array, int index, long value) {
        return atomicAdd(array, index, -value);
    }

    /** Subtracts from an element. */
    public static float atomicSub(float[] array, int index, float value) {
        return atomicAdd(array, index, -value);
    }

    /** Subtracts from an element. */
    public static double atomicSub(double[] array, int index, double value) {
        return atomicAdd(array, index, -value);
    }

    /** Keeps the smaller of an element and a value. */
    public static int atomicMin(int[] array, int index, int value) {
        return current().atomic(Update.MIN, array, index, value).intValue();
    }

    /** Keeps the smaller of an element and a value. */
    public static long atomicMin(long[] array, int index, long value) {
        return current().atomic(Update.MIN, array, index, value).longValue();
    }

    /** Keeps the smaller of an element and a value, as {@link Math#min(float, float)} picks it. */
    public static float atomicMin(float[] array, int index, float value) {
        float old = array[index];
        while (!atomicCompareAndSet(array, index, old, Math.min(old, value))) {
            old = atomicCompareAndExchange(array, index, old, old);
        }
        return old;
    }

    /** Keeps the smaller of an element and a value, as {@link Math#min(double, double)} picks it. */
    public static double atomicMin(double[] array, int index, double value) {
        double old = array[index];
        while (!atomicCompareAndSet(array, index, old, Math.min(old, value))) {
            old = atomicCompareAndExchange(array, index, old, old);
        }
        return old;
    }

    /** Keeps the larger of an element and a value. */
    public static int atomicMax(int[] array, int index, int value) {
        return current().atomic(Update.MAX, array, index, value).intValue();
    }

    /** Keeps the larger of an element and a value. */
    public static long atomicMax(long[] array, int index, long value) {
        return current().atomic(Update.MAX, array, index, value).longValue();
    }

    /** Keeps the larger of an element and a value, as {@link Math#max(float, float)} picks it. */
    public static float atomicMax(float[] array, int index, float value) {
        float old = array[index];
        while (!atomicCompareAndSet(array, index, old, Math.max(old, value))) {
            old = atomicCompareAndExchange(array, index, old, old);
        }
        return old;
    }

    /** Keeps the larger of an element and a value, as {@link Math#max(double, double)} picks it. */
    public static double atomicMax(double[] array, int index, double value) {
        double old = array[index];
        while (!atomicCompareAndSet(array, index, old, Math.max(old, value))) {
            old = atomicCompareAndExchange(array, index, old, old);
        }
        return old;
    }

    /** Does {@code array[index] &= value}. */
    public static int atomicAnd(int[] array, int index, int value) {
        return current().atomic(Update.AND, array, index, value).intValue();
    }

    /** Does {@code array[index] &= value}. */
    public static long atomicAnd(long[] array, int index, long value) {
        return current().atomic(Update.AND, array, index, value).longValue();
    }

    /** Does {@code array[index] |= value}. */
    public static int atomicOr(int[] array, int index, int value) {
        return current().atomic(Update.OR, array, index, value).intValue();
    }

    /** Does {@code array[index] |= value}. */
    public static long atomicOr(long[] array, int index, long value) {
        return current().atomic(Update.OR, array, index, value).longValue();
    }

    /** Does {@code array[index] ^= value}. */
    public static int atomicXor(int[] array, int index, int value) {
        return current().atomic(Update.XOR, array, index, value).intValue();
    }

    /** Does {@code array[index] ^= value}. */
    public static long atomicXor(long[] array, int index, long value) {
        return current().atomic(Update.XOR, array, index, value).longValue();
    }

    /** Replaces an element. */
    public static int atomicExchange(int[] array, int index, int value) {
        return current().atomic(Update.EXCHANGE, array, index, value).intValue();
    }

    /** Replaces an element. */
    public static long atomicExchange(long[] array, int index, long value) {
        return current().atomic(Update.EXCHANGE, array, index, value).longValue();
    }

    /** Replaces an element. */
    public static float atomicExchange(float[] array, int index, float value) {
        return current().atomic(Update.EXCHANGE, array, index, value).floatValue();
    }

    /** Replaces an element. */
    public static double atomicExchange(double[] array, int index, double value) {
        return current().atomic(Update.EXCHANGE, array, index, value).doubleValue();
    }

    /** Replaces an element if it has the expected bits. */
    public static int atomicCompareAndExchange(int[] array, int index, int expected, int value) {
        return current().compareAndExchange(array, index, expected, value).intValue();
    }

    /** Replaces an element if it has the expected bits. */
    public static long atomicCompareAndExchange(long[] array, int index, long expected, long value) {
        return current().compareAndExchange(array, index, expected, value).longValue();
    }

    /** Replaces an element if it has the expected bits. */
    public static float atomicCompareAndExchange(float[] array, int index, float expected, float value) {
        return current().compareAndExchange(array, index, expected, value).floatValue();
    }

    /** Replaces an element if it has the expected bits. */
    public static double atomicCompareAndExchange(double[] array, int index, double expected, double value) {
        return current().compareAndExchange(array, index, expected, value).doubleValue();
    }

    /** Replaces an element if it has the expected bits, and returns whether it did. */
    public static boolean atomicCompareAndSet(int[] array, int index, int expected, int value) {
        return atomicCompareAndExchange(array, index, expected, value) == expected;
    }

    /** Replaces an element if it has the expected bits, and returns whether it did. */
    public static boolean atomicCompareAndSet(long[] array, int index, long expected, long value) {
        return atomicCompareAndExchange(array, index, expected, value) == expected;
    }

    /** Replaces an element if it has the expected bits, and returns whether it did. */
    public static boolean atomicCompareAndSet(float[] array, int index, float expected, float value) {
        return Float.floatToRawIntBits(atomicCompareAndExchange(array, index, expected, value))
                == Float.floatToRawIntBits(expected);
    }

    /** Replaces an element if it has the expected bits, and returns whether it did. */
    public static boolean atomicCompareAndSet(double[] array, int index, double expected, double value) {
        return Double.doubleToRawLongBits(atomicCompareAndExchange(array, index, expected, value))
                == Double.doubleToRawLongBits(expected);
    }
}
