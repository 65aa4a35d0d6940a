package dev.kiln.target.spi;

import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a {@link Frontend} made. Immutable. */
public final class Translation {
    private final KernelModule module;

    // Written only between copy() and the return of a with method.
    private List<Path> dependencies = List.of();
    private List<Diagnostic> warnings = List.of();
    private Map<String, String> properties = Map.of();
    private List<KernelSignature> kernels = List.of();
    private @Nullable Function<CompileException, Translation> fallback;

    private Translation(KernelModule module) {
        this.module = module;
    }

    /** Holds a module in one of the target's {@link Target#languages()}. */
    public static Translation of(KernelModule module) {
        return new Translation(module);
    }

    /** Returns the translated module. */
    public KernelModule module() {
        return module;
    }

    /** Returns the files that a cache must check again. */
    public List<Path> dependencies() {
        return dependencies;
    }

    /** Sets the files that were read, and those whose absence mattered, such as a header earlier on the path. */
    public Translation withDependencies(List<Path> files) {
        var copy = copy();
        copy.dependencies = List.copyOf(files);
        return copy;
    }

    /** Returns the warnings. */
    public List<Diagnostic> warnings() {
        return warnings;
    }

    /** Sets the warnings. */
    public Translation withWarnings(List<Diagnostic> warnings) {
        var copy = copy();
        copy.warnings = List.copyOf(warnings);
        return copy;
    }

    /** Returns the properties that the object gets, beside the target's. */
    public Map<String, String> properties() {
        return properties;
    }

    /** Adds or replaces a property of the object. */
    public Translation withProperty(String key, String value) {
        var merged = new HashMap<>(properties);
        merged.put(key, value);
        var copy = copy();
        copy.properties = Map.copyOf(merged);
        return copy;
    }

    /** Returns the front end's kernel table, or nothing if the target's stands. */
    public List<KernelSignature> kernels() {
        return kernels;
    }

    /**
     * Gives the kernels' names and parameters, for a module whose language cannot hold them, such as assembly. They
     * replace the target's table, and keep the properties that the target found for each symbol.
     */
    public Translation withKernels(List<KernelSignature> kernels) {
        var copy = copy();
        copy.kernels = List.copyOf(kernels);
        return copy;
    }

    /** Returns what to call if the target refuses the module. */
    public Optional<Function<CompileException, Translation>> fallback() {
        return Optional.ofNullable(fallback);
    }

    /**
     * Sets what to call, on the same thread, if the target refuses the module. It takes the refusal, and returns the
     * source translated in another way or throws the error to report.
     */
    public Translation withFallback(Function<CompileException, Translation> fallback) {
        var copy = copy();
        copy.fallback = Objects.requireNonNull(fallback);
        return copy;
    }

    private Translation copy() {
        var copy = new Translation(module);
        copy.dependencies = dependencies;
        copy.warnings = warnings;
        copy.properties = properties;
        copy.kernels = kernels;
        copy.fallback = fallback;
        return copy;
    }
}
