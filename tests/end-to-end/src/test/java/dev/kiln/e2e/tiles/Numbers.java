package dev.kiln.e2e.tiles;

import dev.kiln.gpu.BFloat16;
import dev.kiln.gpu.Half;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.target.ElementType;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** A batch of matrices on the JVM, and the same on a device with any strides. What lies between them there must not change. */
final class Numbers {
    /** How the elements lie in memory. */
    enum Order {
        ROWS,
        COLUMNS,
        /** Rows that are padded to a multiple of 16 elements. */
        PADDED_ROWS,
        PADDED_COLUMNS,
        /** Neither stride is 1, and one is negative. */
        SCATTERED
    }

    final Buffer buffer;
    final int planes;
    final int rows;
    final int columns;
    private final Buffer memory;
    private final int[] strides;
    private final int offset;
    private final double[] before;
    private double[] values;

    /** Takes 0 planes for a buffer of two dimensions. Integers take their whole range if they are bytes. */
    Numbers(Device device, Random random, ElementType type, Order order, int planes, int rows, int columns) {
        this.planes = Math.max(planes, 1);
        this.rows = rows;
        this.columns = columns;
        int plane = 3 * (rows + 16) * (columns + 16);
        strides = switch (order) {
            case ROWS -> new int[] {rows * columns, columns, 1};
            case COLUMNS -> new int[] {rows * columns, 1, rows};
            case PADDED_ROWS -> new int[] {rows * (columns + 16 & -16), columns + 16 & -16, 1};
            case PADDED_COLUMNS -> new int[] {columns * (rows + 16 & -16), 1, rows + 16 & -16};
            case SCATTERED -> new int[] {plane, -(2 * columns + 1), 2};
        };
        offset = 16 + (order == Order.SCATTERED ? rows * (2 * columns + 1) : 0);
        float[] drawn = new float[this.planes * strides[0] + 32];
        for (int i = 0; i < drawn.length; i++) {
            drawn[i] = type.isFloat() ? round(type, (float) random.nextGaussian()) : random.nextInt(-128, 128);
        }
        before = doubles(drawn.length, i -> drawn[i]);
        values = before;
        memory = upload(device, type, drawn);
        buffer = planes == 0
                ? memory.strided(offset, new long[] {rows, columns}, new long[] {strides[1], strides[2]})
                : memory.strided(
                        offset, new long[] {planes, rows, columns}, new long[] {strides[0], strides[1], strides[2]});
    }

    static float round(ElementType type, float value) {
        return type == ElementType.BF16
                ? BFloat16.of(value).toFloat()
                : type == ElementType.F16 ? Half.of(value).toFloat() : value;
    }

    /** Returns the most by which rounding to a type changes a number, as a part of that number. */
    static double rounding(ElementType type) {
        return type == ElementType.BF16 ? 0x1p-8 : type == ElementType.F16 ? 0x1p-11 : type.isFloat() ? 0x1p-24 : 0;
    }

    private static Buffer upload(Device device, ElementType type, float[] values) {
        if (type == ElementType.I8) {
            byte[] bytes = new byte[values.length];
            IntStream.range(0, values.length).forEach(i -> bytes[i] = (byte) values[i]);
            return device.upload(bytes);
        }
        if (type == ElementType.I32) {
            return device.upload(
                    IntStream.range(0, values.length).map(i -> (int) values[i]).toArray());
        }
        return type == ElementType.F32 ? device.upload(values) : device.upload(type, values);
    }

    private static double[] doubles(int length, IntToDoubleFunction value) {
        return IntStream.range(0, length).mapToDouble(value).toArray();
    }

    /** Takes what the device now has, and throws if anything outside the matrices has changed. */
    Numbers download() {
        if (memory.type() == ElementType.I8) {
            byte[] bytes = memory.toByteArray();
            values = doubles(bytes.length, i -> bytes[i]);
        } else if (memory.type() == ElementType.I32) {
            int[] ints = memory.toIntArray();
            values = doubles(ints.length, i -> ints[i]);
        } else {
            float[] floats = memory.toFloatArray();
            values = doubles(floats.length, i -> floats[i]);
        }
        double[] outside = values.clone();
        for (int i = 0; i < planes * rows * columns; i++) {
            int at = index(i / (rows * columns), i / columns % rows, i % columns);
            outside[at] = before[at];
        }
        int changed = Arrays.mismatch(outside, before);
        if (changed >= 0) {
            throw new AssertionError("element " + changed + " was written, and lies outside " + buffer);
        }
        return this;
    }

    private int index(int plane, int row, int column) {
        return offset + plane * strides[0] + row * strides[1] + column * strides[2];
    }

    /** Returns 0 beyond the edges. */
    double at(int row, int column) {
        return row < 0 || row >= rows || column < 0 || column >= columns ? 0 : at(0, row, column);
    }

    /** One matrix serves for every plane. */
    double at(int plane, int row, int column) {
        return values[index(plane % planes, row, column)];
    }

    void close() {
        memory.close();
    }
}
