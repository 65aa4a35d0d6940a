package dev.kiln.llvm.link;

/** Reads which LLVM wrote some bitcode, from the identification block at its start. */
public final class BitcodeHeader {
    private static final int IDENTIFICATION_BLOCK = 13;
    private static final int UNABBREVIATED = 3;
    private static final String CHAR6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

    private final byte[] bytes;
    private int bit;

    private BitcodeHeader(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Returns the major version of the LLVM that wrote this bitcode, or 0 if it does not say. */
    public static int majorVersion(byte[] bytes) {
        String producer = new BitcodeHeader(bytes).producer();
        int major = 0;
        for (int i = "LLVM".length(); producer.startsWith("LLVM") && i < Math.min(producer.length(), 7); i++) {
            if (!Character.isDigit(producer.charAt(i))) {
                break;
            }
            major = major * 10 + producer.charAt(i) - '0';
        }
        return major;
    }

    private String producer() {
        bit = Integer.SIZE; // After the magic number. In a wrapper, the version 0 follows it.
        if (fixed(2) != 1 || variable(8) != IDENTIFICATION_BLOCK) {
            return "";
        }
        int idBits = Math.min(variable(4), 16);
        bit = (bit + 31) / 32 * 32 + 32;
        // LLVM's writer defines one abbreviation first: its id, 3 operands, the literal 1, an array, of char6.
        bit += idBits + 5 + 9 + 4 + 4;
        boolean plain = fixed(idBits) == UNABBREVIATED;
        if (plain) {
            variable(6);
        }
        var text = new StringBuilder();
        for (int left = Math.min(variable(6), 16); left > 0; left--) {
            text.append(plain ? (char) variable(6) : CHAR6.charAt(fixed(6)));
        }
        return text.toString();
    }

    /** Bits past the end read as 0. */
    private int fixed(int width) {
        int value = 0;
        for (int i = 0; i < width; i++, bit++) {
            if (bit / 8 < bytes.length) {
                value |= ((bytes[bit / 8] >> (bit % 8)) & 1) << i;
            }
        }
        return value;
    }

    private int variable(int width) {
        int more = 1 << (width - 1);
        int value = 0;
        int chunk = more;
        for (int shift = 0; shift < 24 && (chunk & more) != 0; shift += width - 1) {
            chunk = fixed(width);
            value |= (chunk & (more - 1)) << shift;
        }
        return value;
    }
}
