package dev.kiln.e2e.cooperation;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/**
 * The memory of a random kernel, for which the source is run one statement at a time by all the threads of a block that
 * reach it. That is the contract of subgroups taken literally, and shares nothing with the compiler.
 */
final class Model {
    static final int VARIABLES = 3;
    static final int TOTALS = 6;

    final int[] in;
    final int threads;
    final int width;
    final int[] totals = new int[TOTALS];
    final int[] out;

    int block;
    int[][] variables;
    int[] exchanged;
    int sharedSum;

    /** The index of the first failed check, or 0. */
    int failedIndex;

    /** By where they jump to, the threads that have left their place in the source. */
    final Map<String, BitSet> jumped = new HashMap<>();

    Model(int[] in, int blocks, int threads, int width) {
        this.in = in;
        this.threads = threads;
        this.width = width;
        out = new int[blocks * threads];
    }

    int[] each(IntUnaryOperator ofThread) {
        int[] values = new int[threads];
        Arrays.setAll(values, ofThread);
        return values;
    }

    static BitSet where(BitSet active, int[] conditions) {
        var chosen = new BitSet();
        active.stream().filter(t -> conditions[t] != 0).forEach(chosen::set);
        return chosen;
    }

    static BitSet without(BitSet active, BitSet some) {
        BitSet rest = (BitSet) active.clone();
        rest.andNot(some);
        return rest;
    }

    long ballot(int thread, BitSet voters) {
        int first = thread - thread % width;
        long[] words = voters.get(first, first + width).toLongArray();
        return words.length == 0 ? 0 : words[0];
    }

    /** The source is a function of the lane and its operand. */
    int[] shuffle(BitSet active, int[] values, int[] operands, IntBinaryOperator source) {
        return each(t -> {
            int lane = source.applyAsInt(t % width, operands[t]);
            int other = t - t % width + lane;
            return values[lane >= 0 && lane < width && active.get(other) ? other : t];
        });
    }

    void jump(String label, BitSet active) {
        jumped.computeIfAbsent(label, _ -> new BitSet()).or(active);
        active.clear();
    }

    void land(String label, BitSet active) {
        BitSet arrivals = jumped.remove(label);
        if (arrivals != null) {
            active.or(arrivals);
        }
    }
}
