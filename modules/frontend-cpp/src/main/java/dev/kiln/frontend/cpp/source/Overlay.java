package dev.kiln.frontend.cpp.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.tool.ScratchFolder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/** Files that only clang sees. The decoded source thus lies beside its headers, with nothing written there. */
public final class Overlay {
    /** A folder that exists only in the overlay. */
    public static final Path ROOT = Path.of("/kiln-headers").toAbsolutePath();

    private static final String FILE = "overlay.json";

    private final ScratchFolder folder;
    private final Map<Path, Path> contents = new LinkedHashMap<>();
    private final Map<Path, Path> folders = new LinkedHashMap<>();
    private int written;

    public Overlay(ScratchFolder folder) {
        this.folder = folder;
    }

    public void put(Path file, byte[] bytes) {
        contents.put(file.normalize(), folder.write("file" + written++, bytes));
    }

    /** Gives a file that was put a second name. */
    public void link(Path name, Path file) {
        contents.put(name, Objects.requireNonNull(contents.get(file)));
    }

    /** Shows a folder of the machine under another name. */
    public void mount(Path name, Path real) {
        folders.put(name, real);
    }

    public boolean has(Path file) {
        return contents.containsKey(file.normalize());
    }

    /** Writes the description that {@code -ivfsoverlay} reads, and returns its name. */
    public String write() {
        var json = new StringJoiner(",\n", "{\"version\": 0, \"use-external-names\": false, \"roots\": [\n", "]}");
        addEntries(json, "file", contents);
        addEntries(json, "directory-remap", folders);
        folder.write(FILE, json.toString().getBytes(UTF_8));
        return FILE;
    }

    private static void addEntries(StringJoiner json, String type, Map<Path, Path> entries) {
        for (Map.Entry<Path, Path> entry : entries.entrySet()) {
            json.add("{\"type\": " + quote(type) + ", \"name\": "
                    + quote(entry.getKey().toString()) + ", \"external-contents\": "
                    + quote(entry.getValue().toString()) + "}");
        }
    }

    /** Returns a string literal for C++, and for the YAML parser that reads the overlay. */
    static String quote(String text) {
        String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"");
        return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
    }
}
