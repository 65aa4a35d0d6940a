package dev.kiln.cli;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Parameter;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.Platform;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that {@code compile} and {@code run} share. */
final class CompileFlags {
    private static final List<String> ASSEMBLERS = List.of("auto", "ptxas", "nvjitlink", "driver");
    private static final List<String> JAVA = List.of("java", "class", "jar");
    private static final List<String> ROUTES = List.of("auto", "builtin", "toolkit", "nvcc");

    @Option(
            names = {"-t", "--target"},
            paramLabel = "TARGET",
            description = "NAME[:CHIP][,KEY=VALUE|,FLAG]..., a bare chip such as sm_90 or gfx942, or MLIR's"
                    + " #nvvm.target<...>. Repeat it for several. It overrides the file's own targets.")
    List<String> targets = new ArrayList<>();

    @Option(
            names = {"-f", "--format"},
            paramLabel = "FORMAT",
            description = "offload (llvm), assembly (isa, ptx), binary (cubin, hsaco) or fatbin, the default.")
    @Nullable
    String format;

    @Option(names = "-O", paramLabel = "N", description = "Optimisation level, 0 to 3 (default 3). O= beats it.")
    String optLevel = "3";

    @Option(
            names = {"-l", "--link"},
            paramLabel = "LIB",
            description = "Link what is called from a .ll or .bc file.")
    List<Path> libraries = new ArrayList<>();

    @Option(names = "--toolkit", paramLabel = "DIR", description = "Look for CUDA, ROCm or LLVM tools here first.")
    @Nullable
    Path toolkit;

    @Option(names = "--assembler", paramLabel = "NAME", description = "auto (default), ptxas, nvjitlink or driver.")
    String assembler = CompileOptions.AUTO;

    @Option(
            names = "--opts",
            paramLabel = "STRING",
            description = "Arguments for the assembler or linker. The targets must be one vendor's.")
    List<String> toolOptions = new ArrayList<>();

    @Option(names = "--kernel", paramLabel = "NAME", description = "The one kernel to use. For Java: [CLASS#]METHOD.")
    @Nullable
    String kernel;

    @Option(
            names = "--class-path",
            paramLabel = "PATH",
            description = "Jars and folders that a Java kernel calls into.")
    List<String> classPath = new ArrayList<>();

    @Option(
            names = "--const",
            paramLabel = "NAME=VALUE",
            description = "Fix a parameter of a Java kernel, or a record's field, such as n=64 or model.width=8.")
    List<String> constants = new ArrayList<>();

    @Option(names = "-I", paramLabel = "DIR", description = "Search this folder for C++ headers.")
    List<Path> includes = new ArrayList<>();

    @Option(names = "-D", paramLabel = "NAME[=VALUE]", description = "Define a C++ macro.")
    List<String> defines = new ArrayList<>();

    @Option(
            names = "--std",
            paramLabel = "STANDARD",
            description = "The C++ standard, c++11 to c++23 (default: whichever of 17 and 20 compiles).")
    @Nullable
    String standard;

    @Option(
            names = "--route",
            paramLabel = "ROUTE",
            description = "How to compile C++: auto (default), builtin, toolkit or nvcc.")
    @Nullable
    String route;

    @Option(
            names = "--signature",
            paramLabel = "SIG",
            description = "What the parameters mean, such as 'i64, memref<?xf32>'.")
    @Nullable
    String signature;

    @Option(names = "--no-bare-pointers", description = "Keep the whole descriptor of a static memref.")
    boolean noBarePointers;

    @Option(names = "--no-checks", description = "Leave out a Java kernel's checks and assertions.")
    boolean noChecks;

    @Option(names = "--line-info", description = "Say in the code which source line each instruction came from.")
    boolean lineInfo;

    @Option(
            names = "--dump",
            paramLabel = "STAGE",
            description = "Print input, linked, optimized or isa on stderr. It bypasses the cache.")
    List<String> dumps = new ArrayList<>();

    @Option(names = "--no-cache", description = "Neither read nor write the cache.")
    boolean noCache;

