package dev.kiln.compiler;

import dev.kiln.compiler.cache.ObjectCache;
import dev.kiln.compiler.isolate.Isolation;
import dev.kiln.compiler.job.Job;
import dev.kiln.compiler.plugin.Destination;
import dev.kiln.compiler.plugin.PluginFaults;
import dev.kiln.compiler.plugin.Registry;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.internal.IrTextLimit;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.internal.TileTarget;
import dev.kiln.target.source.TargetSnapshots;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.StepTimer;
import dev.kiln.target.spi.Target;
import dev.kiln.target.tool.ToolkitSearch;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The way of a module: targets, snapshot, cache, front end, target. Several compilers may share one engine. */
final class Engine {
    final Registry registry;
    final DiskCache diskCache;
    final Isolation isolation;
    private final ObjectCache cache;

    Engine(ClassLoader loader, DiskCache diskCache) {
        this.registry = new Registry(loader);
        this.diskCache = diskCache;
        this.isolation = new Isolation(registry);
        this.cache = new ObjectCache(diskCache.store(), isolation);
    }

    /** A file's folder is left out, so that where a project is built does not show in its binaries. */
    static String binaryName(KernelModule module) {
        String name = module.name();
        return module.option(ModuleKeys.FOLDER).isEmpty()
                ? name
                : name.substring(name.lastIndexOf(File.separatorChar) + 1);
    }

    GpuBinary compile(KernelModule module, List<TargetAttribute> targets, CompileOptions given, Workers workers) {
        CompileOptions options = given;
        for (TargetAttribute target : targets) {
            options = target.flag(TargetAttribute.SANITIZE) ? options.withLineInfo(true) : options;
        }
        List<Destination> destinations = Destination.resolve(registry, targets, options);
        requireToolkit(options);
        if (!destinations.isEmpty() && allTake(destinations, module)) {
            return build(module, null, module, destinations, options, workers);
        }
        if (FinishedCode.is(registry, module)) {
            return finish(module, destinations, options, workers);
        }
        Frontend frontend = registry.frontend(module.language());
        if (frontend == null) {
            throw unreadable(module, destinations);
        }
        KernelModule snapshot;
        try {
            if (destinations.isEmpty()) {
                destinations = attached(module, frontend.attachedTargets(module), options);
            }
            StepTimer timer = StepTimer.start(destinations.getFirst().attribute(), options);
            snapshot = Objects.requireNonNull(frontend.snapshot(module, options));
            timer.finished("snapshot");
        } catch (RuntimeException | Error e) {
            throw PluginFaults.blame(frontend, module, e);
        }
        return build(module, frontend, snapshot, destinations, options, workers);
    }

    GpuBinary compileForDevice(KernelModule module, TargetAttribute target, CompileOptions options, Workers workers) {
        requireToolkit(options);
        Target installed = registry.target(target.name());
        boolean assemble = installed != null
                && installed.languages().contains(module.language())
                && (options.isFormatExplicit()
                        || !options.assembler().equals(CompileOptions.AUTO)
                        || !options.toolOptions().isEmpty());
        Optional<GpuBinary> finished = assemble ? Optional.empty() : read(module);
        if (finished.isPresent()) {
            return finished.get();
        }
        boolean bare = !options.isFormatExplicit()
                && installed != null
                && installed.formats().contains(Format.BINARY);
        boolean narrows = installed instanceof TileTarget tiles
                && registry.frontend(module.language()) instanceof TargetSnapshots
                && !tiles.forOneDevice(target).equals(target);
        return compile(
                narrows ? module.withOption(ModuleKeys.ONE_DEVICE, List.of("true")) : module,
                List.of(target),
                bare ? options.withFormat(Format.BINARY) : options,
                workers);
    }

    Optional<GpuBinary> read(KernelModule module) {
        return FinishedCode.is(registry, module)
                ? Optional.of(FinishedCode.describe(FinishedCode.read(registry, module), module))
                : Optional.empty();
    }

