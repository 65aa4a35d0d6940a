package dev.kiln.target;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a compile should produce, and with which tools. Immutable: each {@code with} method returns a copy. */
public final class CompileOptions {
    /** The {@link #assembler()} that lets the target choose. */
    public static final String AUTO = "auto";

    private static final CompileOptions DEFAULTS = new CompileOptions();

    // Written only between copy() and the return of a with method.
    private @Nullable Format format;
    private int optLevel = 3;
    private @Nullable Path toolkit;
    private List<KernelModule> libraries = List.of();
    private String assembler = AUTO;
    private List<String> toolOptions = List.of();
    private Map<Stage, StageListener> stageListeners = Map.of();
    private @Nullable TimeListener timeListener;
    private boolean barePointers = true;
    private boolean checks = true;
    private boolean cache = true;
    private boolean isolate;
    private @Nullable Duration timeout;
    private long memoryLimit = 4L << 30;

    private CompileOptions() {}

    /** Returns the options for a fatbin at level 3, with bare pointers, checks and the cache on. */
    public static CompileOptions defaults() {
        return DEFAULTS;
    }

    /** Returns the format, {@link Format#FATBIN} unless one was set. */
    public Format format() {
        return format == null ? Format.FATBIN : format;
    }

    /** Returns whether the format was asked for by name. If not, a target that lacks a tool may give a lesser one. */
    public boolean isFormatExplicit() {
        return format != null;
    }

    /** Asks for a format by name. */
    public CompileOptions withFormat(Format format) {
        var copy = copy();
        copy.format = Objects.requireNonNull(format);
        return copy;
    }

    /** Returns the optimisation level for targets that give none. */
    public int optLevel() {
        return optLevel;
    }

    /** Sets the optimisation level, 0 to 3. A target's {@code O=} beats it. */
    public CompileOptions withOptLevel(int level) {
        if (level < 0 || level > 3) {
            throw new IllegalArgumentException("the optimisation level must be 0, 1, 2 or 3, not " + level);
        }
        var copy = copy();
        copy.optLevel = level;
        return copy;
    }

    /** Returns the folder that is searched for tools and libraries before any other. */
    public Optional<Path> toolkit() {
        return Optional.ofNullable(toolkit);
    }

    /** Names a CUDA, ROCm or LLVM installation. A compile fails if it does not exist. */
    public CompileOptions withToolkit(Path folder) {
        var copy = copy();
        copy.toolkit = folder.toAbsolutePath();
        return copy;
    }

    /** Returns the LLVM IR libraries to link. */
    public List<KernelModule> libraries() {
        return libraries;
    }

    /** Sets libraries of LLVM IR, text or bitcode. Only what is called is linked; each may use later ones. */
    public CompileOptions withLibraries(List<KernelModule> libraries) {
        var copy = copy();
        copy.libraries = List.copyOf(libraries);
        return copy;
    }

    /** Returns the assembler's id, or {@link #AUTO}. */
    public String assembler() {
        return assembler;
    }

    /** Forces an assembler, such as {@code ptxas}, with no fallback. Targets that need none ignore it. */
    public CompileOptions withAssembler(String id) {
        var copy = copy();
        copy.assembler = id.toLowerCase(Locale.ROOT);
        return copy;
    }

    /** Returns the extra arguments for the assembler or linker. */
    public List<String> toolOptions() {
        return toolOptions;
    }

    /** Sets extra arguments for the assembler or linker, one per element. No shell sees them. */
    public CompileOptions withToolOptions(List<String> arguments) {
        var copy = copy();
        copy.toolOptions = List.copyOf(arguments);
        return copy;
    }

    /** Returns the listener of each stage that has one. */
    public Map<Stage, StageListener> stageListeners() {
        return stageListeners;
    }

