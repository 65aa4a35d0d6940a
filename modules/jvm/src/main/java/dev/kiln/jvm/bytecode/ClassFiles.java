package dev.kiln.jvm.bytecode;

import dev.kiln.jvm.data.World;
import dev.kiln.target.KilnException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** The class files of running classes. Each is read once, since a build may replace it. Safe for many threads. */
public final class ClassFiles {
    private static final ClassValue<Optional<byte[]>> KNOWN = new ClassValue<>() {
        @Override
        protected Optional<byte[]> computeValue(Class<?> type) {
            try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
                return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
            } catch (IOException e) {
                throw new KilnException("cannot read the class file of " + type.getName() + ": " + e.getMessage(), e);
            }
        }
    };

    private ClassFiles() {}

    /** Returns nothing for a class that is not the program's, or was made in memory. */
    public static Optional<byte[]> of(Class<?> type) {
        return World.isProgram(type) && !type.isHidden() && !type.isArray() ? KNOWN.get(type) : Optional.empty();
    }
}