    private GpuBinary build(
            KernelModule module,
            @Nullable Frontend frontend,
            KernelModule snapshot,
            List<Destination> destinations,
            CompileOptions options,
            Workers workers) {
        // Before the cache, which would hash it, and a child, which would be sent it.
        requireWithinLimit(module);
        options.libraries().forEach(Engine::requireWithinLimit);
        List<Job> jobs = new ArrayList<>();
        for (Destination destination : destinations) {
            boolean direct = takes(destination, module);
            jobs.add(new Job(
                    direct ? module : forTarget(frontend, snapshot, destination, options),
                    direct ? null : frontend,
                    destination.target(),
                    destination.attribute(),
                    destination.adapt(options)));
        }
        if (jobs.size() == 1) {
            return GpuBinary.of(binaryName(module), List.of(run(jobs.getFirst())));
        }
        List<Callable<GpuObject>> work = new ArrayList<>();
        for (Job job : jobs) {
            work.add(() -> run(job));
        }
        return GpuBinary.of(binaryName(module), workers.runAll(work));
    }

    private static KernelModule forTarget(
            @Nullable Frontend frontend, KernelModule snapshot, Destination destination, CompileOptions options) {
        if (!(frontend instanceof TargetSnapshots lazy)) {
            return snapshot;
        }
        try {
            return lazy.finish(snapshot, destination.target(), destination.attribute(), options);
        } catch (RuntimeException | Error e) {
            throw PluginFaults.blame(frontend, snapshot, e);
        }
    }

    private static void requireWithinLimit(KernelModule module) {
        if (module.language().equals("ll")) {
            IrTextLimit.check(module.name(), module.bytes());
        }
    }

    private GpuObject run(Job job) {
        boolean cached = job.options().cache() && job.options().stageListeners().isEmpty();
        return cached ? cache.get(job) : isolation.apply(job).object();
    }

    private GpuBinary finish(
            KernelModule module, List<Destination> destinations, CompileOptions options, Workers workers) {
        GpuBinary binary = FinishedCode.read(registry, module);
        if (destinations.isEmpty()) {
            TargetAttribute own = binary.objects().getFirst().target();
            Target target = registry.target(own.name());
            if (binary.objects().size() == 1
                    && target != null
                    && target.languages().contains(module.language())) {
                return build(module, null, module, attached(module, List.of(own), options), options, workers);
            }
            binary.objects().forEach(object -> FinishedCode.requireFormat(object, module, options));
            return FinishedCode.describe(binary, module);
        }
        List<GpuObject> objects = new ArrayList<>();
        for (Destination destination : destinations) {
            objects.add(FinishedCode.select(binary, module, destination, options));
        }
        return FinishedCode.describe(GpuBinary.of(binary.name(), objects).withProperties(binary.properties()), module);
    }

    /** A fault in a target that the source names is the source's, and not the caller's. */
    private List<Destination> attached(KernelModule module, List<TargetAttribute> targets, CompileOptions options) {
        if (targets.isEmpty()) {
            throw noTarget(module);
        }
        try {
            return Destination.resolve(registry, targets, options);
        } catch (InvalidTargetException e) {
            throw new CompileException(module + " names a target that cannot be used: " + e.getMessage(), e);
        }
    }

    private KilnException unreadable(KernelModule module, List<Destination> destinations) {
        Set<String> languages = new TreeSet<>(registry.languages());
        languages.add(FinishedCode.KILN);
        if (!languages.contains(module.language())) {
            return new CompileException("cannot compile " + module + ": no plug-in reads ." + module.language()
                    + " files. The extensions are: ." + String.join(", .", languages) + registry.failureNote());
        }
        for (Destination destination : destinations) {
            if (!takes(destination, module)) {
                return new CompileException("cannot compile " + module + ": target '"
                        + destination.target().id() + "' takes only "
                        + new TreeSet<>(destination.target().languages()) + ", and no front end reads ."
                        + module.language() + " files");
            }
        }
        return noTarget(module);
    }

    private InvalidTargetException noTarget(KernelModule module) {
        return new InvalidTargetException("no target is given for " + module + ", and it names none. Give one (-t) of: "
                + String.join(", ", registry.targets().stream().map(Target::id).toList()));
    }

    /** It is checked here because a cache hit, or a target that needs no tool, would never notice. */
    static void requireToolkit(CompileOptions options) {
        if (options.toolkit().isPresent()) {
            ToolkitSearch.of(List.of(), List.of(), List.of()).roots(options);
        }
    }

    private static boolean allTake(List<Destination> destinations, KernelModule module) {
        for (Destination destination : destinations) {
            if (!takes(destination, module)) {
                return false;
            }
        }
        return true;
    }

    private static boolean takes(Destination destination, KernelModule module) {
        return destination.target().languages().contains(module.language());
    }
}
