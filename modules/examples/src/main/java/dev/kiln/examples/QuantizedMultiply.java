package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import java.util.Arrays;

/**
 * Multiplies a matrix of Q8 weights by a vector, as a language model does for each token. In Q8 each group of 32 numbers
 * is 32 signed bytes and an f16 scale. The vector is put in that form too, so that the products are of bytes.
 */
public final class QuantizedMultiply {
    /** The numbers that share a scale. A row is a whole number of groups. */
    public static final int GROUP = 32;

    private static final int THREADS = 256;

    /** The threads that share a row. A subgroup has a multiple of this. */
    private static final int LANES = 32;

    /** The bytes in a 128-bit access. */
    private static final int CHUNK = 16;

    private QuantizedMultiply() {}

    /** The first kernel, in which each thread puts one number in Q8. */
    @BlockSize(THREADS)
    public static void quantize(float[] values, byte[] bytes, short[] scales) {
        int i = Gpu.globalIdX();
        if (i < values.length) {
            float largest = Math.abs(values[i]);
            for (int mask = GROUP / 2; mask > 0; mask /= 2) {
                largest = Math.max(largest, Gpu.shuffleXor(largest, mask));
            }
            float scale = largest / Byte.MAX_VALUE;
            bytes[i] = (byte) Math.round(values[i] / scale); // A group of zeros gives NaN, which rounds to 0.
            if (i % GROUP == 0) {
                scales[i / GROUP] = Float.floatToFloat16(scale);
            }
        }
    }

    /** The second kernel, which sets {@code y = weights * x}. */
    @BlockSize(THREADS)
    public static void multiply(byte[] weights, short[] weightScales, byte[] x, short[] xScales, float[] y) {
        int row = Gpu.globalIdX() / LANES;
        int lane = Gpu.threadIdX() % LANES;
        if (row >= y.length) {
            return;
        }
        float sum = 0;
        for (int column = lane * CHUNK; column < x.length; column += LANES * CHUNK) {
            int at = row * x.length + column;
            float scale =
                    Float.float16ToFloat(weightScales[at / GROUP]) * Float.float16ToFloat(xScales[column / GROUP]);
            sum = Math.fma(scale, dot(weights, at, x, column), sum);
        }
        for (int mask = LANES / 2; mask > 0; mask /= 2) {
            sum += Gpu.shuffleXor(sum, mask);
        }
        if (lane == 0) {
            y[row] = sum;
        }
    }

    /** Returns the dot product of a chunk of each array. */
    private static int dot(byte[] left, int atLeft, byte[] right, int atRight) {
        int[] a = new int[4];
        int[] b = new int[4];
        Gpu.copy128(left, atLeft, a, 0);
        Gpu.copy128(right, atRight, b, 0);
        int sum = 0;
        for (int i = 0; i < 4; i++) {
            sum = Gpu.dot4(a[i], b[i], sum);
        }
        return sum;
    }

    /** Returns the second kernel's grid for this many rows. */
    public static Grid grid(int rows) {
        return Grid.cover((long) rows * LANES);
    }

    /** Returns the product of row-major weights and a vector, whose length is a multiple of {@link #GROUP}. */
    public static float[] run(Device device, byte[] weightBytes, short[] scales, float[] vector) {
        int rows = weightBytes.length / vector.length;
        try (var weights = device.upload(weightBytes);
                var weightScales = device.upload(scales);
                var values = device.upload(vector);
                var x = device.allocate(ElementType.I8, vector.length);
                var xScales = device.allocate(ElementType.I16, vector.length / GROUP);
                var y = device.allocate(ElementType.F32, rows)) {
            device.kernel(QuantizedMultiply::quantize).launch(Grid.cover(vector.length), values, x, xScales);
            device.kernel(QuantizedMultiply::multiply).launch(grid(rows), weights, weightScales, x, xScales, y);
            return y.toFloatArray();
        }
    }

    /** Prints the product of a row of ones and a row of halves with a vector. */
    public static void main(String[] args) {
        byte[] weights = new byte[2 * GROUP];
        Arrays.fill(weights, (byte) 1);
        short[] scales = {Float.floatToFloat16(1), Float.floatToFloat16(0.5f)};
        float[] vector = new float[GROUP];
        Arrays.fill(vector, 127);
        try (var device = Kiln.defaultDevice()) {
            System.out.println(Arrays.toString(run(device, weights, scales, vector)));
        }
    }
}
