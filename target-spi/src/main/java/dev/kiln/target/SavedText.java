package dev.kiln.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Reader;
import java.util.List;
import org.mozilla.universalchardet.ReaderFactory;

/** Decodes source as editors and shells save it. */
final class SavedText {
    private SavedText() {}

    static String decode(byte[] bytes, String name) {
        try (Reader in = ReaderFactory.createBufferedReader(bytes, UTF_8)) {
            return normalize(in.readAllAsString());
        } catch (IOException | IllegalArgumentException e) {
            String message = "this JVM cannot decode its encoding (" + e.getMessage() + "). Save it as UTF-8";
            throw new CompileException(List.of(Diagnostic.error(message).at(name, 0, 0)));
        }
    }

    /** Unifies line ends. Drops a byte-order mark, and the single NULs that unmarked UTF-16 has between characters. */
    static String normalize(String saved) {
        String text = saved.startsWith("\uFEFF") ? saved.substring(1) : saved;
        text = text.indexOf(0) < 0 ? text : text.replaceAll("(?<!\\x00)\\x00(?!\\x00)", "");
        return text.indexOf('\r') < 0 ? text : text.replace("\r\n", "\n").replace('\r', '\n');
    }
}
