package dev.kiln.compiler;

import dev.kiln.compiler.plugin.Destination;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Target;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a {@link KernelModule} for one or more of the installed targets. It needs no GPU.
 *
 * <p>A compiler is safe for many threads at once, and cheap to create. Its threads and child processes end when they have
 * been idle, so closing it is optional; {@link #close()} ends them at once.
 */
public final class Compiler implements AutoCloseable {
    private static @Nullable Engine sharedEngine;

    private final Engine engine;
    private final Workers workers = new Workers();

    private Compiler(Engine engine) {
        this.engine = engine;
    }

    /**
     * Returns a compiler with the plug-ins that Kiln's own class loader sees, and the default disk cache. All such
     * compilers share one memory cache and one pool of child processes, and closing one leaves the others usable.
     *
     * @throws KilnException if two targets have one id
     */
    public static Compiler create() {
        return new Compiler(sharedEngine());
    }

    /**
     * Returns a compiler with the plug-ins that a class loader sees, and the default disk cache.
     *
     * @throws KilnException if two targets have one id
     */
    public static Compiler create(ClassLoader plugins) {
        return create(plugins, DiskCache.defaults());
    }

    /**
     * Returns a compiler with the plug-ins that a class loader sees, and a disk cache of the caller's choice.
     *
     * @throws KilnException if two targets have one id
     */
    public static Compiler create(ClassLoader plugins, DiskCache cache) {
        return new Compiler(new Engine(Objects.requireNonNull(plugins), cache));
    }

    private static synchronized Engine sharedEngine() {
        if (sharedEngine == null) {
            sharedEngine = new Engine(Compiler.class.getClassLoader(), DiskCache.defaults());
        }
        return sharedEngine;
    }

    /**
     * Compiles for several targets in parallel, and returns one object for each, in their order. With an empty list the
     * targets are those that the module names. Finished code is passed through, unless its target can take it further,
     * as NVPTX does with PTX. Warnings are on each {@link GpuObject}. An interrupt kills the compile's tools and child
     * processes, and stays set.
     *
     * @throws InvalidTargetException if a target, chip, key or format is unknown, or there is no target
     * @throws CompileException if the module is at fault, a tool is missing or fails, or the thread is interrupted
     * @throws InvalidBinaryException if finished code is damaged
     * @throws IllegalStateException if this compiler is closed
     */
    public GpuBinary compile(KernelModule module, List<TargetAttribute> targets, CompileOptions options) {
        workers.requireOpen();
        return engine.compile(module, List.copyOf(targets), options, workers);
    }

    /** Compiles for one target, as {@link #compile(KernelModule, List, CompileOptions)} does. */
    public GpuBinary compile(KernelModule module, TargetAttribute target, CompileOptions options) {
        return compile(module, List.of(target), options);
    }

    /** Compiles for one target with the default options. */
    public GpuBinary compile(KernelModule module, TargetAttribute target) {
        return compile(module, target, CompileOptions.defaults());
    }

    /**
     * Returns code for a device of this target to load now. Unless the options name a format, source becomes machine code
     * with no container. Finished code is left to the device, unless the options say how to assemble it.
     */
    public GpuBinary compileForDevice(KernelModule module, TargetAttribute target, CompileOptions options) {
        workers.requireOpen();
        return engine.compileForDevice(module, target, options, workers);
    }

    /**
     * Compiles on one of this compiler's threads, of which there are as many as cores. The future fails with what
     * {@link #compile(KernelModule, List, CompileOptions)} would throw. Cancelling or completing it stops the compile as
     * an interrupt does.
     *
     * @throws IllegalStateException if this compiler is closed
     */
    public CompletableFuture<GpuBinary> compileAsync(
            KernelModule module, List<TargetAttribute> targets, CompileOptions options) {
        List<TargetAttribute> copy = List.copyOf(targets);
        return workers.submit(() -> engine.compile(module, copy, options, workers));
    }

    /**
     * Reads finished code, such as PTX, a cubin or a {@code .kiln} file, as it is. The module's kernel and signature, if
     * it has them, are applied to the kernel tables. Returns nothing for source.
     *
     * @throws InvalidBinaryException if the code is damaged
     */
    public Optional<GpuBinary> read(KernelModule module) {
        return engine.read(module);
    }

    /** Returns the installed targets, sorted by id. Each lists its chips, options and formats. */
    public List<Target> targets() {
        return engine.registry.targets();
    }

    /** Returns the file extensions that the installed front ends and targets compile, sorted. */
    public Set<String> sourceLanguages() {
        return engine.registry.sourceLanguages();
    }

    /**
     * Returns an attribute as objects carry it: with its target's id and its chip filled in.
     *
     * @throws InvalidTargetException if the target, the chip or a key is unknown
     */
    public TargetAttribute resolve(TargetAttribute target) {
        return Destination.resolve(engine.registry, target).attribute();
    }

    /**
     * Checks targets and options as a compile would, before there is a module.
     *
     * @throws InvalidTargetException if a target is unknown, or does not go with the options
     */
    public void check(List<TargetAttribute> targets, CompileOptions options) {
        Destination.resolve(engine.registry, targets, options);
    }

    /** Starts loading a target's code generator in the background. A target that is not installed is ignored. */
    public void warmUp(String targetId) {
        Target target = engine.registry.target(targetId);
        if (target != null) {
            target.warmUp();
        }
    }

    /** Returns the disk cache. */
    public DiskCache diskCache() {
        return engine.diskCache;
    }

    /**
     * Returns the plug-ins that failed to load, and the tools and libraries that the others found or lack.
     *
     * @throws CompileException if the options name a toolkit that does not exist
     */
    public List<Finding> diagnose(CompileOptions options) {
        Engine.requireToolkit(options);
        return Diagnosis.of(engine.registry, options);
    }

    /** Waits for asynchronous compiles that are not cancelled, then ends this compiler's threads and the idle child processes. */
    @Override
    public void close() {
        workers.close();
        engine.isolation.trim();
    }
}
