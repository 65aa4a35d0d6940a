package dev.kiln.runtime.lifetime;

import dev.kiln.runtime.DeviceLostException;
import java.util.List;
import org.slf4j.LoggerFactory;

/** What happens to failures that come while many things are waited for or released. */
public final class Failures {
    private Failures() {}

    /** Empties a list of unchecked failures, and throws the first with the rest suppressed. */
    public static void throwFirst(List<Throwable> failures) {
        if (failures.isEmpty()) {
            return;
        }
        Throwable first = failures.removeFirst();
        failures.forEach(first::addSuppressed);
        failures.clear();
        if (first instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) first;
    }

    /** Nobody can act on a failure to free something, and on a lost device every attempt fails. */
    public static void logFailedRelease(RuntimeException e) {
        if (!(e instanceof DeviceLostException)) {
            LoggerFactory.getLogger(Failures.class).warn("Could not release a device's resource", e);
        }
    }
}
