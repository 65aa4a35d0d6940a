package dev.kiln.runtime.tune;

import dev.kiln.target.store.DiskStore;
import java.io.IOException;
import java.io.InputStream;

/** Tells builds of a running class apart without translating it. */
final class ClassFiles {
    private static final ClassValue<String> BY_NEST_HOST = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> host) {
            long sum = 0;
            for (Class<?> member : host.getNestMembers()) {
                sum += hash(member);
            }
            return Long.toHexString(sum);
        }
    };

    private ClassFiles() {}

    /** Returns a text that changes with any edit of the class's top-level class, or of one nested in that. */
    static String fingerprint(Class<?> type) {
        return BY_NEST_HOST.get(type.getNestHost());
    }

    /** A class with no file counts for nothing, and the winner's code is still compared. */
    private static long hash(Class<?> type) {
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return in == null ? 0 : DiskStore.hash(in.readAllBytes());
        } catch (IOException unreadable) {
            return 0;
        }
    }
}
