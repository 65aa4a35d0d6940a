package dev.kiln.target;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import org.mozilla.universalchardet.ReaderFactory;

/** Decodes source as editors and shells save it. */
final class SavedText {
    private SavedText() {}

    static String decode(byte[] bytes, String name) {
        try {
            String text = characters(bytes);
            text = text.startsWith("\uFEFF") ? text.substring(1) : text;
            return text.indexOf('\r') < 0 ? text : text.replace("\r\n", "\n").replace('\r', '\n');
        } catch (IOException | IllegalArgumentException e) {
            String message = "this JVM cannot decode its encoding (" + e.getMessage() + "). Save it as UTF-8";
            throw new CompileException(List.of(Diagnostic.error(message).at(name, 0, 0)));
        }
    }

    /** Two documented forms are beyond the library: UTF-16 with no mark, and UTF-8 with only a letter or two past ASCII. */
    private static String characters(byte[] bytes) throws IOException {
        if (bytes.length > 1 && bytes.length % 2 == 0 && (bytes[0] == 0) != (bytes[1] == 0)) {
            return new String(bytes, bytes[0] == 0 ? UTF_16BE : UTF_16LE);
        }
        String utf8 = new String(bytes, UTF_8);
        return utf8.indexOf('\uFFFD') < 0
                ? utf8
                : ReaderFactory.createBufferedReader(bytes, UTF_8).readAllAsString();
    }
}
