package dev.kiln.target.internal;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Loads services so that one broken plug-in does not hide the others. */
public final class Providers {
    /** A loader does not promise to move past an error. */
    private static final int MAX_FAILURES = 100;

    private Providers() {}

    /** Returns the providers that load, and adds to {@code failures} why each of the others does not. */
    public static <S> List<S> load(ServiceLoader<S> services, List<String> failures) {
        List<S> loaded = new ArrayList<>();
        Iterator<S> providers = services.iterator();
        for (int failed = 0; failed < MAX_FAILURES; failed++) {
            try {
                while (providers.hasNext()) {
                    loaded.add(providers.next());
                }
                break;
            } catch (ServiceConfigurationError | LinkageError e) {
                failures.add(e.getCause() == null ? e.toString() : e.getMessage() + ": " + e.getCause());
            }
        }
        return loaded;
    }
}
