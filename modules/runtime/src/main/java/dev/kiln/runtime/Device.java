package dev.kiln.runtime;

import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.F64;
import static dev.kiln.target.ElementType.I16;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I64;
import static dev.kiln.target.ElementType.I8;

import dev.kiln.runtime.code.CodeFinder;
import dev.kiln.runtime.device.OpenDevice;
import dev.kiln.runtime.lifetime.DeviceState;
import dev.kiln.runtime.memory.MemoryPool;
import dev.kiln.runtime.memory.RecordLayout;
import dev.kiln.runtime.memory.Scalars;
import dev.kiln.runtime.memory.Shape;
import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.trace.WaitTrace;
import dev.kiln.runtime.tune.Outcomes;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * An open GPU, or the CPU acting as one. Any thread may use it, virtual ones too, and several at once.
 *
 * <p>The caller closes it, which closes everything that came from it. Buffers, streams, events and kernels work only
 * with the {@code Device} object that made them, except as the source of {@link Buffer#copyFrom(Buffer)}. Using anything
 * after it is closed throws {@link IllegalStateException}.
 *
 * <p>Launches return before they run. A kernel that fails a check throws its exception from the next call that waits for
 * it, and the device stays usable.
 */
public final class Device extends KernelLoader implements AutoCloseable {
    final OpenDevice open;
    final DeviceState state;
    final Outcomes outcomes;
    private volatile @Nullable Stream stream;

    Device(Driver driver, DeviceInfo info, DeviceOptions options, CodeFinder finder) {
        super(finder, info.target(), CompileOptions.defaults());
        open = OpenDevice.start(driver, info, options, this);
        state = open.state;
        outcomes = new Outcomes(info, true);
    }

    @Override
    Device device() {
        return this;
    }

    /** Returns the name, target and limits. */
    public DeviceInfo info() {
        return state.info;
    }

    /**
     * Allocates a buffer of one length, or of a row-major shape. Its contents are undefined until they are written. The
     * caller closes it.
     *
     * @throws OutOfDeviceMemoryException if there is no room; the device still works
     */
    public Buffer allocate(ElementType type, long... shape) {
        Shape layout = Shape.rowMajor(shape);
        state.lifetime.enter();
        try {
            MemoryPool.Block block = open.pool.allocate(Shape.times(layout.length, type.size()));
            return new Buffer(this, block, type, block.address, layout);
        } finally {
            state.lifetime.exit();
        }
    }

    /**
     * Allocates a buffer of records, each laid out as C would lay out a struct of its fields. {@link dev.kiln.gpu.Half}
     * and {@link dev.kiln.gpu.BFloat16} give {@code f16} and {@code bf16}.
     *
     * @throws IllegalArgumentException if the record holds anything but primitives, enums and such records
     */
    public Buffer allocate(Class<? extends Record> type, long... shape) {
        return allocate(RecordLayout.of(type).type, shape);
    }

    /** Copies an array to a new {@code i8} buffer. */
    public Buffer upload(byte[] values) {
        return upload(I8, MemorySegment.ofArray(values));
    }

    /** Copies an array to a new {@code i16} buffer. */
    public Buffer upload(short[] values) {
        return upload(I16, MemorySegment.ofArray(values));
    }

    /** Copies an array to a new {@code i32} buffer. */
    public Buffer upload(int[] values) {
        return upload(I32, MemorySegment.ofArray(values));
    }

    /** Copies an array to a new {@code i64} buffer. */
    public Buffer upload(long[] values) {
        return upload(I64, MemorySegment.ofArray(values));
    }

    /** Copies an array to a new {@code f32} buffer. */
    public Buffer upload(float[] values) {
        return upload(F32, MemorySegment.ofArray(values));
    }

    /** Copies an array to a new {@code f64} buffer. */
    public Buffer upload(double[] values) {
        return upload(F64, MemorySegment.ofArray(values));
    }

    /** Copies an array to a new {@code i16} buffer. */
    public Buffer upload(char[] values) {
        return upload(I16, MemorySegment.ofArray(values));
    }

    /** Copies an array to a new {@code i8} buffer of zeros and ones. */
    public Buffer upload(boolean[] values) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (values[i] ? 1 : 0);
        }
        return upload(bytes);
    }

    /** Copies an array, which holds no null, to a new {@linkplain #allocate(Class, long...) buffer of records}. */
    public Buffer upload(Record[] values) {
        RecordLayout layout = RecordLayout.of(values.getClass().componentType());
        return upload(layout.type, layout.pack(values));
    }

    /** Copies an array to a new {@code f32} buffer, or rounds it to the nearest {@code f16} or {@code bf16}. */
    public Buffer upload(ElementType type, float[] values) {
        if (type != F32 && !Scalars.isNarrowFloat(type)) {
            throw new IllegalArgumentException("floats can be uploaded as f32, f16 or bf16, not as " + type);
        }
        return type == F32 ? upload(values) : upload(type, MemorySegment.ofArray(Scalars.narrow(values, type)));
    }

    /** Copies host memory, which holds whole elements, to a new buffer. The caller closes it. */
    public Buffer upload(ElementType type, MemorySegment values) {
        Buffer buffer = allocate(type, Scalars.elementsIn(values.byteSize(), type));
        try {
            return buffer.copyFrom(values);
        } catch (RuntimeException | Error e) {
            buffer.close();
            throw e;
        }
    }

    /**
     * Wraps device memory that another library owns. Kiln never frees it; closing the buffer waits for Kiln's work on
     * it, so that the owner can then free it. Address 0 with length 0 is a null pointer.
     */
    public Buffer wrap(long address, ElementType type, long length) {
        state.lifetime.check();
        if ((address == 0 && length != 0) || address % type.alignment() != 0) {
            throw new IllegalArgumentException("0x" + Long.toHexString(address) + " is not the address of an " + type);
        }
        Shape shape = Shape.rowMajor(length);
        return new Buffer(this, open.pool.wrap(address, Shape.times(length, type.size())), type, address, shape);
    }

    /** Allocates page-locked host memory. The caller closes it. */
    public PinnedMemory allocatePinned(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a size cannot be negative: " + bytes);
        }
        state.lifetime.enter();
        try {
            open.queues.releases.poll();
            return new PinnedMemory(this, bytes);
        } finally {
            state.lifetime.exit();
        }
    }

    /** Returns the default stream, which takes all work that names no other. It is not the driver's null stream. */
    public Stream stream() {
        Stream known = stream;
        if (known == null) {
            known = new Stream(this, open.queues.defaultQueue(), false);
            stream = known;
        }
        return known;
    }

    /** Creates a stream. The caller closes it. */
    public Stream newStream() {
        state.lifetime.enter();
        try {
            return new Stream(this, open.queues.create(), true);
        } finally {
            state.lifetime.exit();
        }
    }

    /**
     * Wraps a stream that another library owns. Kiln never destroys it; close the wrapper before its owner does. The
     * handle of a driver's per-thread stream means, in each call, the stream of the calling thread.
     */
    public Stream wrapStream(long handle) {
        state.lifetime.enter();
        try {
            return new Stream(this, open.queues.wrap(handle), true);
        } finally {
            state.lifetime.exit();
        }
    }

    /** Waits for the work of every stream, and throws the exception of a kernel that failed a check. */
    public void synchronize() {
        open.queues.checkNotCapturing("a wait for a device", "Synchronize after Graph.launch");
        state.lifetime.enter();
        WaitTrace wait = open.queues.traceWait("device");
        try {
            open.queues.synchronize();
        } finally {
            state.lifetime.exit();
            DeviceQueues.end(wait);
        }
    }

    /**
     * Returns the bytes that the driver reports free, which leaves out {@link #pooledMemory}. If it cannot tell, this is
     * the total less what this device object holds.
     */
    public long freeMemory() {
        state.lifetime.enter();
        try {
            return open.pool.freeBytes();
        } finally {
            state.lifetime.exit();
        }
    }

    /** Returns the bytes of buffers that are open, or that queued work still uses. */
    public long usedMemory() {
        return open.pool.usedBytes();
    }

    /** Returns the bytes of closed buffers that are kept for reuse. */
    public long pooledMemory() {
        return open.pool.idleBytes();
    }

    /** Gives the driver back the memory of every closed buffer that no queued work uses. */
    public void trim() {
        state.lifetime.enter();
        try {
            open.queues.releases.sweep();
            open.pool.trimTo(0);
        } finally {
            state.lifetime.exit();
        }
    }

    /**
     * Waits for all work and releases everything. If a kernel failed or the device was lost, and no wait has
     * thrown that yet, it is then thrown. Closing twice is harmless.
     */
    @Override
    public void close() {
        open.close();
    }

    void checkOwns(Device maker, String what) {
        state.checkOwns(maker.state, what);
    }

    @Override
    public String toString() {
        return state.info.toString();
    }
}
