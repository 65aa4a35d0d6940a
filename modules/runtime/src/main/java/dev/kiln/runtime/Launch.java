package dev.kiln.runtime;

import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.F64;
import static dev.kiln.target.ElementType.I1;
import static dev.kiln.target.ElementType.I16;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I64;
import static dev.kiln.target.ElementType.I8;

import dev.kiln.runtime.launch.GridRequest;
import dev.kiln.runtime.launch.LaunchStep;
import dev.kiln.runtime.launch.PackedLaunch;
import dev.kiln.runtime.order.Capture;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.runtime.specialize.ShapedLaunch;
import dev.kiln.runtime.specialize.Specializer;
import dev.kiln.runtime.tune.Outcome;
import dev.kiln.runtime.tune.Settings;
import dev.kiln.runtime.tune.Tuner;
import dev.kiln.runtime.tune.Variants;
import dev.kiln.target.ElementType;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A kernel with its grid and arguments, made by {@link Kernel#prepare}. Launching it allocates nothing, and neither does
 * changing a scalar, a buffer or the grid. A change does not affect launches that are already queued. Of a kernel with
 * choices it runs the one that won when it was prepared, whatever is changed later.
 *
 * <p>For one thread at a time. There is nothing to close. Arguments count from 0, and a setter throws
 * {@link IllegalArgumentException}, changing nothing, if the value does not suit the parameter.
 */
public final class Launch {
    private static final GridRequest NO_GRID = Grid.cover(0).request;

    private final Kernel kernel;
    private PackedLaunch packed;
    private GridRequest grid = NO_GRID;

    /** Null unless the kernel may take objects apart. */
    private @Nullable ShapedLaunch shaped;

    // Null unless the kernel has choices.
    private @Nullable List<Settings> choices;
    private @Nullable Outcome outcome;

    /** The caller sets the grid. */
    Launch(Kernel kernel, Object[] values) {
        this.kernel = kernel;
        Specializer specializer = kernel.specializer;
        if (specializer == null || specializer.areLeaves(values)) {
            packed = new PackedLaunch(kernel.copy().entry, kernel.copy().held, values.length);
            for (int i = 0; i < values.length; i++) {
                packed.set(i, unwrapped(values[i]));
            }
        } else {
            shaped = ShapedLaunch.of(specializer, unwrappedAll(values));
            packed = shaped.packed;
        }
    }

    private Launch(Launch from) {
        kernel = from.kernel;
        grid = from.grid;
        choices = from.choices;
        outcome = from.outcome;
        shaped = from.shaped == null ? null : new ShapedLaunch(from.shaped);
        packed = shaped == null ? from.packed.duplicate() : shaped.packed;
    }

    /** Returns the launch of the fastest choice. */
    static Launch tuned(Tuner tuner, WorkQueue queue, Function<Choice, Grid> grids, Object[] values) {
        Tuner.Result result =
                tuner.prepare(queue, choice -> grids.apply(new Choice(choice)).request, unwrappedAll(values));
        Launch launch = result.launch();
        launch.grid = result.grid();
        launch.choices = tuner.choices;
        launch.outcome = result.outcome();
        return launch;
    }

    Variants.Bound bound() {
        return new Variants.Bound(this, packed);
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

    /** Returns how this launch's choice was found, if its kernel {@linkplain KernelLoader#withChoices has choices}. */
    public Optional<Tuning> tuning() {
        return choices == null || outcome == null ? Optional.empty() : Optional.of(new Tuning(choices, outcome));
    }

    /** Changes the grid. If the launch's choice has a block, the grid gets it. */
    public Launch setGrid(Grid grid) {
        GridRequest request = choices == null || outcome == null
                ? grid.request
                : choices.get(outcome.winner()).applyTo(grid.request);
        packed.setGrid(request);
        this.grid = request;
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
            shaped = shaped.set(index, unwrapped(value), grid);
            packed = shaped.packed;
        }
        return this;
    }

    private static Object[] unwrappedAll(Object[] values) {
        Object[] unwrapped = new Object[values.length];
        for (int i = 0; i < values.length; i++) {
            unwrapped[i] = unwrapped(values[i]);
        }
        return unwrapped;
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
