package com.example;

import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.Grid;
import java.util.Arrays;

public final class Saxpy {
    static void saxpy(float a, float[] x, float[] y) {
        int i = Gpu.globalIdX();
        if (i < y.length) y[i] += a * x[i];
    }

    public static void main(String[] args) {
        float[] xs = new float[100_003];
        float[] expected = new float[xs.length];
        for (int i = 0; i < xs.length; i++) {
            xs[i] = i;
            expected[i] = 3f * i;
        }
        try (var device = Devices.load().openDefault(); var x = device.upload(xs); var y = device.upload(xs)) {
            device.kernel(Saxpy::saxpy).launch(Grid.cover(xs.length), 2f, x, y);
            if (!Arrays.equals(y.toFloatArray(), expected)) {
                throw new AssertionError("wrong results on " + device);
            }
            System.out.println("OK");
        }
    }
}
