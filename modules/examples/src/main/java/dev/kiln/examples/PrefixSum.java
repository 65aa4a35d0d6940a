package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Device;
import java.util.Arrays;

/** Gives for each element the sum of all up to it. Any associative operator could take the place of the sum. */
public final class PrefixSum {
    private PrefixSum() {}

    /** Returns the running sums. */
    public static int[] run(Device device, int[] numbers) {
        try (var values = device.upload(numbers)) {
            return Parallel.ints(values).scan(0, Integer::sum).toArray();
        }
    }

    /** Prints the first triangular numbers. */
    public static void main(String[] args) {
        try (var device = Kiln.defaultDevice()) {
            System.out.println(Arrays.toString(run(device, new int[] {1, 2, 3, 4, 5, 6, 7, 8})));
        }
    }
}
