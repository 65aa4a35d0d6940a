package dev.kiln.target.internal;

import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Refuses LLVM IR text that is surely too long, without decoding it. The tokeniser makes the exact check. */
public final class IrTextLimit {
    public static final int CHARACTERS = 128 << 20;

    /** A line end in UTF-16 is one character, and three of the bytes that are counted. */
    private static final int MAX_UTF_16_BYTES = 3;

    private IrTextLimit() {}

    /** Returns the error for a module that is over the limit. */
    public static CompileException exceeded(String name) {
        String message = "the module is over the limit of " + (CHARACTERS >> 20) + " MiB of text. Split it";
        return new CompileException(List.of(Diagnostic.error(message).at(name, 1, 1)));
    }

    /** Checks a module that is in memory. */
    public static void check(String name, byte[] bytes) {
        try {
            check(name, bytes.length, new ByteArrayInputStream(bytes));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** Checks a module of this many bytes, and reads no more of it than that takes. Bitcode passes. */
    public static void check(String name, long size, InputStream in) throws IOException {
        if (size <= CHARACTERS) {
            return;
        }
        byte[] chunk = in.readNBytes(1 << 16);
        if (BitcodeMagic.starts(chunk)) {
            return;
        }
        boolean utf16 = (chunk[0] & 0xfe) == 0xfe || (chunk[0] == 0) != (chunk[1] == 0);
        long left = (long) CHARACTERS * (utf16 ? MAX_UTF_16_BYTES : 1);
        for (int read = chunk.length; read > 0; read = in.read(chunk)) {
            for (int i = 0; i < read; i++) {
                // Other bytes may share a character with their neighbour.
                if (chunk[i] >= 0 && chunk[i] != '\r') {
                    left--;
                }
            }
            if (left < 0) {
                throw exceeded(name);
            }
        }
    }
}
