package dev.kiln.object.common.compress;

import java.util.zip.DataFormatException;

/** Decodes LZ4's block format. */
public final class Lz4 {
    private static final int MIN_MATCH = 4;

    private Lz4() {}

    /** Decodes one block, which must give exactly {@code size} bytes. */
    public static byte[] decompress(byte[] block, int size) throws DataFormatException {
        var in = new Input(block);
        var out = new Output(size);
        try {
            while (in.remaining() > 0) {
                int token = in.bits(8);
                byte[] literals = in.bytes(length(token >> 4, in));
                out.append(literals, 0, literals.length);
                if (in.remaining() > 0) {
                    int distance = in.bits(16);
                    out.repeat(distance, length(token & 15, in) + MIN_MATCH);
                }
            }
        } catch (IndexOutOfBoundsException e) {
            throw new DataFormatException("the LZ4 block ends early");
        }
        return out.finish();
    }

    private static int length(int start, Input in) {
        int length = start;
        for (int more = start == 15 ? 255 : 0; more == 255 && length >= 0; length += more) {
            more = in.bits(8);
        }
        return length;
    }
}
