package dev.kiln.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Real compiler output that tests in several modules share, such as {@code mlir22-gelu.ll}. */
public final class Inputs {
    private Inputs() {}

    public static byte[] bytes(String name) {
        try (InputStream in = Inputs.class.getResourceAsStream("inputs/" + name)) {
            if (in == null) {
                throw new IllegalArgumentException("no test input is named " + name);
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String text(String name) {
        return new String(bytes(name), UTF_8);
    }

    /** Writes the input into {@code folder} under its own name. */
    public static Path copy(String name, Path folder) {
        try {
            return Files.write(folder.resolve(name), bytes(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
