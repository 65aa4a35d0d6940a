package dev.kiln.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Decodes source as editors and shells save it. */
final class SavedText {
    private SavedText() {}

    static String decode(byte[] bytes) {
        String text = characters(bytes);
        if (text.startsWith("\uFEFF")) {
            text = text.substring(1);
        }
        return text.indexOf('\r') < 0 ? text : text.replace("\r\n", "\n").replace('\r', '\n');
    }

    private static String characters(byte[] bytes) {
        if (bytes.length >= 2 && bytes.length % 2 == 0) {
            int first = bytes[0] & 0xff;
            int second = bytes[1] & 0xff;
            // With no mark, source still starts with an ASCII character, whose other byte is zero.
            if ((first == 0xff && second == 0xfe) || (first != 0 && second == 0)) {
                return new String(bytes, UTF_16LE);
            }
            if ((first == 0xfe && second == 0xff) || (first == 0 && second != 0)) {
                return new String(bytes, UTF_16BE);
            }
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException notUtf8) {
            return new String(bytes, ISO_8859_1);
        }
    }
}
