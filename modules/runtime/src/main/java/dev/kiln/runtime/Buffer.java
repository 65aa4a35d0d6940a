package dev.kiln.runtime;

import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.F64;
import static dev.kiln.target.ElementType.I16;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I64;
import static dev.kiln.target.ElementType.I8;

import dev.kiln.gpu.ByteView;
import dev.kiln.gpu.ByteView2D;
import dev.kiln.gpu.ByteView3D;
import dev.kiln.gpu.DoubleView;
import dev.kiln.gpu.DoubleView2D;
import dev.kiln.gpu.DoubleView3D;
import dev.kiln.gpu.FloatView;
import dev.kiln.gpu.FloatView2D;
import dev.kiln.gpu.FloatView3D;
import dev.kiln.gpu.IntView;
import dev.kiln.gpu.IntView2D;
import dev.kiln.gpu.IntView3D;
import dev.kiln.gpu.LongView;
import dev.kiln.gpu.LongView2D;
import dev.kiln.gpu.LongView3D;
import dev.kiln.gpu.RecordView;
import dev.kiln.gpu.RecordView2D;
import dev.kiln.gpu.RecordView3D;
import dev.kiln.gpu.ShortView;
import dev.kiln.gpu.ShortView2D;
import dev.kiln.gpu.ShortView3D;
import dev.kiln.runtime.lifetime.DeviceCleaner;
import dev.kiln.runtime.memory.BufferBacking;
import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.CrossDeviceCopy;
import dev.kiln.runtime.memory.MemoryPool;
import dev.kiln.runtime.memory.RecordLayout;
import dev.kiln.runtime.memory.Scalars;
import dev.kiln.runtime.memory.Shape;
import dev.kiln.runtime.memory.Transfers;
import dev.kiln.runtime.order.Resource;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Typed elements in a device's memory, indexed by {@code long}. Any thread may use it, and several at once.
 *
 * <p>The buffer that a {@link Device} returns owns its memory, and the caller closes it. That is safe while kernels
 * still use it. A cleaner frees a forgotten one, and logs a warning. A view shares its owner's memory and needs no
 * closing; streams are ordered by whole allocations, not by views. Copies and fills need contiguous elements.
 */
public final class Buffer implements AutoCloseable {
    final BufferView view;
    private final Device device;
    private final boolean owns;
    private final DeviceCleaner.@Nullable Entry entry;

    /** Creates the owner of a block of the pool, or of memory that another library lends. */
    Buffer(Device device, Resource resource, ElementType type, long address, Shape shape) {
        this.device = device;
        view = new BufferView(resource, this, type, address, shape);
        owns = true;
        entry = resource instanceof MemoryPool.Block ? device.state.cleaner.track(this, resource) : null;
    }

    /** Creates a view of memory that something else owns. */
    Buffer(Device device, BufferView view) {
        this.device = device;
        this.view = view;
        owns = false;
        entry = null;
    }

    /** Returns the device. */
    public Device device() {
        return device;
    }

    /** Returns the type of the elements. */
    public ElementType type() {
        return view.type;
    }

    /** Returns the number of elements. */
    public long length() {
        return view.shape.length;
    }

    /** Returns the number of bytes in the elements. */
    public long byteSize() {
        return view.byteSize();
    }

    /** Returns the size of each dimension. */
    public long[] shape() {
        return view.shape.sizes.clone();
    }

    /** Returns how many elements lie between neighbours along each dimension. */
    public long[] strides() {
        return view.shape.strides.clone();
    }

    /** Returns the first element's device address. It is valid while the owning buffer is open and reachable. */
    public long address() {
        view.checkOpen();
        return view.firstAddress();
    }

    /** Returns a one-dimensional view of {@code length} elements, starting at {@code from}. */
    public Buffer slice(long from, long length) {
        return new Buffer(device, view.slice(from, length));
    }

    /** Returns a row-major view of all elements, for a memref parameter. */
    public Buffer reshape(long... sizes) {
        return new Buffer(device, view.reshape(sizes));
    }

