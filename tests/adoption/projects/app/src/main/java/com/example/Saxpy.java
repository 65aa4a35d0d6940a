package com.example;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Grid;
import java.util.Arrays;

public final class Saxpy {
    static void saxpy(float a, float[] x, float[] y) {
        int i = Gpu.globalIdX();
        if (i < y.length) y[i] += a * x[i];
    }

    static String run() {
        float[] xs = {1, 2, 3};
        float[] ys = {10, 20, 30};
        try (var device = Kiln.defaultDevice(); var x = device.upload(xs); var y = device.upload(ys)) {
            device.kernel(Saxpy::saxpy).launch(Grid.cover(xs.length), 2f, x, y);
            return Arrays.toString(y.toFloatArray());
        }
    }

    public static void main(String[] args) {
        System.out.println(run());
    }
}
