package dev.kiln.gpu;

import dev.kiln.gpu.internal.Backing;
import dev.kiln.gpu.internal.ViewAccess;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Lets the runtime make views and look inside them, which users cannot. */
final class Views extends ViewAccess {
    static {
        register(new Views());
    }

    private Views() {}

    @Override
    public Object create(Class<?> element, Backing backing, long[] sizes, long[] strides) {
        View flat = switch (element.getName()) {
            case "byte" -> new ByteView(MemorySegment.NULL, backing);
            case "short" -> new ShortView(MemorySegment.NULL, backing);
            case "int" -> new IntView(MemorySegment.NULL, backing);
            case "long" -> new LongView(MemorySegment.NULL, backing);
            case "float" -> new FloatView(MemorySegment.NULL, backing);
            case "double" -> new DoubleView(MemorySegment.NULL, backing);
            default -> new RecordView<>(backing);
        };
        return switch (sizes.length) {
            case 2 -> in2D(flat, sizes[0], sizes[1], strides[0]);
            case 3 -> in3D(flat, sizes[0], sizes[1], sizes[2], strides[0], strides[1]);
            default -> flat;
        };
    }

    private static View2D<?> in2D(View flat, long rows, long columns, long rowStride) {
        return switch (flat) {
            case ByteView typed -> new ByteView2D(typed, rows, columns, rowStride);
            case ShortView typed -> new ShortView2D(typed, rows, columns, rowStride);
            case IntView typed -> new IntView2D(typed, rows, columns, rowStride);
            case LongView typed -> new LongView2D(typed, rows, columns, rowStride);
            case FloatView typed -> new FloatView2D(typed, rows, columns, rowStride);
            case DoubleView typed -> new DoubleView2D(typed, rows, columns, rowStride);
            case RecordView<?> typed -> new RecordView2D<>(typed, rows, columns, rowStride);
        };
    }

    private static View3D<?> in3D(View flat, long planes, long rows, long columns, long planeStride, long rowStride) {
        return switch (flat) {
            case ByteView typed -> new ByteView3D(typed, planes, rows, columns, planeStride, rowStride);
            case ShortView typed -> new ShortView3D(typed, planes, rows, columns, planeStride, rowStride);
            case IntView typed -> new IntView3D(typed, planes, rows, columns, planeStride, rowStride);
            case LongView typed -> new LongView3D(typed, planes, rows, columns, planeStride, rowStride);
            case FloatView typed -> new FloatView3D(typed, planes, rows, columns, planeStride, rowStride);
            case DoubleView typed -> new DoubleView3D(typed, planes, rows, columns, planeStride, rowStride);
            case RecordView<?> typed -> new RecordView3D<>(typed, planes, rows, columns, planeStride, rowStride);
        };
    }

    @Override
    public @Nullable Backing backing(Object view) {
        return flat(view).backing;
    }

    @Override
    public View flat(Object view) {
        return view instanceof View2D<?> two ? two.flat : view instanceof View3D<?> three ? three.flat : (View) view;
    }

    @Override
    public long[] strides(Object view) {
        return view instanceof View3D<?> three
                ? new long[] {three.planeStride, three.rowStride, 1}
                : new long[] {((View2D<?>) view).rowStride, 1};
    }
}
