package dev.kiln.target.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads the text that Kiln's own jars hold. */
public final class Resources {
    private Resources() {}

    /** Reads and closes a resource. The caller opens it, since a module's resources are open to that module alone. */
    public static String text(@Nullable InputStream resource, String name) {
        try (resource) {
            if (resource == null) {
                throw new IOException("it is not in the jar");
            }
            // A checkout on Windows may have changed the line ends.
            return new String(resource.readAllBytes(), UTF_8).replace("\r", "");
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "cannot read Kiln's " + name + ": " + e.getMessage() + ". Install Kiln again", e);
        }
    }
}
