package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Device;
import java.util.Arrays;

/** Sums an array with a pipeline, which needs no kernel. */
public final class Reduction {
    private Reduction() {}

    /** Returns the sum, which has the same bits on every run. */
    public static float run(Device device, float[] numbers) {
        try (var values = device.upload(numbers)) {
            return Parallel.floats(values).sum();
        }
    }

    /** Prints the sum of a million halves. */
    public static void main(String[] args) {
        float[] halves = new float[1_000_000];
        Arrays.fill(halves, 0.5f);
        try (var device = Kiln.defaultDevice()) {
            System.out.println(run(device, halves));
        }
    }
}
