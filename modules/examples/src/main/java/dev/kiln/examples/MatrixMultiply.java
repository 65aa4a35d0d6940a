package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import java.util.Arrays;

/** Multiplies square row-major matrices. A block works through them in tiles that it keeps in shared memory. */
public final class MatrixMultiply {
    private static final int TILE = 16;

    private MatrixMultiply() {}

    /** The kernel, which sets {@code c = a * b}. */
    @BlockSize({TILE, TILE})
    public static void multiply(int n, float[] a, float[] b, float[] c) {
        float[] tileA = Gpu.sharedFloats(TILE * TILE);
        float[] tileB = Gpu.sharedFloats(TILE * TILE);
        int x = Gpu.threadIdX();
        int y = Gpu.threadIdY();
        int column = Gpu.blockIdX() * TILE + x;
        int row = Gpu.blockIdY() * TILE + y;
        float sum = 0;
        for (int start = 0; start < n; start += TILE) {
            float fromA = row < n && start + x < n ? a[row * n + start + x] : 0;
            float fromB = column < n && start + y < n ? b[(start + y) * n + column] : 0;
            tileA[y * TILE + x] = fromA;
            tileB[y * TILE + x] = fromB;
            Gpu.barrier();
            for (int k = 0; k < TILE; k++) {
                sum = Math.fma(tileA[y * TILE + k], tileB[k * TILE + x], sum);
            }
            Gpu.barrier();
        }
        if (row < n && column < n) {
            c[row * n + column] = sum;
        }
    }

    /** Returns the grid for matrices of this side. */
    public static Grid grid(int n) {
        return Grid.cover(n, n);
    }

    /** Returns the product. */
    public static float[] run(Device device, int n, float[] left, float[] right) {
        try (var a = device.upload(left);
                var b = device.upload(right);
                var c = device.allocate(ElementType.F32, left.length)) {
            device.kernel(MatrixMultiply::multiply).launch(grid(n), n, a, b, c);
            return c.toFloatArray();
        }
    }

    /** Prints a small product. */
    public static void main(String[] args) {
        try (var device = Kiln.defaultDevice()) {
            System.out.println(Arrays.toString(run(device, 2, new float[] {1, 2, 3, 4}, new float[] {5, 6, 7, 8})));
        }
    }
}