    /** Returns a view with any strided layout that stays inside this buffer. Offset and strides count elements. */
    public Buffer strided(long offset, long[] sizes, long[] strides) {
        return new Buffer(device, view.strided(offset, sizes, strides));
    }

    /** Returns a view whose last two dimensions are swapped. */
    public Buffer transposed() {
        return new Buffer(device, view.transposed());
    }

    /** Returns a one-dimensional view from the element with the lowest address to the highest, and all between. */
    public Buffer span() {
        return new Buffer(device, view.span());
    }

    /** Returns a one-dimensional view of the same bytes as another type. */
    public Buffer as(ElementType other) {
        return new Buffer(device, view.as(other));
    }

    /** Returns a one-dimensional view of the same bytes as records. */
    public Buffer as(Class<? extends Record> other) {
        return as(RecordLayout.of(other).type);
    }

    /** Returns a view of all elements, which a kernel can capture. It needs no closing. */
    public ByteView bytes() {
        return (ByteView) viewOf(byte.class, 1);
    }

    /** Returns a view of a buffer of two dimensions. */
    public ByteView2D bytes2D() {
        return (ByteView2D) viewOf(byte.class, 2);
    }

    /** Returns a view of a buffer of three dimensions. */
    public ByteView3D bytes3D() {
        return (ByteView3D) viewOf(byte.class, 3);
    }

    /** Returns a view of all elements, which a kernel can capture. It needs no closing. */
    public ShortView shorts() {
        return (ShortView) viewOf(short.class, 1);
    }

    /** Returns a view of a buffer of two dimensions. */
    public ShortView2D shorts2D() {
        return (ShortView2D) viewOf(short.class, 2);
    }

    /** Returns a view of a buffer of three dimensions. */
    public ShortView3D shorts3D() {
        return (ShortView3D) viewOf(short.class, 3);
    }

    /** Returns a view of all elements, which a kernel can capture. It needs no closing. */
    public IntView ints() {
        return (IntView) viewOf(int.class, 1);
    }

    /** Returns a view of a buffer of two dimensions. */
    public IntView2D ints2D() {
        return (IntView2D) viewOf(int.class, 2);
    }

    /** Returns a view of a buffer of three dimensions. */
    public IntView3D ints3D() {
        return (IntView3D) viewOf(int.class, 3);
    }

    /** Returns a view of all elements, which a kernel can capture. It needs no closing. */
    public LongView longs() {
        return (LongView) viewOf(long.class, 1);
    }

    /** Returns a view of a buffer of two dimensions. */
    public LongView2D longs2D() {
        return (LongView2D) viewOf(long.class, 2);
    }

    /** Returns a view of a buffer of three dimensions. */
    public LongView3D longs3D() {
        return (LongView3D) viewOf(long.class, 3);
    }

    /** Returns a view of all elements, which a kernel can capture. It needs no closing. */
    public FloatView floats() {
        return (FloatView) viewOf(float.class, 1);
    }

    /** Returns a view of a buffer of two dimensions. */
    public FloatView2D floats2D() {
        return (FloatView2D) viewOf(float.class, 2);
    }

    /** Returns a view of a buffer of three dimensions. */
    public FloatView3D floats3D() {
        return (FloatView3D) viewOf(float.class, 3);
    }

    /** Returns a view of all elements, which a kernel can capture. It needs no closing. */
    public DoubleView doubles() {
        return (DoubleView) viewOf(double.class, 1);
    }

    /** Returns a view of a buffer of two dimensions. */
    public DoubleView2D doubles2D() {
        return (DoubleView2D) viewOf(double.class, 2);
    }

    /** Returns a view of a buffer of three dimensions. */
    public DoubleView3D doubles3D() {
        return (DoubleView3D) viewOf(double.class, 3);
    }

    /** Returns a view of all elements, which a kernel can capture. It needs no closing. */
    @SuppressWarnings("unchecked") // The buffer's type is checked against the class.
    public <T extends Record> RecordView<T> records(Class<T> type) {
        return (RecordView<T>) viewOf(type, 1);
    }