    /** Sets the listener for one stage. A compile with a stage listener bypasses the cache. */
    public CompileOptions withStageListener(Stage stage, StageListener listener) {
        var listeners = new HashMap<>(stageListeners);
        listeners.put(stage, listener);
        var copy = copy();
        copy.stageListeners = Map.copyOf(listeners);
        return copy;
    }

    /** Returns the listener for the time of each step. */
    public Optional<TimeListener> timeListener() {
        return Optional.ofNullable(timeListener);
    }

    /** Reports the time of each step that runs. The same times are JFR events named {@code dev.kiln.CompileStep}. */
    public CompileOptions withTimeListener(TimeListener listener) {
        var copy = copy();
        copy.timeListener = Objects.requireNonNull(listener);
        return copy;
    }

    /** Returns whether a memref of static shape and layout is passed as one pointer. */
    public boolean barePointers() {
        return barePointers;
    }

    /** With false, every memref keeps its descriptor. */
    public CompileOptions withBarePointers(boolean on) {
        var copy = copy();
        copy.barePointers = on;
        return copy;
    }

    /** Returns whether Java kernels check indices, divisors and assertions. */
    public boolean checks() {
        return checks;
    }

    /** With false, a bad index in a Java kernel is undefined behaviour, as it is in C. */
    public CompileOptions withChecks(boolean on) {
        var copy = copy();
        copy.checks = on;
        return copy;
    }

    /** Returns whether caches are read and written. */
    public boolean cache() {
        return cache;
    }

    /** With false, no cache is read or written. */
    public CompileOptions withCache(boolean on) {
        var copy = copy();
        copy.cache = on;
        return copy;
    }

    /** Returns whether the compile runs in a child process. A timeout implies it. */
    public boolean isolate() {
        return isolate || timeout != null;
    }

    /** Compiles in a pooled child process, so that a crash or a hang costs one exception. */
    public CompileOptions withIsolate(boolean on) {
        var copy = copy();
        copy.isolate = on;
        return copy;
    }

    /** Returns the time limit, if one was set. */
    public Optional<Duration> timeout() {
        return Optional.ofNullable(timeout);
    }

    /** Limits the time for each target, and so isolates the compile. */
    public CompileOptions withTimeout(Duration limit) {
        if (!limit.isPositive()) {
            throw new IllegalArgumentException("the timeout must be positive, not " + limit);
        }
        var copy = copy();
        copy.timeout = limit;
        return copy;
    }

    /** Returns the memory limit of an isolated compile in bytes, 4 GiB unless set. */
    public long memoryLimit() {
        return memoryLimit;
    }

    /** Limits the resident memory of the child process of an isolated compile. */
    public CompileOptions withMemoryLimit(long bytes) {
        if (bytes <= 0) {
            throw new IllegalArgumentException("the memory limit must be positive, not " + bytes);
        }
        var copy = copy();
        copy.memoryLimit = bytes;
        return copy;
    }

    private CompileOptions copy() {
        var copy = new CompileOptions();
        copy.format = format;
        copy.optLevel = optLevel;
        copy.toolkit = toolkit;
        copy.libraries = libraries;
        copy.assembler = assembler;
        copy.toolOptions = toolOptions;
        copy.stageListeners = stageListeners;
        copy.timeListener = timeListener;
        copy.barePointers = barePointers;
        copy.checks = checks;
        copy.cache = cache;
        copy.isolate = isolate;
        copy.timeout = timeout;
        copy.memoryLimit = memoryLimit;
        return copy;
    }

    private List<Object> parts() {
        return List.of(
                Optional.ofNullable(format),
                optLevel,
                toolkit(),
                libraries,
                assembler,
                toolOptions,
                stageListeners,
                timeListener(),
                barePointers,
                checks,
                cache,
                isolate,
                timeout(),
                memoryLimit);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof CompileOptions that && parts().equals(that.parts()));
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    @Override
    public String toString() {
        return "CompileOptions[format=" + format() + ", O=" + optLevel + ", assembler=" + assembler + "]";
    }
}
