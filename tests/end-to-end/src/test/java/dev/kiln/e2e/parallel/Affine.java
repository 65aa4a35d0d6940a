package dev.kiln.e2e.parallel;

import java.util.SplittableRandom;
import java.util.function.LongBinaryOperator;

/**
 * Composes maps {@code x -> a * x + b} modulo a power of two, each held as one number. That is associative and does not
 * commute, and since every {@code a} is odd no element is forgotten: one that is lost, repeated or moved changes the result.
 */
record Affine(int bits) implements LongBinaryOperator {
    long identity() {
        return 1L << bits;
    }

    long[] random(SplittableRandom random, int length) {
        return random.longs(length, 0, 1L << (2 * bits))
                .map(v -> v | identity())
                .toArray();
    }

    @Override
    public long applyAsLong(long first, long second) {
        long mask = identity() - 1;
        long a = (first >> bits) * (second >> bits);
        long b = (first & mask) * (second >> bits) + (second & mask);
        return (a & mask) << bits | (b & mask);
    }
}
