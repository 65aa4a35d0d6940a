package com.example;

import dev.kiln.gpu.Gpu;

public final class Kernels {
    public static int cube(int v) {
        return v * v * v;
    }

    static void cubes(int[] x) {
        x[Gpu.globalIdX()] = cube(x[Gpu.globalIdX()]);
    }
}