    @Option(names = "--isolate", description = "Compile in a child process, under a time and memory limit.")
    boolean isolate;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "Limit each target's time. Implies --isolate.")
    @Nullable
    String timeout;

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "N",
            description = "Compile N files at a time (default: the cores).")
    @Nullable
    String jobs;

    @Mixin
    PluginFlags plugins = new PluginFlags();

    List<TargetAttribute> targets() {
        List<TargetAttribute> parsed = new ArrayList<>();
        for (String target : targets) {
            parsed.add(TargetAttribute.parse(target));
        }
        return parsed;
    }

    int jobs() {
        return jobs == null ? Runtime.getRuntime().availableProcessors() : Words.number(jobs, "-j", 1, 4096);
    }

    /** Checks every flag, and returns the options that need no file to be read. */
    CompileOptions options() {
        CompileOptions options = CompileOptions.defaults()
                .withOptLevel(Words.number(optLevel, "-O", 0, 3))
                // A plug-in may bring an assembler of its own.
                .withAssembler(plugins.jars.isEmpty() ? Words.oneOf(assembler, "assembler", ASSEMBLERS) : assembler)
                .withToolOptions(Words.split(String.join(" ", toolOptions), "--opts"))
                .withBarePointers(!noBarePointers)
                .withChecks(!noChecks)
                .withCache(!noCache)
                .withIsolate(isolate);
        options = lineInfo ? options.withLineInfo(true) : options;
        options = format == null ? options : options.withFormat(Format.parse(format));
        options = toolkit == null ? options : options.withToolkit(toolkit);
        options = timeout == null ? options : options.withTimeout(Words.seconds(timeout, "--timeout"));
        stages();
        jobs();
        Words.oneOf(route == null ? "auto" : route, "route", ROUTES);
        try {
            Parameter.parseList(signature == null ? "" : signature);
        } catch (IllegalArgumentException e) {
            throw new UsageException("--signature: " + e.getMessage());
        }
        return options;
    }

    CompileOptions withLibraries(CompileOptions options) {
        List<KernelModule> modules = new ArrayList<>();
        for (Path library : libraries) {
            modules.add(KernelModule.read(library));
        }
        return options.withLibraries(modules);
    }

    CompileOptions withDumps(CompileOptions options, Path file, Terminal terminal) {
        CompileOptions dumping = options;
        for (Stage wanted : stages()) {
            dumping = dumping.withStageListener(
                    wanted,
                    (stage, target, text) ->
                            terminal.note("=== " + stage + ": " + file + " for " + target + " ===\n" + text));
        }
        return dumping;
    }

    KernelModule module(Path file) {
        KernelModule module = KernelModule.read(file);
        module = kernel == null ? module : module.withKernel(kernel);
        module = signature == null ? module : module.withSignature(signature);
        module = standard == null ? module : module.withStandard(standard);
        module = route == null ? module : module.withRoute(route);
        if (!constants.isEmpty() && !JAVA.contains(module.language())) {
            throw new UsageException("--const fixes a parameter of a Java kernel, and " + file + " is not Java");
        }
        module = module.withOption("constant", constants);
        for (Path folder : includes) {
            module = module.withIncludeFolder(folder);
        }
        for (String definition : defines) {
            module = module.withDefine(definition);
        }
        for (Path entry : classPathEntries()) {
            module = module.withClassPathEntry(entry);
        }
        return module;
    }

    /** Returns the files that the flags name for reading. */
    List<Path> inputs() {
        List<Path> inputs = new ArrayList<>(libraries);
        inputs.addAll(plugins.jars);
        inputs.addAll(classPathEntries());
        for (TargetAttribute target : targets()) {
            for (String file : target.values(TargetAttribute.LINK)) {
                inputs.add(Path.of(file));
            }
        }
        return inputs;
    }

    private List<Path> classPathEntries() {
        return Platform.pathList(String.join(File.pathSeparator, classPath));
    }

    private List<Stage> stages() {
        List<Stage> stages = new ArrayList<>();
        for (String dump : dumps) {
            List<String> names = Stream.of(Stage.values()).map(Stage::toString).toList();
            stages.add(Stage.valueOf(Words.oneOf(dump, "stage", names).toUpperCase(Locale.ROOT)));
        }
        return stages;
    }
}
