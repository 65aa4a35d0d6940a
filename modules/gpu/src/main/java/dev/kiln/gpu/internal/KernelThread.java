package dev.kiln.gpu.internal;

import org.jspecify.annotations.Nullable;

/** A thread of a kernel whose bytecode the JVM itself runs. The methods of {@code Gpu} ask the current one. */
public abstract class KernelThread {
    private static final ThreadLocal<@Nullable KernelThread> CURRENT = new ThreadLocal<>();

    /** How an atomic operation combines an element with a value. */
    public enum Update {
        GET,
        ADD,
        MIN,
        MAX,
        AND,
        OR,
        XOR,
        EXCHANGE
    }

    private int overlayTurn;

    protected KernelThread() {}

    /** Returns the GPU thread that the calling thread stands for. */
    public static KernelThread current() {
        KernelThread thread = CURRENT.get();
        if (thread == null) {
            throw new IllegalStateException(
                    "this Gpu method works only in a kernel that runs on a device. Do not call the"
                            + " kernel's method: launch it, as in device.kernel(MyClass::myKernel).launch(grid, arguments)");
        }
        return thread;
    }

    /** Makes the calling thread stand for this one. */
    protected final void becomeCurrent() {
        CURRENT.set(this);
    }

    /** Adds to the count of the walks over tiles that it has started, and returns that. */
    public final int overlayTurn(int added) {
        overlayTurn += added;
        return overlayTurn;
    }

    public abstract int threadId(int axis);

    public abstract int blockId(int axis);

    public abstract int blockDim(int axis);

    public abstract int gridDim(int axis);

    /** Lets copies of the tile library's classes reach what their originals do. */
    public static void exportFormsTo(Module copies) {
        KernelThread.class.getModule().addExports("dev.kiln.gpu.forms", copies);
    }

    /** Returns what ends the launch for a fault that a compiler would have refused. */
    public abstract Error refusal(String problem);

    public abstract int laneId();

    public abstract int subgroupSize();

    public abstract void barrier();

    public abstract void fence();

    /** Returns the block's array for the calling place in the source, with a dimension for each length. */
    public abstract Object shared(Class<?> element, int... lengths);

    /** Returns a shared array that takes no room beside the others of its number. */
    public abstract int[] overlay(int number, int length);

    /** Meets the other lanes, and returns a bit for each whose value was {@code wanted}. */
    public abstract long lanesWith(long value, long wanted);

    /** Meets the other lanes, and returns the value of one. If that one is not there, returns the caller's own. */
    public abstract <T> T shuffle(T value, int lane);

    /** Updates an element of an array or a view, and returns its old value. The value has the element's type. */
    public abstract Number atomic(Update update, Object memory, long index, Number value);

    /** Replaces an element if it has the expected bits, and returns its old value. */
    public abstract Number compareAndExchange(Object memory, long index, Number expected, Number value);

    public abstract void printf(String format, Object[] values);
}
