package dev.kiln.cli.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.StringJoiner;

/** What reading and writing NumPy's {@code .npy} files have in common. */
final class NpyFormat {
    static final String MAGIC = "\u0093NUMPY";

    private static final int ALIGNMENT = 64;

    private NpyFormat() {}

    /** Returns the start of a version 1.0 file of little-endian elements, row by row. */
    static byte[] header(Dtype dtype, long[] shape) {
        var sizes = new StringJoiner(", ", "(", shape.length == 1 ? ",)" : ")");
        for (long size : shape) {
            sizes.add(Long.toString(size));
        }
        String fields = "{'descr': '" + (dtype.type().size() == 1 ? "|" : "<") + dtype.code()
                + "', 'fortran_order': False, 'shape': " + sizes + ", }";
        int start = MAGIC.length() + 4;
        String text = fields + " ".repeat(-(start + fields.length() + 1) & (ALIGNMENT - 1)) + "\n";
        return ByteBuffer.allocate(start + text.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC.getBytes(ISO_8859_1))
                .put(new byte[] {1, 0})
                .putShort((short) text.length())
                .put(text.getBytes(ISO_8859_1))
                .array();
    }
}
