package dev.kiln.runtime;

import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.F64;
import static dev.kiln.target.ElementType.I1;
import static dev.kiln.target.ElementType.I16;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I64;
import static dev.kiln.target.ElementType.I8;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/**
 * A kernel with its grid and arguments, made by {@link Kernel#prepare}. Launching it allocates nothing, and neither does
 * changing a scalar, a buffer or the grid. A change does not affect launches that are already queued.
 *
 * <p>For one thread at a time. There is nothing to close. Arguments count from 0, and a setter throws
 * {@link IllegalArgumentException}, changing nothing, if the value does not suit the parameter.
 */
public final class Launch {
    private final Kernel kernel;
    private final Arguments arguments;
    private final Geometry geometry = new Geometry();
    private final Claim claim;
    private boolean claimIsCurrent;

    Launch(Kernel kernel, Grid grid, Object[] values) {
        this.kernel = kernel;
        arguments = new Arguments(kernel.device(), kernel.entry, kernel.captures, values);
        geometry.set(grid, kernel.entry);
        claim = new Claim(arguments.buffers.length + 1);
    }

    /** Changes the grid. */
    public Launch setGrid(Grid grid) {
        geometry.set(grid, kernel.entry);
        return this;
    }

    /** Changes an argument to a buffer, or to anything else that {@link Kernel#launch} takes. */
    public Launch set(int index, Object value) {
        claimIsCurrent = false;
        arguments.set(arguments.slot(index), value);
        return this;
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
        int slot = arguments.slot(index);
        claimIsCurrent &= arguments.buffers[slot] == null;
        arguments.setScalar(slot, type, bits);
        return this;
    }

    /** Queues the kernel on the device's default stream. */
    public void launch() {
        submit(kernel.device().open.defaultQueue());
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
        Entrypoint entry = kernel.entry;
        if (!claimIsCurrent) {
            claim.clear();
        }
        for (int i = 0; i < entry.parameters.length; i++) {
            Buffer buffer = arguments.buffers[i];
            if (buffer != null) {
                buffer.checkOpen();
                if (!claimIsCurrent) {
                    claim.add(buffer.resource, !entry.parameters[i].isReadOnly());
                }
            }
        }
        claimIsCurrent = true;
        if (kernel.owner != null) {
            claim.add(entry.module, kernel.owner.exposesGlobals());
        }
        claim.begin(queue, queue.isOrdered());
        try {
            if (!geometry.isEmpty()) {
                call(queue, entry);
            }
        } finally {
            claim.end(queue);
            Reference.reachabilityFence(this);
        }
    }

    private void call(WorkQueue queue, Entrypoint entry) {
        byte[] bytes = arguments.bytes;
        MemorySegment packed = queue.memory.arguments(bytes.length);
        MemorySegment.copy(bytes, 0, packed, JAVA_BYTE, 0, bytes.length);
        if (entry.faultOffset >= 0) {
            packed.set(JAVA_LONG, entry.faultOffset, queue.faults.arm(entry.signature));
        }
        entry.allowSharedBytes(queue.context, geometry.sharedBytes);
        queue.context.launch(
                entry.handle,
                queue.handle,
                geometry.gridX,
                geometry.gridY,
                geometry.gridZ,
                geometry.blockX,
                geometry.blockY,
                geometry.blockZ,
                geometry.sharedBytes,
                packed,
                bytes.length,
                queue.memory.scratch);
    }
}
