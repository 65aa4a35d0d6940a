package dev.kiln.runtime;

import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.F64;
import static dev.kiln.target.ElementType.I1;
import static dev.kiln.target.ElementType.I16;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I64;
import static dev.kiln.target.ElementType.I8;

import dev.kiln.runtime.launch.LaunchStep;
import dev.kiln.runtime.launch.PackedLaunch;
import dev.kiln.runtime.order.Capture;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.runtime.specialize.ShapedLaunch;
import dev.kiln.runtime.specialize.Specializer;
import dev.kiln.target.ElementType;
import java.lang.ref.Reference;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * A kernel with its grid and arguments, made by {@link Kernel#prepare}. Launching it allocates nothing, and neither does
 * changing a scalar, a buffer or the grid. A change does not affect launches that are already queued.
 *
 * <p>For one thread at a time. There is nothing to close. Arguments count from 0, and a setter throws
 * {@link IllegalArgumentException}, changing nothing, if the value does not suit the parameter.
 */
public final class Launch {
    private final Kernel kernel;
    private PackedLaunch packed;
    private Grid grid;

    /** Null unless the kernel may take objects apart. */
    private @Nullable ShapedLaunch shaped;

    Launch(Kernel kernel, Grid grid, Object[] values) {
        this.kernel = kernel;
        Specializer specializer = kernel.specializer;
        if (specializer == null || specializer.areLeaves(values)) {
            packed = new PackedLaunch(kernel.copy().entry, kernel.copy().held, values.length);
            for (int i = 0; i < values.length; i++) {
                packed.set(i, unwrapped(values[i]));
            }
        } else {
            Object[] unwrapped = new Object[values.length];
            for (int i = 0; i < values.length; i++) {
                unwrapped[i] = unwrapped(values[i]);
            }
            shaped = ShapedLaunch.of(specializer, unwrapped);
            packed = shaped.packed;
        }
        packed.setGrid(grid.request);
        this.grid = grid;
    }

    private Launch(Launch from) {
        kernel = from.kernel;
        grid = from.grid;
        shaped = from.shaped == null ? null : new ShapedLaunch(from.shaped);
        packed = shaped == null ? from.packed.duplicate() : shaped.packed;
    }

    /** Returns a graph's step for a copy of this launch. */
    LaunchStep toStep() {
        var copy = new Launch(this);
        return new LaunchStep(copy, () -> copy.packed, kernel.owner == null ? null : kernel.owner::exposesGlobals);
    }

    /** Returns the kernel that runs. For a Java kernel that takes objects, it describes the copy for this launch's. */
    public Kernel kernel() {
        return shaped == null ? kernel : new Kernel(kernel.device(), shaped.copy, kernel.specializer, kernel.owner);
    }

    /**
     * Returns the share of a multiprocessor's threads, from 0 to 1, that this launch's blocks can fill, given their size,
     * registers and shared memory. A small grid fills less. It is empty if the device does not tell, as a CPU does not.
     */
    public OptionalDouble occupancy() {
        kernel.device().state.lifetime.enter();
        try {
            return packed.occupancy();
        } finally {
            kernel.device().state.lifetime.exit();
            Reference.reachabilityFence(this);
        }
    }

    /** Changes the grid. */
    public Launch setGrid(Grid grid) {
        packed.setGrid(grid.request);
        this.grid = grid;
        return this;
    }

    /**
     * Changes an argument to a buffer, or to anything else that {@link Kernel#launch} takes. An object of a new shape
     * compiles another copy of a Java kernel.
     */
    public Launch set(int index, Object value) {
        if (shaped == null) {
            packed.set(index, unwrapped(value));
        } else {
            shaped = shaped.set(index, unwrapped(value), grid.request);
            packed = shaped.packed;
        }
        return this;
    }

    private static Object unwrapped(Object value) {
        return value instanceof Buffer buffer ? buffer.view : value instanceof TensorMap map ? map.view : value;
    }

    /** Changes an {@code i1} or {@code i8}. */
    public Launch setBoolean(int index, boolean value) {
        return scalar(index, I1, value ? 1 : 0);
    }

    /** Changes an {@code i8}. */
    public Launch setByte(int index, byte value) {
        return scalar(index, I8, value);
    }

    /** Changes an {@code i16}, or the bits of a 16-bit float. */
    public Launch setShort(int index, short value) {
        return scalar(index, I16, value);
    }

    /** Changes an {@code i32}. */
    public Launch setInt(int index, int value) {
        return scalar(index, I32, value);
    }

    /** Changes an {@code i64}. */
    public Launch setLong(int index, long value) {
        return scalar(index, I64, value);
    }

    /** Changes an {@code f32}. */
    public Launch setFloat(int index, float value) {
        return scalar(index, F32, Float.floatToRawIntBits(value));
    }

    /** Changes an {@code f64}. */
    public Launch setDouble(int index, double value) {
        return scalar(index, F64, Double.doubleToRawLongBits(value));
    }

    private Launch scalar(int index, ElementType type, long bits) {
        packed.setScalar(shaped == null ? index : shaped.scalar(index), type, bits);
        return this;
    }

    /** Queues the kernel on the device's default stream. */
    public void launch() {
        submit(kernel.device().open.queues.defaultQueue());
    }

    /** Queues the kernel on a stream. */
    public void launch(Stream stream) {
        try {
            submit(stream.queueOn(kernel.device()));
        } finally {
            Reference.reachabilityFence(stream);
        }
    }

    private void submit(WorkQueue queue) {
        try {
            Capture capture = queue.siblings.capture();
            if (capture == null) {
                packed.submit(queue, kernel.owner != null, kernel.owner != null && kernel.owner.exposesGlobals());
            } else {
                toStep().addTo(capture, queue);
            }
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
