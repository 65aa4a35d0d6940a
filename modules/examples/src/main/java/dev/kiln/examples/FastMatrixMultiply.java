package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import java.util.Arrays;

/**
 * Multiplies row-major matrices of any shape as a tuned library does. A block makes a tile of the product, and each thread
 * keeps 8 by 8 sums in registers. The block multiplies one slab of the factors in shared memory while it fetches the next.
 */
public final class FastMatrixMultiply {
    private static final int THREADS = 256;
    private static final int TILE = 128;

    /** The columns of the left factor, and the rows of the right one, in a slab. */
    private static final int DEPTH = 16;

    /** The floats in a 128-bit access. */
    private static final int QUAD = 4;

    /** The quads of each slab that a thread fetches. */
    private static final int QUADS = TILE * DEPTH / QUAD / THREADS;

    /** The left factor's slabs are transposed, with padded rows so that the threads which store them use many banks. */
    private static final int PITCH = TILE + QUAD;

    private static final int SLAB_A = DEPTH * PITCH;
    private static final int SLAB_B = DEPTH * TILE;

    private FastMatrixMultiply() {}

    /** The kernel, which sets {@code c = a * b}, where {@code a} is m by k and {@code b} is k by n. */
    @BlockSize(THREADS)
    public static void multiply(int m, int n, int k, float[] a, float[] b, float[] c) {
        float[] slabsA = Gpu.sharedFloats(2 * SLAB_A);
        float[] slabsB = Gpu.sharedFloats(2 * SLAB_B);
        int top = Gpu.blockIdY() * TILE;
        int left = Gpu.blockIdX() * TILE;
        // Each 32 threads cover 4 by 8 quads of the tile, and neighbours share reads, which doubles shared memory's
        // speed.
        int t = Gpu.threadIdX();
        int row = (t / 64 * 4 + t / 16 % 2 * 2 + t % 2) * QUAD;
        int column = (t / 32 % 2 * 8 + t / 2 % 8) * QUAD;

        float[][] sums = new float[8][8];
        float[][] quadsA = new float[QUADS][QUAD];
        float[][] quadsB = new float[QUADS][QUAD];
        fetchAtEdge(a, m, k, top, 0, DEPTH, quadsA);
        fetchAtEdge(b, k, n, 0, left, TILE, quadsB);
        for (int round = 0; round < Math.ceilDiv(k, DEPTH); round++) {
            int half = round % 2;
            share(quadsA, slabsA, quadsB, slabsB, half);
            int next = (round + 1) * DEPTH;
            if (top + TILE <= m && left + TILE <= n && next + DEPTH <= k) {
                fetch(a, k, top, next, DEPTH, quadsA);
                fetch(b, n, next, left, TILE, quadsB);
            } else {
                fetchAtEdge(a, m, k, top, next, DEPTH, quadsA);
                fetchAtEdge(b, k, n, next, left, TILE, quadsB);
            }
            Gpu.barrier();
            for (int step = 0; step < DEPTH; step++) {
                Gpu.unroll();
                addProducts(
                        sums, slabsA, half * SLAB_A + step * PITCH + row, slabsB, half * SLAB_B + step * TILE + column);
            }
        }
        for (int i = 0; i < 8; i++) {
            for (int j = 0; j < 8; j += QUAD) {
                store(sums[i], j, c, m, n, top + row + spread(i), left + column + spread(j));
            }
        }
    }

    /** Returns where one of this thread's quads is in a slab, counted along its rows. */
    private static int placeOf(int quad) {
        return (quad * THREADS + Gpu.threadIdX()) * QUAD;
    }

    /** Reads this thread's quads of a slab that lies within its matrix. */
    private static void fetch(float[] matrix, int columns, int top, int left, int width, float[][] quads) {
        for (int quad = 0; quad < QUADS; quad++) {
            int at = placeOf(quad);
            Gpu.copy128(matrix, (top + at / width) * columns + left + at % width, quads[quad], 0);
        }
    }

    /** Likewise for any slab. What lies beyond the matrix is zero. */
    private static void fetchAtEdge(
            float[] matrix, int rows, int columns, int top, int left, int width, float[][] quads) {
        for (int quad = 0; quad < QUADS; quad++) {
            for (int i = 0; i < QUAD; i++) {
                int row = top + placeOf(quad) / width;
                int column = left + placeOf(quad) % width + i;
                quads[quad][i] = row < rows && column < columns ? matrix[row * columns + column] : 0;
            }
        }
    }

    /** Puts what this thread has fetched in the first or the second slab of each factor. */
    private static void share(float[][] quadsA, float[] slabsA, float[][] quadsB, float[] slabsB, int half) {
        for (int quad = 0; quad < QUADS; quad++) {
            int at = placeOf(quad);
            for (int i = 0; i < QUAD; i++) {
                slabsA[half * SLAB_A + (at % DEPTH + i) * PITCH + at / DEPTH] = quadsA[quad][i];
            }
            Gpu.copy128(quadsB[quad], 0, slabsB, half * SLAB_B + at);
        }
    }

    /** A thread's eight rows, and its eight columns, are two quads that lie half a tile apart. */
    private static int spread(int i) {
        return i / QUAD * (TILE / 2) + i % QUAD;
    }

    private static void addProducts(float[][] sums, float[] slabsA, int atA, float[] slabsB, int atB) {
        float[] fromA = new float[8];
        float[] fromB = new float[8];
        for (int i = 0; i < 8; i += QUAD) {
            Gpu.copy128(slabsA, atA + spread(i), fromA, i);
            Gpu.copy128(slabsB, atB + spread(i), fromB, i);
        }
        for (int i = 0; i < 8; i++) {
            for (int turn = 0; turn < 8; turn++) {
                int j = i % 2 == 0 ? turn : 7 - turn; // Back and forth, so each product shares a factor with the last.
                sums[i][j] = Math.fma(fromA[i], fromB[j], sums[i][j]);
            }
        }
    }

    /** Writes four sums to a row, less those beyond the matrix. */
    private static void store(float[] sums, int first, float[] matrix, int rows, int columns, int row, int column) {
        if (row < rows && column + QUAD <= columns) {
            Gpu.copy128(sums, first, matrix, row * columns + column);
        } else {
            for (int i = 0; i < QUAD; i++) {
                if (row < rows && column + i < columns) {
                    matrix[row * columns + column + i] = sums[first + i];
                }
            }
        }
    }

    /** Returns the grid for a product of m rows and n columns. */
    public static Grid grid(int m, int n) {
        return Grid.blocks(Math.ceilDiv(n, TILE), Math.ceilDiv(m, TILE));
    }

    /** Returns the product of an m by k matrix and a k by n one. */
    public static float[] run(Device device, int m, int n, int k, float[] left, float[] right) {
        try (var a = device.upload(left);
                var b = device.upload(right);
                var c = device.allocate(ElementType.F32, (long) m * n)) {
            device.kernel(FastMatrixMultiply::multiply).launch(grid(m, n), m, n, k, a, b, c);
            return c.toFloatArray();
        }
    }

    /** Prints a small product. */
    public static void main(String[] args) {
        float[] a = {1, 2, 3, 4, 5, 6};
        float[] b = {7, 8, 9, 10, 11, 12};
        try (var device = Kiln.defaultDevice()) {
            System.out.println(Arrays.toString(run(device, 2, 2, 3, a, b)));
        }
    }
}