    /** Returns a view of a buffer of two dimensions. */
    @SuppressWarnings("unchecked") // The buffer's type is checked against the class.
    public <T extends Record> RecordView2D<T> records2D(Class<T> type) {
        return (RecordView2D<T>) viewOf(type, 2);
    }

    /** Returns a view of a buffer of three dimensions. */
    @SuppressWarnings("unchecked") // The buffer's type is checked against the class.
    public <T extends Record> RecordView3D<T> records3D(Class<T> type) {
        return (RecordView3D<T>) viewOf(type, 3);
    }

    private Object viewOf(Class<?> element, int rank) {
        if (element.isPrimitive()) {
            checkType(Scalars.typeHolding(element));
        } else {
            layoutOf(element);
        }
        return BufferBacking.view(view, element, rank, part -> new Buffer(device, part));
    }

    /** Queues a fill on the default stream. An integer type takes its signed or unsigned range. */
    public Buffer fill(long value) {
        return fill(value, device.stream());
    }

    /** Queues a fill on the default stream. An integer type takes only whole numbers. */
    public Buffer fill(double value) {
        return fill(value, device.stream());
    }

    /** Queues a fill. An integer type takes its signed or unsigned range. */
    public Buffer fill(long value, Stream stream) {
        return fillBits(Scalars.convert(value, view.type), stream);
    }

    /** Queues a fill. An integer type takes only whole numbers. */
    public Buffer fill(double value, Stream stream) {
        return fillBits(Scalars.convert(value, view.type), stream);
    }

    /** Copies host memory of the same size in, and waits. */
    public Buffer copyFrom(MemorySegment values) {
        return copy(values, true, null);
    }

    /** Queues a copy of host memory of the same size. {@link PinnedMemory} is read later; other memory, before return. */
    public Buffer copyFrom(MemorySegment values, Stream stream) {
        return copy(values, true, Objects.requireNonNull(stream));
    }

    /** Queues, on the default stream, a copy of a buffer of the same type and length. */
    public Buffer copyFrom(Buffer source) {
        return copyFrom(source, device.stream());
    }

    /**
     * Queues, on a stream of this buffer's device, a copy of a buffer of the same type and length. If the source is another
     * device's, this waits for its pending writes, throws their failed checks, and returns once it has been read.
     */
    public Buffer copyFrom(Buffer source, Stream stream) {
        try {
            WorkQueue queue = stream.queueOn(device);
            if (source.device.state == device.state) {
                Transfers.copyOnDevice(view, source.view, queue);
            } else {
                CrossDeviceCopy.run(device.open.transfers, view, queue, source.device.open.transfers, source.view);
            }
        } finally {
            Reference.reachabilityFence(stream);
        }
        return this;
    }

    /** Copies an array of the same length in, and waits. */
    public Buffer copyFrom(byte[] values) {
        return copyFrom(typed(I8, MemorySegment.ofArray(values)));
    }

    /** Queues a copy of an array of the same length. The array is free again on return. */
    public Buffer copyFrom(byte[] values, Stream stream) {
        return copyFrom(typed(I8, MemorySegment.ofArray(values)), stream);
    }

    /** Copies an array of the same length in, and waits. */
    public Buffer copyFrom(short[] values) {
        return copyFrom(typed(I16, MemorySegment.ofArray(values)));
    }

    /** Queues a copy of an array of the same length. The array is free again on return. */
    public Buffer copyFrom(short[] values, Stream stream) {
        return copyFrom(typed(I16, MemorySegment.ofArray(values)), stream);
    }

    /** Copies an array of the same length in, and waits. */
    public Buffer copyFrom(int[] values) {
        return copyFrom(typed(I32, MemorySegment.ofArray(values)));
    }

    /** Queues a copy of an array of the same length. The array is free again on return. */
    public Buffer copyFrom(int[] values, Stream stream) {
        return copyFrom(typed(I32, MemorySegment.ofArray(values)), stream);
    }

    /** Copies an array of the same length in, and waits. */
    public Buffer copyFrom(long[] values) {
        return copyFrom(typed(I64, MemorySegment.ofArray(values)));
    }

