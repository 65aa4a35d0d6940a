package dev.kiln.runtime;

import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.specialize.Copy;
import dev.kiln.runtime.specialize.FinishedCopy;
import dev.kiln.runtime.specialize.Specializer;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A kernel that a device has loaded. Any thread may launch it, and several at once.
 *
 * <p>There is nothing to close: its code stays loaded while this object is reachable or a launch is queued.
 *
 * <p>A Java method with a parameter whose type leaves its shape open, such as an interface, is compiled when a launch first
 * passes each shape. Until then it has no code, and the methods that describe code throw {@link IllegalStateException}: ask
 * {@link Launch#kernel} instead.
 */
public final class Kernel {
    final @Nullable DeviceModule owner;

    /** Null unless it is a Java kernel whose launches may pass objects. */
    final @Nullable Specializer specializer;

    /** Null if only a launch's objects say which code to run. */
    private final @Nullable Copy copy;

    private final Device device;

    Kernel(Device device, @Nullable Copy copy, @Nullable Specializer specializer, @Nullable DeviceModule owner) {
        this.device = device;
        this.copy = copy;
        this.specializer = specializer;
        this.owner = owner;
    }

    /** Returns a kernel from a file or a binary, which takes only the objects that it was compiled for. */
    static Kernel finished(Device device, Copy copy, @Nullable DeviceModule owner) {
        return new Kernel(device, copy, copy.entry.shapes.isEmpty() ? null : FinishedCopy.of(copy), owner);
    }

    Copy copy() {
        if (copy == null) {
            throw new IllegalStateException(this + " is compiled for the objects of each launch, so it has no code of"
                    + " its own. Ask the kernel that prepare(...).kernel() gives");
        }
        return copy;
    }

    /** Returns the device. */
    public Device device() {
        return device;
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
        prepare(grid, arguments).launch();
    }

    /** Queues the kernel on a stream, as {@link #launch(Grid, Object...)} does. */
    public void launch(Stream stream, Grid grid, Object... arguments) {
        prepare(grid, arguments).launch(stream);
    }

    /** Checks and packs a launch once, so that it can be repeated with no allocation. */
    public Launch prepare(Grid grid, Object... arguments) {
        return new Launch(this, grid, arguments);
    }

    @Override
    public String toString() {
        return (copy == null ? Objects.requireNonNull(specializer).name : copy.entry.signature) + " on "
                + device.info().id();
    }
}
