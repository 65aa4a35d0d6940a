package dev.kiln.target.spi;

import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import java.nio.file.Path;
import java.util.List;

/** What a {@link Frontend} made. Immutable. */
public final class Translation {
    private final KernelModule module;
    private final List<Path> dependencies;
    private final List<Diagnostic> warnings;

    private Translation(KernelModule module, List<Path> dependencies, List<Diagnostic> warnings) {
        this.module = module;
        this.dependencies = List.copyOf(dependencies);
        this.warnings = List.copyOf(warnings);
    }

    /** Holds a module in one of the target's {@link Target#languages()}. */
    public static Translation of(KernelModule module) {
        return new Translation(module, List.of(), List.of());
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
        return new Translation(module, files, warnings);
    }

    /** Returns the warnings. */
    public List<Diagnostic> warnings() {
        return warnings;
    }

    /** Sets the warnings. */
    public Translation withWarnings(List<Diagnostic> warnings) {
        return new Translation(module, dependencies, warnings);
    }
}