    /** Queues a copy of an array of the same length. The array is free again on return. */
    public Buffer copyFrom(long[] values, Stream stream) {
        return copyFrom(typed(I64, MemorySegment.ofArray(values)), stream);
    }

    /** Copies an array of the same length in, and waits. For {@code f16} and {@code bf16} it rounds to the nearest. */
    public Buffer copyFrom(float[] values) {
        return copyFrom(converted(values));
    }

    /** Queues a copy of an array of the same length. The array is free again on return. */
    public Buffer copyFrom(float[] values, Stream stream) {
        return copyFrom(converted(values), stream);
    }

    /** Copies an array of the same length in, and waits. */
    public Buffer copyFrom(double[] values) {
        return copyFrom(typed(F64, MemorySegment.ofArray(values)));
    }

    /** Queues a copy of an array of the same length. The array is free again on return. */
    public Buffer copyFrom(double[] values, Stream stream) {
        return copyFrom(typed(F64, MemorySegment.ofArray(values)), stream);
    }

    /** Copies an array of the same length, which holds no null, in, and waits. */
    public Buffer copyFrom(Record[] values) {
        return copyFrom(layoutOf(values.getClass().componentType()).pack(values));
    }

    /** Queues a copy of an array of the same length, which holds no null. The array is free again on return. */
    public Buffer copyFrom(Record[] values, Stream stream) {
        return copyFrom(layoutOf(values.getClass().componentType()).pack(values), stream);
    }

    /** Waits for pending writes, and copies to host memory of the same size. */
    public void copyTo(MemorySegment values) {
        copy(values, false, null);
    }

    /** Queues a copy to host memory of the same size. Unless that is {@link PinnedMemory}, it also waits for the copy. */
    public void copyTo(MemorySegment values, Stream stream) {
        copy(values, false, Objects.requireNonNull(stream));
    }

    /** Waits for pending writes, and copies to an array of the same length. */
    public void copyTo(byte[] values) {
        copyTo(typed(I8, MemorySegment.ofArray(values)));
    }

    /** Waits for pending writes, and copies to an array of the same length. */
    public void copyTo(short[] values) {
        copyTo(typed(I16, MemorySegment.ofArray(values)));
    }

    /** Waits for pending writes, and copies to an array of the same length. */
    public void copyTo(int[] values) {
        copyTo(typed(I32, MemorySegment.ofArray(values)));
    }

    /** Waits for pending writes, and copies to an array of the same length. */
    public void copyTo(long[] values) {
        copyTo(typed(I64, MemorySegment.ofArray(values)));
    }

    /** Waits for pending writes, and copies to an array of the same length. It widens {@code f16} and {@code bf16}. */
    public void copyTo(float[] values) {
        if (Scalars.isNarrowFloat(view.type)) {
            short[] bits = new short[values.length];
            copyTo(bits);
            Scalars.widen(bits, view.type, values);
        } else {
            copyTo(typed(F32, MemorySegment.ofArray(values)));
        }
    }

    /** Waits for pending writes, and copies to an array of the same length. */
    public void copyTo(double[] values) {
        copyTo(typed(F64, MemorySegment.ofArray(values)));
    }

    /**
     * Waits for pending writes, and fills an array of the same length with new records.
     *
     * @throws IllegalStateException if the record's constructor refuses or changes an element's values, or an enum has no
     *     such ordinal
     */
    public void copyTo(Record[] values) {
        RecordLayout layout = layoutOf(values.getClass().componentType());
        MemorySegment packed = layout.roomFor(values.length);
        copyTo(packed);
        layout.unpack(packed, values);
    }

    /** Waits for pending writes, and returns the elements, as {@link #copyTo(Record[])} makes them. */
    @SuppressWarnings("unchecked") // The array is made of that class.
    public <T extends Record> T[] toArray(Class<T> type) {
        T[] values = (T[]) Array.newInstance(type, arrayLength(layoutOf(type).type));
        copyTo(values);
        return values;
    }

    /** Waits for pending writes, and returns the elements. */
    public byte[] toByteArray() {
        byte[] values = new byte[arrayLength(I8)];
        copyTo(values);
        return values;
    }

