package dev.kiln.runtime;

import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.code.ModuleCache;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.lang.ref.Reference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel that a device has loaded. Any thread may launch it, and several at once.
 *
 * <p>There is nothing to close: its code stays loaded while this object is reachable or a launch is queued.
 */
public final class Kernel {
    final Entrypoint entry;
    final Object[] captures;
    final @Nullable DeviceModule owner;
    private final Device device;

    @SuppressWarnings("unused") // Holding it keeps the module loaded.
    private final ModuleCache.@Nullable Lease lease;

    Kernel(
            Device device,
            Entrypoint entry,
            Object[] captures,
            ModuleCache.@Nullable Lease lease,
            @Nullable DeviceModule owner) {
        this.device = device;
        this.entry = entry;
        this.captures = captures;
        this.lease = lease;
        this.owner = owner;
    }

    /** Returns the device. */
    public Device device() {
        return device;
    }

    /** Returns the row of the kernel table, with the parameters that Kiln fills itself. */
    public KernelSignature signature() {
        return entry.signature;
    }

    /** Returns the parameters that a launch must fill. */
    public List<Parameter> parameters() {
        return List.of(entry.parameters).subList(captures.length, entry.parameters.length);
    }

    /** Returns the object that was selected for the device. */
    public GpuObject object() {
        return entry.module.object;
    }

    /** Returns the most threads that a block can have. */
    public int maxThreadsPerBlock() {
        return entry.maxThreads;
    }

    /** Returns the block size that keeps the device busiest, given this much dynamic shared memory. */
    public int suggestBlockSize(int sharedBytes) {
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
     * A {@link TensorMap} fills a pointer, or a struct of its size.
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
        return entry.signature + " on " + device.info().id();
    }
}
