package dev.kiln.rocdl.tile;

import java.util.function.IntConsumer;

/**
 * An inner loop that the front end writes out, with its constants folded. A kernel may gain only so much code by unrolling,
 * which is counted before anything is folded, and a product's nest of plain loops would take it all.
 */
final class Repeat {
    private Repeat() {}

    /** Runs the body for each number below a constant, in order. */
    static void times(int count, IntConsumer body) {
        range(0, count, body);
    }

    private static void range(int from, int count, IntConsumer body) {
        if (count == 1) {
            body.accept(from);
        } else {
            range(from, count / 2, body);
            range(from + count / 2, count - count / 2, body);
        }
    }
}