    /** Waits for pending writes, and returns the elements. */
    public short[] toShortArray() {
        short[] values = new short[arrayLength(I16)];
        copyTo(values);
        return values;
    }

    /** Waits for pending writes, and returns the elements. */
    public int[] toIntArray() {
        int[] values = new int[arrayLength(I32)];
        copyTo(values);
        return values;
    }

    /** Waits for pending writes, and returns the elements. */
    public long[] toLongArray() {
        long[] values = new long[arrayLength(I64)];
        copyTo(values);
        return values;
    }

    /** Waits for pending writes, and returns the elements. */
    public float[] toFloatArray() {
        float[] values = new float[arrayLength(Scalars.isNarrowFloat(view.type) ? I16 : F32)];
        copyTo(values);
        return values;
    }

    /** Waits for pending writes, and returns the elements. */
    public double[] toDoubleArray() {
        double[] values = new double[arrayLength(F64)];
        copyTo(values);
        return values;
    }

    /** Waits for pending writes, and returns the elements. */
    public char[] toCharArray() {
        char[] values = new char[arrayLength(I16)];
        copyTo(MemorySegment.ofArray(values));
        return values;
    }

    /** Waits for pending writes, and returns whether each byte is not zero. */
    public boolean[] toBooleanArray() {
        byte[] bytes = toByteArray();
        boolean[] values = new boolean[bytes.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = bytes[i] != 0;
        }
        return values;
    }

    /**
     * Orders this buffer's pending work onto a stream, and counts that stream's work so far as a write. Call it before
     * another library queues work on the buffer there, and again after, so that Kiln waits for that work in turn.
     */
    public void orderOn(Stream stream) {
        try {
            Transfers.orderOn(view, stream.queueOn(device));
        } finally {
            Reference.reachabilityFence(stream);
        }
    }

    /** Frees the memory after queued work, without waiting. A wrapped buffer waits; a view closes only itself. */
    @Override
    public void close() {
        view.close();
        if (entry != null) {
            entry.close();
        } else if (owns) {
            view.resource.closeAndAwaitIdle();
        }
    }

    /** Returns the type and shape, such as {@code f32[4x8]}. */
    @Override
    public String toString() {
        return view.toString();
    }

    private Buffer fillBits(long bits, Stream stream) {
        try {
            Transfers.fill(view, bits, stream.queueOn(device));
        } finally {
            Reference.reachabilityFence(stream);
        }
        return this;
    }

    private Buffer copy(MemorySegment host, boolean upload, @Nullable Stream stream) {
        try {
            device.open.transfers.copy(view, host, upload, stream == null ? null : stream.queueOn(device));
        } finally {
            Reference.reachabilityFence(host);
            Reference.reachabilityFence(stream);
        }
        return this;
    }

    private MemorySegment typed(ElementType java, MemorySegment array) {
        checkType(java);
        return array;
    }

    private MemorySegment converted(float[] values) {
        return Scalars.isNarrowFloat(view.type)
                ? MemorySegment.ofArray(Scalars.narrow(values, view.type))
                : typed(F32, MemorySegment.ofArray(values));
    }

    RecordLayout layoutOf(Class<?> record) {
        RecordLayout layout = RecordLayout.of(record);
        if (layout.type != view.type) {
            throw mismatch(layout.type);
        }
        return layout;
    }

    void checkType(ElementType java) {
        if (!Scalars.fills(java, view.type)) {
            throw mismatch(java);
        }
    }

    private IllegalArgumentException mismatch(ElementType java) {
        return new IllegalArgumentException(this + " does not go with an array of " + java
                + (java == ElementType.F32 && Scalars.isNarrowFloat(view.type)
                        ? ". Use toFloatArray(), or records(" + (view.type == ElementType.F16 ? "Half" : "BFloat16")
                                + ".class)"
                        : ". Use as() to reinterpret it"));
    }

    private int arrayLength(ElementType java) {
        checkType(java);
        if (view.shape.length > Integer.MAX_VALUE - 8) {
            throw new IllegalArgumentException(this + " is too long for an array. Copy slices, or to a MemorySegment");
        }
        return (int) view.shape.length;
    }
}
