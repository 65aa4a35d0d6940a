package dev.kiln.runtime.code;

import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.internal.Providers;
import dev.kiln.target.spi.ObjectReader;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Loads the runtime's services, each kind when it is first needed. One that is broken is noted and left out. */
public final class Plugins {
    final Languages languages;

    private final @Nullable ClassLoader loader;
    private final List<String> failures = new CopyOnWriteArrayList<>();
    private @Nullable List<KernelResolver> resolvers;

    public Plugins(@Nullable ClassLoader loader, @Nullable List<KernelResolver> resolvers) {
        this.loader = loader;
        languages = new Languages(loader);
        this.resolvers = resolvers == null ? null : byPriority(resolvers);
    }

    /** Returns the plug-ins of the same class loader, with these resolvers in place of its own. */
    public Plugins withResolvers(List<KernelResolver> others) {
        var copy = new Plugins(loader, others);
        copy.failures.addAll(failures);
        return copy;
    }

    public List<Driver> drivers() {
        return load(ServiceLoader.load(Driver.class, loader));
    }

    public synchronized List<KernelResolver> resolvers() {
        if (resolvers == null) {
            List<KernelResolver> found = new ArrayList<>();
            for (KernelResolver resolver : load(ServiceLoader.load(KernelResolver.class, loader))) {
                found.add(loader == null ? resolver : resolver.withPlugins(loader));
            }
            resolvers = byPriority(found);
        }
        return resolvers;
    }

    List<ObjectReader> readers() {
        return load(ServiceLoader.load(ObjectReader.class, loader));
    }

    public List<String> failures() {
        return failures;
    }

    /** Returns text for the end of a message about something missing, which a broken plug-in may explain. */
    public String failureNote() {
        return failures.isEmpty() ? "" : ". These plug-ins failed to load: " + String.join("; ", failures);
    }

    public void fail(String failure) {
        if (!failures.contains(failure)) {
            failures.add(failure);
            LoggerFactory.getLogger(Plugins.class).warn("A plug-in is left out: {}", failure);
        }
    }

    private <T> List<T> load(ServiceLoader<T> services) {
        List<String> broken = new ArrayList<>();
        List<T> found = Providers.load(services, broken);
        for (String failure : broken) {
            fail(failure);
        }
        return found;
    }

    private static List<KernelResolver> byPriority(List<KernelResolver> resolvers) {
        List<KernelResolver> sorted = new ArrayList<>();
        for (KernelResolver resolver : resolvers) {
            int at = 0;
            while (at < sorted.size() && sorted.get(at).priority() >= resolver.priority()) {
                at++;
            }
            sorted.add(at, resolver);
        }
        return sorted;
    }
}
