package dev.kiln.compiler.plugin;

import dev.kiln.target.KilnException;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.ObjectReader;
import dev.kiln.target.spi.Target;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The plug-ins that one class loader sees. Nothing can be added or removed. Front ends and readers are loaded when first
 * asked for, since compiling LLVM IR needs neither.
 */
public final class Registry {
    private final ClassLoader loader;
    private final Services<Target> targetServices;
    private final Map<String, Target> targets = new TreeMap<>();
    private @Nullable Services<Frontend> frontends;
    private @Nullable Services<ObjectReader> readers;

    /** Finds the targets, and fails if two have one id. */
    public Registry(ClassLoader loader) {
        this.loader = loader;
        targetServices = Services.load(Target.class, loader);
        for (Target target : targetServices.providers()) {
            putUnique(targets, "target", target.id(), target);
        }
    }

    public ClassLoader loader() {
        return loader;
    }

    /** Returns the targets, sorted by id. */
    public List<Target> targets() {
        return List.copyOf(targets.values());
    }

    /** Finds a target by its id or, failing that, its MLIR dialect. */
    public @Nullable Target target(String name) {
        Target found = targets.get(name);
        for (Target target : targets.values()) {
            if (found == null
                    && !name.isEmpty()
                    && name.equals(target.mlirDialect().orElse(""))) {
                found = target;
            }
        }
        return found;
    }

    public List<Frontend> frontends() {
        return frontendServices().providers();
    }

    public @Nullable Frontend frontend(String language) {
        Frontend found = null;
        for (Frontend frontend : frontends()) {
            if (frontend.languages().contains(language)) {
                if (found != null) {
                    throw clash("read ." + language + " files", found, frontend);
                }
                found = frontend;
            }
        }
        return found;
    }

    /** Returns every reader that claims a language: vendors share extensions such as {@code fatbin}. */
    public List<ObjectReader> readers(String language) {
        List<ObjectReader> claiming = new ArrayList<>();
        for (ObjectReader reader : readerServices().providers()) {
            if (reader.languages().contains(language)) {
                claiming.add(reader);
            }
        }
        return claiming;
    }

    /** Returns the languages that a front end or a target compiles, sorted. */
    public Set<String> sourceLanguages() {
        Set<String> languages = new TreeSet<>();
        targets.values().forEach(target -> languages.addAll(target.languages()));
        frontends().forEach(frontend -> languages.addAll(frontend.languages()));
        return languages;
    }

    /** Returns every language that some plug-in takes, sorted. */
    public Set<String> languages() {
        Set<String> languages = sourceLanguages();
        readerServices().providers().forEach(reader -> languages.addAll(reader.languages()));
        return languages;
    }

    /** Returns why each plug-in that failed to load did so. */
    public List<String> failures() {
        List<String> failures = new ArrayList<>(targetServices.failures());
        failures.addAll(frontendServices().failures());
        failures.addAll(readerServices().failures());
        return failures;
    }

    /** Returns the end of a message about something that no plug-in offers: it may be one that failed. */
    public String failureNote() {
        List<String> failures = failures();
        return failures.isEmpty() ? "" : ". These plug-ins failed to load: " + String.join("; ", failures);
    }

    private synchronized Services<Frontend> frontendServices() {
        if (frontends == null) {
            Services<Frontend> loaded = Services.load(Frontend.class, loader);
            Map<String, Frontend> byId = new HashMap<>();
            for (Frontend frontend : loaded.providers()) {
                putUnique(byId, "front end", frontend.id(), frontend);
            }
            frontends = loaded;
        }
        return frontends;
    }

    private synchronized Services<ObjectReader> readerServices() {
        if (readers == null) {
            readers = Services.load(ObjectReader.class, loader);
        }
        return readers;
    }

    private static <S> void putUnique(Map<String, S> byId, String kind, String id, S provider) {
        S other = byId.putIfAbsent(id, provider);
        if (other != null) {
            throw clash("provide the " + kind + " '" + id + "'", other, provider);
        }
    }

    private static KilnException clash(String claim, Object first, Object second) {
        return new KilnException(
                "two plug-ins " + claim + ": " + origin(first) + " and " + origin(second) + ". Remove one of them");
    }

    private static String origin(Object provider) {
        CodeSource source = provider.getClass().getProtectionDomain().getCodeSource();
        return provider.getClass().getName() + (source == null ? "" : " (" + source.getLocation() + ")");
    }
}
