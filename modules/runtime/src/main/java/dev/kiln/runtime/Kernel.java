package dev.kiln.runtime;

import dev.kiln.runtime.code.Background;
import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.specialize.Copy;
import dev.kiln.runtime.specialize.FinishedCopy;
import dev.kiln.runtime.specialize.Specializer;
import dev.kiln.runtime.tune.Tuner;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A kernel that a device has loaded. Any thread may launch it, and several at once.
 *
 * <p>There is nothing to close: its code stays loaded while this object is reachable or a launch is queued.
 *
 * <p>A Java method with a parameter whose type leaves its shape open, such as an interface, is compiled when a launch first
 * passes each shape. Until then it has no code, and the methods that describe code throw {@link IllegalStateException}: ask
 * {@link Launch#kernel} instead. The same goes for a kernel {@linkplain KernelLoader#withChoices with choices}.
 */
public final class Kernel {
    final @Nullable DeviceModule owner;

    /** Null unless it is a Java kernel whose launches may pass objects. */
    final @Nullable Specializer specializer;

    /** Null if only a launch's objects or its size say which code to run. */
    private final @Nullable Copy copy;

    /** Null unless it has choices. */
    private final @Nullable Tuner tuner;

    /** Null unless it was asked for in the background. It then stands for the result, and has nothing of its own. */
    private final @Nullable Background<Kernel> pending;

    private final Device device;

    Kernel(Device device, @Nullable Copy copy, @Nullable Specializer specializer, @Nullable DeviceModule owner) {
        this.device = device;
        this.copy = copy;
        this.specializer = specializer;
        this.owner = owner;
        tuner = null;
        pending = null;
    }

    Kernel(Device device, Tuner tuner) {
        this(device, tuner, null);
    }

    Kernel(Device device, Background<Kernel> pending) {
        this(device, null, pending);
    }

    private Kernel(Device device, @Nullable Tuner tuner, @Nullable Background<Kernel> pending) {
        this.device = device;
        this.tuner = tuner;
        this.pending = pending;
        copy = null;
        specializer = null;
        owner = null;
    }

    /** Returns a kernel from a file or a binary, which takes only the objects that it was compiled for. */
    static Kernel finished(Device device, Copy copy, @Nullable DeviceModule owner) {
        return new Kernel(device, copy, copy.entry.shapes.isEmpty() ? null : FinishedCopy.of(copy), owner);
    }

    Copy copy() {
        if (pending != null) {
            return pending.await().copy();
        }
        if (copy == null) {
            throw new IllegalStateException(this + " is compiled for the " + (tuner == null ? "objects" : "choice")
                    + " of each launch, so it has no code of"
                    + " its own. Ask the kernel that prepare(...).kernel() gives");
        }
        return copy;
    }

    /** Returns the device. */
    public Device device() {
        return device;
    }

    /**
     * Waits for a kernel that was asked for {@linkplain KernelLoader#inBackground in the background}, and throws what its
     * compile threw. Launching or describing it does so too. Any other kernel has nothing to wait for. Nor has one with
     * choices or with a parameter of open shape, whose errors come at a launch.
     *
     * @return this kernel
     */
    public Kernel await() {
        if (pending != null) {
            pending.await();
        }
        return this;
    }

    /** Returns the row of the kernel table, with the parameters that Kiln fills itself. */
    public KernelSignature signature() {
        return copy().entry.signature;
    }

    /** Returns the parameters that a launch must fill. An object that was taken apart has one for each leaf. */
    public List<Parameter> parameters() {
        return List.of(copy().entry.parameters).subList(copy().held.length, copy().entry.parameters.length);
    }

    /** Returns the object that was selected for the device. {@link GpuObject#warnings} has the compiler's warnings. */
    public GpuObject object() {
        return copy().entry.module.object;
    }

    /** Returns the most threads that a block can have. */
    public int maxThreadsPerBlock() {
        return copy().entry.maxThreads;
    }

    /** Returns the block size that keeps the device busiest, given this much dynamic shared memory. */
    public int suggestBlockSize(int sharedBytes) {
        Entrypoint entry = copy().entry;
        entry.checkSharedBytes(sharedBytes);
        int[] required = entry.requiredBlock;
        device.state.lifetime.enter();
        try {
            return required != null
                    ? required[0] * required[1] * required[2]
                    : Math.clamp(entry.module.suggestBlockSize(entry, sharedBytes), 1, entry.maxThreads);
        } finally {
            device.state.lifetime.exit();
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Queues the kernel on the device's default stream, and returns without waiting. An array, pointer or memref
     * parameter takes a {@link Buffer}; a scalar takes exactly its Java type; a struct takes a record or its bytes.
     * A {@link TensorMap} fills a pointer, or a struct of its size. A Java kernel also takes lambdas, and objects whose
     * fields are final.
     *
     * @throws IllegalArgumentException if the grid or an argument does not suit the kernel
     * @throws IllegalStateException if a buffer, a tensor map, the module or the device is closed
     */
    public void launch(Grid grid, Object... arguments) {
        prepareOn(null, grid, arguments).launch();
    }

    /** Queues the kernel on a stream, as {@link #launch(Grid, Object...)} does. */
    public void launch(Stream stream, Grid grid, Object... arguments) {
        prepareOn(stream, grid, arguments).launch(stream);
    }

    /**
     * Queues a kernel {@linkplain KernelLoader#withChoices with choices} whose grid depends on the choice. The function is
     * called on this thread, perhaps several times for each. A kernel with no choices gives it {@link Choice#empty}.
     */
    public void launch(Function<Choice, Grid> grid, Object... arguments) {
        prepareOn(null, grid, arguments).launch();
    }

    /** Queues the kernel on a stream, as {@link #launch(Function, Object...)} does. */
    public void launch(Stream stream, Function<Choice, Grid> grid, Object... arguments) {
        prepareOn(stream, grid, arguments).launch(stream);
    }

    /**
     * Checks and packs a launch once, so that it can be repeated with no allocation. A kernel with choices is tuned now, if
     * it must be, on what the buffers now hold.
     */
    public Launch prepare(Grid grid, Object... arguments) {
        return prepareOn(null, grid, arguments);
    }

    /** Prepares a launch whose grid depends on the choice, as for {@link #launch(Function, Object...)}. */
    public Launch prepare(Function<Choice, Grid> grid, Object... arguments) {
        return prepareOn(null, grid, arguments);
    }

    private Launch prepareOn(@Nullable Stream stream, Grid grid, Object[] arguments) {
        if (pending != null) {
            return pending.await().prepareOn(stream, grid, arguments);
        }
        return tuner == null ? new Launch(this, arguments).setGrid(grid) : prepareOn(stream, _ -> grid, arguments);
    }

    private Launch prepareOn(@Nullable Stream stream, Function<Choice, Grid> grid, Object[] arguments) {
        return tuner == null
                ? prepareOn(stream, grid.apply(Choice.empty()), arguments)
                : Launch.tuned(tuner, (stream == null ? device.stream() : stream).queueOn(device), grid, arguments);
    }

    @Override
    public String toString() {
        if (pending != null) {
            return pending.toString();
        }
        Object name = copy != null
                ? copy.entry.signature
                : tuner != null ? tuner.name() : Objects.requireNonNull(specializer).name;
        return name + " on " + device.info().id();
    }
}
