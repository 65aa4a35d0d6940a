package dev.kiln.gpu.forms;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.View;
import dev.kiln.gpu.internal.Backing;
import dev.kiln.gpu.internal.KernelThread;
import dev.kiln.gpu.internal.ViewAccess;
import org.jspecify.annotations.Nullable;

/** What the tile library asks of the compiler. The bodies are for {@code jvm}, which has none. */
public final class TileIntrinsics {
    private TileIntrinsics() {}

    /** Returns the form that the target's plug-in supplies, or null if it has none. */
    public static @Nullable Object formOfTarget() {
        return null;
    }

    /**
     * Refuses the kernel at the user's line unless a condition is a constant, and holds.
     *
     * @param problem a literal with a {@code %s} for each value that it uses
     */
    public static void require(boolean holds, String problem, int first, int second, int third, int fourth) {
        if (!holds) {
            throw KernelThread.current().refusal(problem.formatted(first, second, third, fourth));
        }
    }

    /** Returns whether a flag is clear on every path that leads here, as a constant. */
    public static boolean isSurelyClear(boolean flag) {
        return !flag;
    }

    /** Returns the threads of a block, as a constant. The first call chooses them, unless the kernel has. */
    public static int blockThreads(int preferred) {
        require(
                Gpu.blockDimY() * Gpu.blockDimZ() == 1,
                "a kernel with tiles needs blocks of one dimension. Give it one size, or none",
                0,
                0,
                0,
                0);
        return Gpu.blockDimX();
    }

    /**
     * Returns shared memory that all calls with one number use in turn, so the kernel takes only the most that any wants.
     *
     * @param limit the most bytes that all the overlays may take together
     * @param conflict the error if what an earlier call gave is still in use
     */
    public static int[] sharedOverlay(int number, int length, int limit, String conflict) {
        return KernelThread.current().overlay(number, length);
    }

    /** Adds to a count that the thread keeps, and returns it. Compiled code gets 0, having had its conflicts refused. */
    public static int overlayTurn(int added) {
        return KernelThread.current().overlayTurn(added);
    }

    /** Returns the flat view behind one of two or three dimensions. In compiled code its length means nothing. */
    public static View flat(Object view) {
        return (View) ViewAccess.get().flat(view);
    }

    /** Returns one of such a view's strides, the outermost first. */
    public static long stride(Object view, int axis) {
        return ViewAccess.get().strides(view)[axis];
    }

    /** Returns whether the elements of a view of records have a class. */
    public static boolean holds(View view, Class<? extends Record> element) {
        Backing backing = ViewAccess.get().backing(view);
        return backing != null && backing.element() == element;
    }

    /**
     * Returns the address of a tensor map that the launch makes, as {@code KernelAbi} describes. The tile's sizes are
     * constants. Only a target's own form calls this, so {@code jvm} never does.
     */
    public static native long tensorMap(
            View flat,
            long planes,
            long rows,
            long columns,
            long planeStride,
            long rowStride,
            int tileRows,
            int tileColumns);
}
