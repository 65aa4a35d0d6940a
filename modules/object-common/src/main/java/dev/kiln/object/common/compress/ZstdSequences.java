package dev.kiln.object.common.compress;

import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/** Runs the literal copies and matches of a frame's blocks: RFC 8878, section 3.1.1.3.2. */
final class ZstdSequences {
    private static final int[] LITERAL_WIDTHS = {
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
        16
    };
    private static final int[] MATCH_WIDTHS = {
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2,
        2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16
    };
    private static final int[] LITERAL_BASES = bases(0, LITERAL_WIDTHS);
    private static final int[] MATCH_BASES = bases(3, MATCH_WIDTHS);

    private static final FseTable DEFAULT_LITERALS = new FseTable(6, new int[] {
        4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1
    });
    private static final FseTable DEFAULT_OFFSETS = new FseTable(
            5, new int[] {1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1});
    private static final FseTable DEFAULT_MATCHES = new FseTable(6, new int[] {
        1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1
    });
    private static final int MAX_OFFSET_WIDTH = 30;

    private final long[] recentOffsets = {1, 4, 8};
    private @Nullable FseTable literalTable;
    private @Nullable FseTable offsetTable;
    private @Nullable FseTable matchTable;

    void execute(byte[] literals, Input in, Output out) throws DataFormatException {
        int first = in.bits(8);
        int count = first < 128 ? first : first < 255 ? ((first - 128) << 8) + in.bits(8) : in.bits(16) + 0x7f00;
        int used = count == 0 ? 0 : sequences(count, literals, in, out);
        out.append(literals, used, literals.length - used);
    }

    /** Returns how many literals were used. */
    private int sequences(int count, byte[] literals, Input in, Output out) throws DataFormatException {
        int modes = in.bits(8);
        literalTable = table(modes >> 6, in, 9, DEFAULT_LITERALS, literalTable);
        offsetTable = table((modes >> 4) & 3, in, 8, DEFAULT_OFFSETS, offsetTable);
        matchTable = table((modes >> 2) & 3, in, 9, DEFAULT_MATCHES, matchTable);
        var bits = new BackwardBits(in.bytes(in.remaining()));
        int literalState = literalTable.firstState(bits);
        int offsetState = offsetTable.firstState(bits);
        int matchState = matchTable.firstState(bits);
        int used = 0;
        for (int left = count; left > 0; left--) {
            int offsetWidth = offsetTable.symbol(offsetState);
            if (offsetWidth > MAX_OFFSET_WIDTH) {
                throw new DataFormatException("a match starts before the data");
            }
            long offset = (1L << offsetWidth) + bits.read(offsetWidth);
            int matchCode = matchTable.symbol(matchState);
            int matchLength = MATCH_BASES[matchCode] + bits.read(MATCH_WIDTHS[matchCode]);
            int literalCode = literalTable.symbol(literalState);
            int literalLength = LITERAL_BASES[literalCode] + bits.read(LITERAL_WIDTHS[literalCode]);
            out.append(literals, used, literalLength);
            used += literalLength;
            out.repeat(distance(offset, literalLength), matchLength);
            if (left > 1) {
                literalState = literalTable.nextState(literalState, bits);
                matchState = matchTable.nextState(matchState, bits);
                offsetState = offsetTable.nextState(offsetState, bits);
            }
        }
        bits.requireEnd();
        return used;
    }

    /** Offsets 1 to 3 pick a recent distance, and what is used moves to the front. */
    private long distance(long offset, int literalLength) {
        int recent = offset > 3 ? 3 : (int) offset - (literalLength == 0 ? 0 : 1);
        long distance = offset > 3 ? offset - 3 : recent == 3 ? recentOffsets[0] - 1 : recentOffsets[recent];
        System.arraycopy(recentOffsets, 0, recentOffsets, 1, Math.min(recent, 2));
        recentOffsets[0] = distance;
        return distance;
    }

    private static FseTable table(int mode, Input in, int maxLog, FseTable standard, @Nullable FseTable previous)
            throws DataFormatException {
        return switch (mode) {
            case 0 -> standard;
            case 1 -> FseTable.ofOneSymbol(in.bits(8));
            case 2 -> FseTable.read(in, maxLog);
            default -> {
                if (previous == null) {
                    throw new DataFormatException("a block reuses a table that was never given");
                }
                yield previous;
            }
        };
    }

    private static int[] bases(int first, int[] widths) {
        int[] bases = new int[widths.length];
        bases[0] = first;
        for (int code = 1; code < bases.length; code++) {
            bases[code] = bases[code - 1] + (1 << widths[code - 1]);
        }
        return bases;
    }
}
