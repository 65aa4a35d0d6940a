package dev.kiln.bench;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import java.util.Arrays;

/** The small kernel that every peer gets too, as a whole program: the cold-start benchmark runs it. */
public final class Gelu {
    static final float BIAS = 12_345f;

    static final int LENGTH = 1024;

    private Gelu() {}

    static void gelu(float[] x, float[] y) {
        int i = Gpu.globalIdX();
        if (i < y.length) {
            y[i] = x[i] * Gpu.exp(Gpu.tanh(x[i])) + BIAS;
        }
    }

    static void check(float result, float bias) {
        if (Math.abs(result - bias - Math.exp(Math.tanh(1))) > 0.01) {
            throw new AssertionError("wrong result " + result + " for bias " + bias);
        }
    }

    public static void main(String[] arguments) {
        try (var device = Kiln.defaultDevice()) {
            runOn(device);
        }
    }

    static void runOn(Device device) {
        float[] ones = new float[LENGTH];
        Arrays.fill(ones, 1f);
        try (var x = device.upload(ones);
                var y = device.upload(new float[LENGTH])) {
            device.kernel(Gelu::gelu).launch(Grid.cover(LENGTH), x, y);
            check(y.toFloatArray()[0], BIAS);
        }
    }
}
