package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import java.util.Arrays;

/** Computes {@code y += a * x}, with one thread for each element. */
public final class Saxpy {
    private Saxpy() {}

    /** The kernel. */
    public static void saxpy(float a, float[] x, float[] y) {
        int i = Gpu.globalIdX();
        if (i < y.length) {
            y[i] += a * x[i];
        }
    }

    /** Returns {@code a * xs + ys}. */
    public static float[] run(Device device, float a, float[] xs, float[] ys) {
        try (var x = device.upload(xs);
                var y = device.upload(ys)) {
            device.kernel(Saxpy::saxpy).launch(Grid.cover(xs.length), a, x, y);
            return y.toFloatArray();
        }
    }

    /** Prints a small result. */
    public static void main(String[] args) {
        try (var device = Kiln.defaultDevice()) {
            System.out.println(Arrays.toString(run(device, 2, new float[] {1, 2, 3}, new float[] {10, 20, 30})));
        }
    }
}
