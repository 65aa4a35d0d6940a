package dev.kiln.bench;

import dev.kiln.gpu.Gpu;

/** Kernels that spend their time in shuffles, in each of the ways that lanes can come to one. */
final class SubgroupKernels {
    private SubgroupKernels() {}

    private static float sum(float own) {
        float value = own;
        for (int distance = 16; distance > 0; distance /= 2) {
            value += Gpu.shuffleDown(value, distance);
        }
        return value;
    }

    /** The whole warp is known to be together. */
    public static void together(float[] x, float[] y) {
        float value = x[Gpu.globalIdX()];
        for (int round = 0; round < 64; round++) {
            value = sum(value) * 0.03125f;
        }
        y[Gpu.globalIdX()] = value;
    }

    /** Any lane may have returned. */
    public static void afterReturn(float[] x, float[] y) {
        if (Gpu.globalIdX() < y.length) {
            together(x, y);
        }
    }

    /** A warp for each row of 100, whose lanes leave the loop over columns in different rounds. */
    public static void rows(float[] x, float[] y) {
        for (int row = Gpu.globalIdX() / 32; row < y.length; row += Gpu.globalSizeX() / 32) {
            float value = 0;
            for (int column = Gpu.laneId(); column < 100; column += 32) {
                value += x[row * 100 + column];
            }
            value = sum(value);
            if (Gpu.laneId() == 0) {
                y[row] = value;
            }
        }
    }

    /** Divides by a block's sum, whose second half is in a branch between two barriers. */
    public static void inBranch(float[] x, float[] y) {
        float[] sums = Gpu.sharedFloats(32);
        int t = Gpu.threadIdX();
        float own = x[Gpu.globalIdX()];
        float value = sum(own);
        if (t % 32 == 0) {
            sums[t / 32] = value;
        }
        Gpu.barrier();
        if (t < 32) {
            value = sum(t < 8 ? sums[t] : 0);
            if (t == 0) {
                sums[8] = value;
            }
        }
        Gpu.barrier();
        y[Gpu.globalIdX()] = own / sums[8];
    }
}
