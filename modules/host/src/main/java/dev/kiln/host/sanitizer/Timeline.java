package dev.kiln.host.sanitizer;

import java.util.Arrays;

/** A launch's logical time. One block runs at a time, so each moment belongs to one. */
final class Timeline {
    private long now;
    private long[] starts = new long[16];
    private long[] blocks = new long[16];
    private int turns;

    long now() {
        return now;
    }

    /** Returns a time that is later than every access so far, and no later than any to come. */
    long tick() {
        if (now == Epoch.LAST_TIME) {
            throw new IllegalStateException(
                    "the launch has too many barriers and fences for the sanitizer; make it smaller");
        }
        return ++now;
    }

    /** Gives the time from here on to a block, and returns where that is. */
    long giveTo(long block) {
        if (turns == starts.length) {
            starts = Arrays.copyOf(starts, 2 * turns);
            blocks = Arrays.copyOf(blocks, 2 * turns);
        }
        blocks[turns] = block;
        starts[turns++] = tick();
        return now;
    }

    long blockAt(long time) {
        int found = Arrays.binarySearch(starts, 0, turns, time);
        return blocks[found >= 0 ? found : -found - 2];
    }
}
