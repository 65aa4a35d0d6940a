package dev.kiln.e2e.headers;

import dev.kiln.e2e.cli.Cli;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Gives C++ source to the command line, with Kiln's own headers. */
record Sources(Path folder) {
    Path write(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Run compile(String name, String text, String target) {
        return Cli.run("compile", write(name, text), "-t", target, "--route", "builtin", "-f", "isa", "-o", "-");
    }

    /** Runs the only kernel on the host, and returns the first buffer's numbers with one space between them. */
    String run(String name, String text, Object... arguments) {
        return Cli.succeeds(launch(name, text, arguments)).strip().replaceAll("\\s+", " ");
    }

    Run launch(String name, String text, Object... arguments) {
        List<Object> command = new ArrayList<>(List.of("run", write(name, text), "--device", "host", "--print", 0));
        command.addAll(List.of(arguments));
        return Cli.run(command.toArray());
    }
}
