package dev.kiln.object.common.compress;

import java.util.Arrays;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/** Decodes a Zstandard frame that needs no dictionary: RFC 8878, section 3.1.1. */
public final class Zstd {
    private static final int MAGIC_LOW = 0xB528;
    private static final int MAGIC_HIGH = 0xFD2F;
    private static final int RAW = 0;
    private static final int RUN = 1;
    private static final int COMPRESSED = 2;

    private final Output out;
    private final ZstdSequences sequences = new ZstdSequences();
    private @Nullable HuffmanTable literalCode;

    private Zstd(int size) {
        out = new Output(size);
    }

    /** Decodes one frame, which must give exactly {@code size} bytes. Its optional checksum is not read. */
    public static byte[] decompress(byte[] frame, int size) throws DataFormatException {
        try {
            return new Zstd(size).frame(new Input(frame));
        } catch (IndexOutOfBoundsException e) {
            throw new DataFormatException("the zstd frame ends early or points outside itself");
        }
    }

    private byte[] frame(Input in) throws DataFormatException {
        if (in.bits(16) != MAGIC_LOW || in.bits(16) != MAGIC_HIGH) {
            throw new DataFormatException("it is not a zstd frame");
        }
        int descriptor = in.bits(8);
        if ((descriptor & 3) != 0) {
            throw new DataFormatException("the zstd frame needs a dictionary");
        }
        // The window and the content size are of no use when all the output is kept.
        int sizeBytes = descriptor >> 6 == 0 ? 0 : 1 << (descriptor >> 6);
        in.bytes((descriptor & 0x20) != 0 ? Math.max(1, sizeBytes) : 1 + sizeBytes);
        boolean last;
        do {
            last = in.bits(1) == 1;
            block(in.bits(2), in.bits(21), in);
        } while (!last);
        return out.finish();
    }

    private void block(int type, int size, Input in) throws DataFormatException {
        switch (type) {
            case RAW -> out.append(in.bytes(size), 0, size);
            case RUN -> out.append(run(in.bits(8), size), 0, size);
            case COMPRESSED -> {
                var block = new Input(in.bytes(size));
                sequences.execute(literals(block), block, out);
            }
            default -> throw new DataFormatException("a block has an unknown type");
        }
    }

    private byte[] literals(Input in) throws DataFormatException {
        int type = in.bits(2);
        if (type == RAW || type == RUN) {
            int size = in.bits(1) == 0 ? in.bits(5) : in.bits(in.bits(1) == 0 ? 12 : 20);
            return type == RAW ? in.bytes(size) : run(in.bits(8), size);
        }
        int layout = in.bits(2);
        int sizeWidth = layout < 2 ? 10 : 6 + 4 * layout;
        byte[] literals = new byte[in.bits(sizeWidth)];
        var coded = new Input(in.bytes(in.bits(sizeWidth)));
        HuffmanTable code = type == COMPRESSED ? HuffmanTable.read(coded) : literalCode;
        if (code == null) {
            throw new DataFormatException("a block reuses a prefix code that was never given");
        }
        literalCode = code;
        int[] leadingStreams = layout == 0 ? new int[0] : new int[] {coded.bits(16), coded.bits(16), coded.bits(16)};
        int share = Math.ceilDiv(literals.length, 4);
        int at = 0;
        for (int size : leadingStreams) {
            code.decode(coded.bytes(size), literals, at, at + share);
            at += share;
        }
        code.decode(coded.bytes(coded.remaining()), literals, at, literals.length);
        return literals;
    }

    private static byte[] run(int value, int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) value);
        return bytes;
    }
}
