package dev.kiln.compiler.isolate;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.file.Path;

/**
 * How a parent and its child talk. Messages are files in a private folder, so nothing that native code prints can damage
 * them. The pipes carry only signals: a byte on stdin for "a request is there", and the folder's name on stdout, once
 * each for "started", "warmed up" and "finished".
 */
record Mailbox(Path folder) {
    Path request() {
        return folder.resolve("request");
    }

    Path reply() {
        return folder.resolve("reply");
    }

    /** Returns the folder for {@link NestedMain}. */
    Path classes() {
        return folder.resolve("classes");
    }

    /** Returns the signal. Its first byte occurs in it only once, and it is short enough to be written whole. */
    byte[] signal() {
        return ("\0" + folder.getFileName()).getBytes(US_ASCII);
    }
}
