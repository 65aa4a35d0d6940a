package dev.kiln.maven;

import dev.kiln.compiler.Compiler;
import dev.kiln.runtime.spi.PrebuiltKernels;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.logging.Log;

/** Compiles one project's kernels, and gathers every failure. The compiler's cache makes it incremental. */
final class KernelBuild {
    /** Like headers and other files that no plug-in compiles, these are left for the sources beside them to use. */
    private static final Set<String> BYTECODE = Set.of("class", "jar");

    private final Compiler compiler;
    private final List<TargetAttribute> targets;
    private final CompileOptions options;
    private final Resources resources;
    private final Log log;
    private final List<String> failures = new ArrayList<>();
    private int written;
    private int unchanged;

    KernelBuild(
            Compiler compiler, List<TargetAttribute> targets, CompileOptions options, Resources resources, Log log) {
        this.compiler = compiler;
        this.targets = targets;
        this.options = options;
        this.resources = resources;
        this.log = log;
    }

    void files(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return;
        }
        List<Path> files;
        try (Stream<Path> all = Files.walk(folder)) {
            files = all.filter(Files::isRegularFile).sorted().toList();
        }
        Set<String> languages = new HashSet<>(compiler.sourceLanguages());
        languages.removeAll(BYTECODE);
        Map<String, Path> sources = new HashMap<>();
        for (Path file : files) {
            String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
            int dot = name.lastIndexOf('.');
            if (dot > 0 && languages.contains(name.substring(dot + 1).toLowerCase(Locale.ROOT))) {
                String resource = "META-INF/kiln/" + name.substring(0, dot) + ".kiln";
                Path other = sources.put(resource, file);
                if (other != null) {
                    failures.add(other + " and " + file + " would both become " + resource + ". Rename one");
                } else {
                    // The path on the building machine does not belong in a jar.
                    compile(
                            KernelModule.read(file).withIncludeFolder(folder),
                            resource,
                            binary -> GpuBinary.of(name, binary.objects()),
                            failures::add);
                }
            }
        }
    }

    /** Compiles each copy that a warm-up asked for, and each other method as its declared types say. */
    void methods(KernelMethods methods, List<KernelModule> copies, List<String> classPath) throws IOException {
        Set<String> done = new HashSet<>();
        Set<String> warmedUp = new HashSet<>();
        for (KernelModule copy : copies) {
            warmedUp.add(copy.kernel().orElseThrow());
            if (done.add(PrebuiltKernels.resourceName(copy))) {
                method(copy, classPath, failures::add);
            }
        }
        try (var project = WarmUpRunner.loader(classPath)) {
            for (String method : methods.all) {
                var module = KernelModule.of("class", method.substring(0, method.indexOf('#')), new byte[0])
                        .withKernel(method);
                boolean warm = warmedUp.contains(method);
                Consumer<String> skip = why -> {
                    if (!warm) {
                        log.warn(method + " is left to be compiled at run time. To compile it now, prepare a launch of"
                                + " it in a <warmUp>. " + why);
                    }
                };
                if (OpenTypes.dependsOnLaunch(method, project)) {
                    skip.accept("Its code depends on the objects that it is given");
                } else if (done.add(PrebuiltKernels.resourceName(module))) {
                    method(module, classPath, warm || methods.mayNeedConstants.contains(method) ? skip : failures::add);
                }
            }
        }
    }

    private void method(KernelModule module, List<String> classPath, Consumer<String> onFailure) throws IOException {
        try (var loader = RecordingLoader.of(classPath)) {
            compile(
                    module.withClassLoader(loader),
                    PrebuiltKernels.resourceName(module),
                    binary -> PrebuiltKernels.stamp(binary, options, loader, loader.read()),
                    onFailure);
        }
    }

    void finish() throws MojoFailureException {
        if (!failures.isEmpty()) {
            throw new MojoFailureException("Kernel compilation failure\n" + String.join("\n", failures));
        }
        log.info("Kernels for " + targets + ": " + written + " written, " + unchanged + " up to date");
    }

    private void compile(
            KernelModule module, String resource, UnaryOperator<GpuBinary> finish, Consumer<String> onFailure)
            throws IOException {
        GpuBinary binary;
        try {
            binary = finish.apply(compiler.compile(module, targets, options));
        } catch (KilnException e) {
            onFailure.accept(String.valueOf(e.getMessage()));
            return;
        }
        binary.objects().stream()
                .flatMap(object -> object.warnings().stream())
                .distinct()
                .forEach(warning -> log.warn(warning.toString()));
        if (resources.put(resource, binary.toBytes())) {
            written++;
        } else {
            unchanged++;
        }
    }
}
