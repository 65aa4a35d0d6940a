package dev.kiln.bench;

import dev.kiln.runtime.Device;
import java.util.Arrays;
import java.util.List;

/** The times of several pieces of work on a device's stream. They take turns, so that a change of clock speed meets them alike. */
final class Turns {
    private static final int ROUNDS = 11;
    private static final int REPEATS = 5;

    private final double[][] times;

    /** Runs its work once, which keeps the device busy, and then some times more. */
    interface Side {
        /** Returns the milliseconds that each of those took. */
        double time(int repeats);
    }

    Turns(Device device, List<Runnable> sides) {
        this(sides.stream().map(work -> on(device, work)).toList(), REPEATS);
    }

    Turns(List<Side> sides, int repeats) {
        times = new double[sides.size()][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int side = 0; side < sides.size(); side++) {
                times[side][round] = sides.get(side).time(repeats);
            }
        }
    }

    static Side on(Device device, Runnable work) {
        return repeats -> {
            work.run();
            try (var start = device.stream().record()) {
                for (int i = 0; i < repeats; i++) {
                    work.run();
                }
                try (var end = device.stream().record()) {
                    end.synchronize();
                    return end.elapsedSince(start).toNanos() / 1e6 / repeats;
                }
            }
        };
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
