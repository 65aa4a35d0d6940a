package dev.kiln.target;

import dev.kiln.target.codec.Option;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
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

    private static final CompileOptions DEFAULTS = new CompileOptions(new EnumMap<>(Option.class))
            .withOptLevel(3)
            .withLibraries(List.of())
            .withAssembler(AUTO)
            .withToolOptions(List.of())
            .with(Option.STAGE_LISTENERS, Map.of())
            .withBarePointers(true)
            .withChecks(true)
            .withLineInfo(Boolean.getBoolean("kiln.lineInfo") || "1".equals(System.getenv("KILN_LINE_INFO")))
            .withCache(true)
            .withIsolate(false)
            .withMemoryLimit(4L << 30);

    /** The only state. An option that has no default is absent until it is set. */
    private final Map<Option, Object> values;

    private CompileOptions(Map<Option, Object> values) {
        this.values = values;
    }

    /** Returns the options for a fatbin at level 3, with bare pointers, checks and the cache on. */
    public static CompileOptions defaults() {
        return DEFAULTS;
    }

    /** Returns the format, {@link Format#FATBIN} unless one was set. */
    public Format format() {
        return find(Option.FORMAT, Format.class).orElse(Format.FATBIN);
    }

    /** Returns whether the format was asked for by name. If not, a target that lacks a tool may give a lesser one. */
    public boolean isFormatExplicit() {
        return values.containsKey(Option.FORMAT);
    }

    /** Asks for a format by name. */
    public CompileOptions withFormat(Format format) {
        return with(Option.FORMAT, format);
    }

    /** Returns the optimisation level for targets that give none. */
    public int optLevel() {
        return get(Option.OPT_LEVEL);
    }

    /** Sets the optimisation level, 0 to 3. A target's {@code O=} beats it. */
    public CompileOptions withOptLevel(int level) {
        if (level < 0 || level > 3) {
            throw new IllegalArgumentException("the optimisation level must be 0, 1, 2 or 3, not " + level);
        }
        return with(Option.OPT_LEVEL, level);
    }

    /** Returns the folder that is searched for tools and libraries before any other. */
    public Optional<Path> toolkit() {
        return find(Option.TOOLKIT, Path.class);
    }

    /** Names a CUDA, ROCm or LLVM installation. A compile fails if it does not exist. */
    public CompileOptions withToolkit(Path folder) {
        return with(Option.TOOLKIT, folder.toAbsolutePath());
    }

    /** Returns the LLVM IR libraries to link. */
    public List<KernelModule> libraries() {
        return get(Option.LIBRARIES);
    }

    /** Sets libraries of LLVM IR, text or bitcode. Only what is called is linked; each may use later ones. */
    public CompileOptions withLibraries(List<KernelModule> libraries) {
        return with(Option.LIBRARIES, List.copyOf(libraries));
    }

    /** Returns the assembler's id, or {@link #AUTO}. */
    public String assembler() {
        return get(Option.ASSEMBLER);
    }

    /** Forces an assembler, such as {@code ptxas}, with no fallback. Targets that need none ignore it. */
    public CompileOptions withAssembler(String id) {
        return with(Option.ASSEMBLER, id.toLowerCase(Locale.ROOT));
    }

    /** Returns the extra arguments for the assembler or linker. */
    public List<String> toolOptions() {
        return get(Option.TOOL_OPTIONS);
    }

    /** Sets extra arguments for the assembler or linker, one per element. No shell sees them. */
    public CompileOptions withToolOptions(List<String> arguments) {
        return with(Option.TOOL_OPTIONS, List.copyOf(arguments));
    }

    /** Returns the listener of each stage that has one. */
    public Map<Stage, StageListener> stageListeners() {
        return get(Option.STAGE_LISTENERS);
    }

    /** Sets the listener for one stage. A compile with a stage listener bypasses the cache. */
    public CompileOptions withStageListener(Stage stage, StageListener listener) {
        var listeners = new HashMap<>(stageListeners());
        listeners.put(stage, listener);
        return with(Option.STAGE_LISTENERS, Map.copyOf(listeners));
    }

    /** Returns the listener for the time of each step. */
    public Optional<TimeListener> timeListener() {
        return find(Option.TIME_LISTENER, TimeListener.class);
    }

    /** Reports the time of each step that runs. The same times are JFR events named {@code dev.kiln.CompileStep}. */
    public CompileOptions withTimeListener(TimeListener listener) {
        return with(Option.TIME_LISTENER, listener);
    }

    /** Returns whether a memref of static shape and layout is passed as one pointer. */
    public boolean barePointers() {
        return get(Option.BARE_POINTERS);
    }

    /** With false, every memref keeps its descriptor. */
    public CompileOptions withBarePointers(boolean on) {
        return with(Option.BARE_POINTERS, on);
    }

    /** Returns whether Java kernels check indices, divisors and assertions. */
    public boolean checks() {
        return get(Option.CHECKS);
    }

    /** With false, a bad index in a Java kernel is undefined behaviour, as it is in C. */
    public CompileOptions withChecks(boolean on) {
        return with(Option.CHECKS, on);
    }

    /**
     * Returns whether the code says which line of the source each instruction came from. Unless it is set, that is so
     * if the system property {@code kiln.lineInfo} is {@code true} or the variable {@code KILN_LINE_INFO} is 1.
     */
    public boolean lineInfo() {
        return get(Option.LINE_INFO);
    }

    /** With true, profilers and disassemblers show the source's lines. The code is optimised as it is without. */
    public CompileOptions withLineInfo(boolean on) {
        return with(Option.LINE_INFO, on);
    }

    /** Returns whether caches are read and written. */
    public boolean cache() {
        return get(Option.CACHE);
    }

    /** With false, no cache is read or written. */
    public CompileOptions withCache(boolean on) {
        return with(Option.CACHE, on);
    }

    /** Returns whether the compile runs in a child process. A timeout implies it. */
    public boolean isolate() {
        return this.<Boolean>get(Option.ISOLATE) || values.containsKey(Option.TIMEOUT);
    }

    /** Compiles in a pooled child process, so that a crash or a hang costs one exception. */
    public CompileOptions withIsolate(boolean on) {
        return with(Option.ISOLATE, on);
    }

    /** Returns the time limit, if one was set. */
    public Optional<Duration> timeout() {
        return find(Option.TIMEOUT, Duration.class);
    }

    /** Limits the time for each target, and so isolates the compile. */
    public CompileOptions withTimeout(Duration limit) {
        if (!limit.isPositive()) {
            throw new IllegalArgumentException("the timeout must be positive, not " + limit);
        }
        return with(Option.TIMEOUT, limit);
    }

    /** Returns the memory limit of an isolated compile in bytes, 4 GiB unless set. */
    public long memoryLimit() {
        return get(Option.MEMORY_LIMIT);
    }

    /** Limits the resident memory of the child process of an isolated compile. */
    public CompileOptions withMemoryLimit(long bytes) {
        if (bytes <= 0) {
            throw new IllegalArgumentException("the memory limit must be positive, not " + bytes);
        }
        return with(Option.MEMORY_LIMIT, bytes);
    }

    private CompileOptions with(Option option, Object value) {
        Map<Option, Object> changed = new EnumMap<>(values);
        changed.put(option, Objects.requireNonNull(value));
        return new CompileOptions(changed);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Each with method stores its getter's type.
    private <T> T get(Option option) {
        return (T) Objects.requireNonNull(values.get(option));
    }

    private <T> Optional<T> find(Option option, Class<T> type) {
        return Optional.ofNullable(type.cast(values.get(option)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CompileOptions that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return "CompileOptions" + values;
    }
}
