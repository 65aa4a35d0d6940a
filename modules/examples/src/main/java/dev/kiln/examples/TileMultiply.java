package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.BFloat16;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.RecordView2D;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.KernelLoader;
import dev.kiln.target.ElementType;
import dev.kiln.tile.Matrix;
import dev.kiln.tile.Tile;
import dev.kiln.tile.Tiles;
import java.util.Arrays;

/** Multiplies bf16 matrices of any shape on the device's matrix units. A block works out one tile of the product. */
public final class TileMultiply {
    private static final int ROWS = 128;
    private static final int COLUMNS = 256;
    private static final int DEPTH = 64;

    private TileMultiply() {}

    /** Is the kernel. */
    public static void multiply(RecordView2D<BFloat16> a, RecordView2D<BFloat16> b, RecordView2D<BFloat16> c) {
        int row = Gpu.blockIdY() * ROWS;
        int column = Gpu.blockIdX() * COLUMNS;
        Tile sum = Tile.zeros(ROWS, COLUMNS);
        for (var step : Tiles.walk(Matrix.of(a).rows(row, ROWS), Matrix.of(b).columns(column, COLUMNS), DEPTH)) {
            sum = sum.addProduct(step.first(), step.second());
        }
        Matrix.of(c).store(row, column, sum);
    }

    /** Returns the grid for a product of m rows and n columns. The kernel chooses the size of its blocks. */
    public static Grid grid(long m, long n) {
        return Grid.blocks(Math.ceilDiv(n, COLUMNS), Math.ceilDiv(m, ROWS));
    }

    /** Sets c to the product of a and b. Each has two dimensions. */
    public static void run(KernelLoader device, Buffer a, Buffer b, Buffer c) {
        device.kernel(TileMultiply::multiply).launch(grid(c.shape()[0], c.shape()[1]), a, b, c);
    }

    /** Prints a small product. */
    public static void main(String[] args) {
        try (var device = Kiln.defaultDevice();
                var a = device.upload(ElementType.BF16, new float[] {1, 2, 3, 4, 5, 6});
                var b = device.upload(ElementType.BF16, new float[] {7, 8, 9, 10, 11, 12});
                var c = device.allocate(ElementType.BF16, 2, 2)) {
            run(device, a.reshape(2, 3), b.reshape(3, 2), c);
            System.out.println(Arrays.toString(c.toFloatArray()));
        }
    }
}
