package dev.kiln.bench;

import dev.kiln.runtime.Device;
import java.util.Arrays;
import java.util.List;

/** The times of several pieces of work on a device's stream. They take turns, so that a change of clock speed meets them alike. */
final class Turns {
    private static final int ROUNDS = 11;
    private static final int REPEATS = 5;

    private final double[][] times;

    Turns(Device device, List<Runnable> sides) {
        times = new double[sides.size()][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int side = 0; side < sides.size(); side++) {
                times[side][round] = time(device, sides.get(side));
            }
        }
    }

    private static double time(Device device, Runnable work) {
        work.run(); // Keeps the device busy while the timed work is queued.
        try (var start = device.stream().record()) {
            for (int i = 0; i < REPEATS; i++) {
                work.run();
            }
            try (var end = device.stream().record()) {
                end.synchronize();
                return end.elapsedSince(start).toNanos() / 1e6 / REPEATS;
            }
        }
    }

    /** Returns a side's median. */
    double milliseconds(int side) {
        return Arrays.stream(times[side]).sorted().toArray()[ROUNDS / 2];
    }

    /** Returns a side's speed over the first side's, with its spread, if it does some multiple of that one's work. */
    String speed(int side, double work) {
        double[] ratios = new double[ROUNDS];
        Arrays.setAll(ratios, i -> work * times[0][i] / times[side][i]);
        Arrays.sort(ratios);
        return "%.2f (%.2f to %.2f)".formatted(ratios[ROUNDS / 2], ratios[1], ratios[ROUNDS - 2]);
    }
}
