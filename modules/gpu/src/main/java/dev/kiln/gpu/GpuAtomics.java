package dev.kiln.gpu;

/**
 * The atomic operations of {@link Gpu}; call them through that class. They work on parameters and on shared arrays, in
 * kernels only. Each returns the element's old value unless it says otherwise, and orders no other access: see
 * {@link Gpu#fence()}.
 */
@SuppressWarnings("DoNotCallSuggester") // The front end replaces the bodies that throw.
public abstract sealed class GpuAtomics extends GpuMath permits Gpu {
    GpuAtomics() {}

    static IllegalStateException deviceOnly() {
        return new IllegalStateException("this Gpu method works only in a kernel that runs on a device. Do not call the"
                + " kernel's method: launch it, as in device.kernel(MyClass::myKernel).launch(grid, arguments)");
    }

    /** Reads an element whole, and afresh each time, so that a loop can wait for another thread's write. */
    public static int atomicGet(int[] array, int index) {
        throw deviceOnly();
    }

    /** Reads an element whole, and afresh each time, so that a loop can wait for another thread's write. */
    public static long atomicGet(long[] array, int index) {
        throw deviceOnly();
    }

    /** Reads an element whole, and afresh each time, so that a loop can wait for another thread's write. */
    public static int atomicGet(IntView view, long index) {
        throw deviceOnly();
    }

    /** Reads an element whole, and afresh each time, so that a loop can wait for another thread's write. */
    public static long atomicGet(LongView view, long index) {
        throw deviceOnly();
    }

    /** Writes an element whole, so that {@code atomicGet} sees it in any block. */
    public static void atomicSet(int[] array, int index, int value) {
        throw deviceOnly();
    }

    /** Writes an element whole, so that {@code atomicGet} sees it in any block. */
    public static void atomicSet(long[] array, int index, long value) {
        throw deviceOnly();
    }

    /** Writes an element whole, so that {@code atomicGet} sees it in any block. */
    public static void atomicSet(IntView view, long index, int value) {
        throw deviceOnly();
    }

    /** Writes an element whole, so that {@code atomicGet} sees it in any block. */
    public static void atomicSet(LongView view, long index, long value) {
        throw deviceOnly();
    }

    /** Adds to an element. */
    public static int atomicAdd(int[] array, int index, int value) {
        throw deviceOnly();
    }

    /** Adds to an element. */
    public static long atomicAdd(long[] array, int index, long value) {
        throw deviceOnly();
    }

    /** Adds to an element. */
    public static float atomicAdd(float[] array, int index, float value) {
        throw deviceOnly();
    }

    /** Adds to an element. */
    public static double atomicAdd(double[] array, int index, double value) {
        throw deviceOnly();
    }

    /** Adds to an element. */
    public static int atomicAdd(IntView view, long index, int value) {
        throw deviceOnly();
    }

    /** Adds to an element. */
    public static long atomicAdd(LongView view, long index, long value) {
        throw deviceOnly();
    }

    /** Adds to an element. */
    public static float atomicAdd(FloatView view, long index, float value) {
        throw deviceOnly();
    }

    /** Adds to an element. */
    public static double atomicAdd(DoubleView view, long index, double value) {
        throw deviceOnly();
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
        throw deviceOnly();
    }

    /** Keeps the smaller of an element and a value. */
    public static long atomicMin(long[] array, int index, long value) {
        throw deviceOnly();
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
        throw deviceOnly();
    }

    /** Keeps the larger of an element and a value. */
    public static long atomicMax(long[] array, int index, long value) {
        throw deviceOnly();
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
        throw deviceOnly();
    }

    /** Does {@code array[index] &= value}. */
    public static long atomicAnd(long[] array, int index, long value) {
        throw deviceOnly();
    }

    /** Does {@code array[index] |= value}. */
    public static int atomicOr(int[] array, int index, int value) {
        throw deviceOnly();
    }

    /** Does {@code array[index] |= value}. */
    public static long atomicOr(long[] array, int index, long value) {
        throw deviceOnly();
    }

    /** Does {@code array[index] ^= value}. */
    public static int atomicXor(int[] array, int index, int value) {
        throw deviceOnly();
    }

    /** Does {@code array[index] ^= value}. */
    public static long atomicXor(long[] array, int index, long value) {
        throw deviceOnly();
    }

    /** Replaces an element. */
    public static int atomicExchange(int[] array, int index, int value) {
        throw deviceOnly();
    }

    /** Replaces an element. */
    public static long atomicExchange(long[] array, int index, long value) {
        throw deviceOnly();
    }

    /** Replaces an element. */
    public static float atomicExchange(float[] array, int index, float value) {
        throw deviceOnly();
    }

    /** Replaces an element. */
    public static double atomicExchange(double[] array, int index, double value) {
        throw deviceOnly();
    }

    /** Replaces an element if it has the expected bits. */
    public static int atomicCompareAndExchange(int[] array, int index, int expected, int value) {
        throw deviceOnly();
    }

    /** Replaces an element if it has the expected bits. */
    public static long atomicCompareAndExchange(long[] array, int index, long expected, long value) {
        throw deviceOnly();
    }

    /** Replaces an element if it has the expected bits. */
    public static float atomicCompareAndExchange(float[] array, int index, float expected, float value) {
        throw deviceOnly();
    }

    /** Replaces an element if it has the expected bits. */
    public static double atomicCompareAndExchange(double[] array, int index, double expected, double value) {
        throw deviceOnly();
    }

    /** Replaces an element if it has the expected bits, and returns whether it did. */
    public static boolean atomicCompareAndSet(int[] array, int index, int expected, int value) {
        throw deviceOnly();
    }

    /** Replaces an element if it has the expected bits, and returns whether it did. */
    public static boolean atomicCompareAndSet(long[] array, int index, long expected, long value) {
        throw deviceOnly();
    }

    /** Replaces an element if it has the expected bits, and returns whether it did. */
    public static boolean atomicCompareAndSet(float[] array, int index, float expected, float value) {
        throw deviceOnly();
    }

    /** Replaces an element if it has the expected bits, and returns whether it did. */
    public static boolean atomicCompareAndSet(double[] array, int index, double expected, double value) {
        throw deviceOnly();
    }
}
