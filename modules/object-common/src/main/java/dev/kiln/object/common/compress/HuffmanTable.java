package dev.kiln.object.common.compress;

import static dev.kiln.object.common.compress.BackwardBits.highestBit;

import java.util.Arrays;
import java.util.zip.DataFormatException;

/** The prefix code of zstd's literals: RFC 8878, section 4.2. */
final class HuffmanTable {
    private static final int MAX_WIDTH = 11;

    private final int width;
    private final byte[] symbols;
    private final int[] lengths;

    /** The last symbol's weight is not stored: it is what completes a power of two. */
    private HuffmanTable(int[] weights, int stored) throws DataFormatException {
        int total = 0;
        for (int i = 0; i < stored; i++) {
            total += (1 << Math.min(weights[i], MAX_WIDTH + 1)) >> 1;
        }
        width = highestBit(total) + 1;
        int rest = (1 << width) - total;
        if (total == 0 || width > MAX_WIDTH || Integer.bitCount(rest) != 1) {
            throw new DataFormatException("a prefix code is incomplete");
        }
        weights[stored] = highestBit(rest) + 1;
        symbols = new byte[1 << width];
        lengths = new int[1 << width];
        int at = 0;
        for (int weight = 1; weight <= width; weight++) {
            for (int symbol = 0; symbol <= stored; symbol++) {
                if (weights[symbol] == weight) {
                    int end = at + (1 << (weight - 1));
                    Arrays.fill(symbols, at, end, (byte) symbol);
                    Arrays.fill(lengths, at, end, width + 1 - weight);
                    at = end;
                }
            }
        }
    }

    static HuffmanTable read(Input in) throws DataFormatException {
        int header = in.bits(8);
        int[] weights = new int[256];
        if (header < 128) {
            return new HuffmanTable(weights, readCodedWeights(new Input(in.bytes(header)), weights));
        }
        int stored = header - 127;
        for (int i = 0; i < stored; i += 2) {
            weights[i + 1] = in.bits(4);
            weights[i] = in.bits(4);
        }
        return new HuffmanTable(weights, stored);
    }

    void decode(byte[] stream, byte[] out, int start, int end) throws DataFormatException {
        var in = new BackwardBits(stream);
        for (int i = start; i < end; i++) {
            int code = in.peek(width);
            out[i] = symbols[code];
            in.skip(lengths[code]);
        }
        in.requireEnd();
    }

    /** Two states take turns until the bits run out. */
    private static int readCodedWeights(Input in, int[] weights) throws DataFormatException {
        FseTable table = FseTable.read(in, 6);
        var bits = new BackwardBits(in.bytes(in.remaining()));
        int[] states = {table.firstState(bits), table.firstState(bits)};
        int count = 0;
        do {
            weights[count] = table.symbol(states[count & 1]);
            states[count & 1] = table.nextState(states[count & 1], bits);
            count++;
        } while (!bits.isOverdrawn());
        weights[count] = table.symbol(states[count & 1]);
        return count + 1;
    }
}
