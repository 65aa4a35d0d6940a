package dev.kiln.object.common.compress;

import static dev.kiln.object.common.compress.BackwardBits.highestBit;

import java.util.Arrays;
import java.util.zip.DataFormatException;

/** A finite state entropy decoding table: RFC 8878, section 4.1. */
final class FseTable {
    private final int log;
    private final int[] symbols;
    private final int[] widths;
    private final int[] bases;

    /** Builds the table for counts that add up to {@code 1 << log}, where -1 stands for less than one. */
    FseTable(int log, int... counts) {
        this.log = log;
        int size = 1 << log;
        symbols = new int[size];
        widths = new int[size];
        bases = new int[size];
        int[] next = new int[counts.length];
        int free = size;
        for (int symbol = 0; symbol < counts.length; symbol++) {
            next[symbol] = Math.abs(counts[symbol]);
            if (counts[symbol] < 0) {
                symbols[--free] = symbol;
            }
        }
        int at = 0;
        for (int symbol = 0; symbol < counts.length; symbol++) {
            for (int i = 0; i < counts[symbol]; i++) {
                symbols[at] = symbol;
                do {
                    at = (at + (size >> 1) + (size >> 3) + 3) & (size - 1);
                } while (at >= free);
            }
        }
        for (int state = 0; state < size; state++) {
            int number = next[symbols[state]]++;
            widths[state] = log - highestBit(number);
            bases[state] = (number << widths[state]) - size;
        }
    }

    static FseTable ofOneSymbol(int symbol) {
        int[] counts = new int[symbol + 1];
        counts[symbol] = 1;
        return new FseTable(0, counts);
    }

    static FseTable read(Input in, int maxLog) throws DataFormatException {
        int log = in.bits(4) + 5;
        if (log > maxLog) {
            throw new DataFormatException("an entropy table is too large");
        }
        int[] counts = new int[256];
        int symbol = 0;
        for (int left = 1 << log; left > 0; ) {
            // Values run from 0 to left + 1, and the small ones take a bit less.
            int width = highestBit(left + 1);
            int small = (2 << width) - 2 - left;
            int value = in.bits(width);
            if (value >= small && in.bits(1) == 1) {
                value += (1 << width) - small;
            }
            counts[symbol++] = value - 1;
            left -= Math.abs(value - 1);
            for (int zeros = value == 1 ? 3 : 0; zeros == 3; symbol += zeros) {
                zeros = in.bits(2);
            }
        }
        in.skipToByte();
        return new FseTable(log, Arrays.copyOf(counts, symbol));
    }

    int firstState(BackwardBits in) {
        return in.read(log);
    }

    int symbol(int state) {
        return symbols[state];
    }

    int nextState(int state, BackwardBits in) {
        return bases[state] + in.read(widths[state]);
    }
}
