package dev.kiln.frontend.cpp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.tool.ScratchFolder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/** Files that only clang sees. The decoded source thus lies beside its headers, with nothing written there. */
final class Overlay {
    private static final String FILE = "overlay.json";

    private final ScratchFolder folder;
    private final Map<Path, Path> contents = new LinkedHashMap<>();
    private int written;

    Overlay(ScratchFolder folder) {
        this.folder = folder;
    }

    void put(Path file, byte[] bytes) {
        contents.put(file.normalize(), folder.write("file" + written++, bytes));
    }

    /** Gives a file that was put a second name. */
    void link(Path name, Path file) {
        contents.put(name, Objects.requireNonNull(contents.get(file)));
    }

    boolean has(Path file) {
        return contents.containsKey(file.normalize());
    }

    /** Writes the description that {@code -ivfsoverlay} reads, and returns its name. */
    String write() {
        var json = new StringJoiner(",\n", "{\"version\": 0, \"use-external-names\": false, \"roots\": [\n", "]}");
        for (Map.Entry<Path, Path> file : contents.entrySet()) {
            json.add("{\"type\": \"file\", \"name\": " + quote(file.getKey().toString()) + ", \"external-contents\": "
                    + quote(file.getValue().toString()) + "}");
        }
        folder.write(FILE, json.toString().getBytes(UTF_8));
        return FILE;
    }

    /** Returns a string literal for C++, and for the YAML parser that reads the overlay. */
    static String quote(String text) {
        String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"");
        return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
    }
}
