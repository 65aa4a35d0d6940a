package dev.kiln.maven;

import dev.kiln.compiler.Compiler;
import dev.kiln.compiler.DiskCache;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/** Compiles the project's kernels into resources under META-INF/kiln. */
@Mojo(
        name = "compile",
        defaultPhase = LifecyclePhase.PROCESS_CLASSES,
        requiresDependencyResolution = ResolutionScope.COMPILE,
        threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
public final class CompileMojo extends AbstractMojo {
    /** What to compile for, such as sm_90 and gfx942. */
    @Parameter(required = true)
    List<String> targets;

    /** Java kernels, as CLASS#METHOD, beyond those that the project names by method reference or lambda. */
    @Parameter
    List<String> methods = List.of();

    /**
     * Static methods that take a Device, as CLASS#METHOD. They run on the host device, and each kernel is then compiled for
     * the objects and constants that they gave it.
     */
    @Parameter
    List<String> warmUps = List.of();

    /** The folder of kernel files. */
    @Parameter(defaultValue = "${project.basedir}/src/main/kernels")
    File sourceDirectory;

    /** The format. By default NVIDIA code is a fatbin, or PTX with a warning if no assembler is installed. */
    @Parameter
    @Nullable
    String format;

    /** The assembler for NVIDIA code. By default ptxas if it is installed, so that cubins match nvcc's. */
    @Parameter(property = "kiln.assembler")
    @Nullable
    String assembler;

    /** A CUDA, ROCm or LLVM installation to search first. */
    @Parameter(property = "kiln.toolkit")
    @Nullable
    File toolkit;

    /** Whether Java kernels check indices, divisors and assertions. */
    @Parameter(defaultValue = "true")
    boolean checks = true;

    /** Whether the code says which line of the source each instruction came from, for a profiler. */
    @Parameter(property = "kiln.lineInfo", defaultValue = "false")
    boolean lineInfo;

    /** Whether to do nothing. */
    @Parameter(property = "kiln.skip", defaultValue = "false")
    boolean skip;

    @Parameter(defaultValue = "${project.build.outputDirectory}", readonly = true)
    File outputDirectory;

    @Parameter(defaultValue = "${project.build.directory}/kiln", readonly = true)
    File workDirectory;

    @Parameter(defaultValue = "${project.compileClasspathElements}", readonly = true)
    List<String> classPath;

    /** For Maven. */
    public CompileMojo() {}

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (skip) {
            return;
        }
        if (targets.isEmpty()) {
            throw new MojoFailureException("<targets> is empty. List at least one, such as <target>sm_90</target>");
        }
        Path output = outputDirectory.toPath();
        Path work = workDirectory.toPath();
        try (Compiler compiler = Compiler.create(getClass().getClassLoader(), DiskCache.in(work.resolve("cache")))) {
            List<TargetAttribute> attributes =
                    targets.stream().map(TargetAttribute::parse).toList();
            CompileOptions options = options(compiler);
            compiler.check(attributes, options);
            var resources = new Resources(output, work.resolve("resources.txt"));
            var build = new KernelBuild(compiler, attributes, options, resources, getLog());
            build.files(sourceDirectory.toPath());
            build.methods(
                    KernelMethods.find(output, methods), WarmUpRunner.run(warmUps, classPath, compiler), classPath);
            resources.removeStale();
            build.finish();
        } catch (KilnException e) {
            throw new MojoFailureException(e.getMessage(), e);
        } catch (IOException e) {
            throw new MojoExecutionException("cannot compile the kernels: " + e, e);
        }
    }

    private CompileOptions options(Compiler compiler) {
        CompileOptions options = CompileOptions.defaults().withChecks(checks).withLineInfo(lineInfo);
        if (format != null) {
            options = options.withFormat(Format.parse(format));
        }
        if (toolkit != null) {
            options = options.withToolkit(toolkit.toPath());
        }
        if (assembler != null) {
            return options.withAssembler(assembler);
        }
        CompileOptions search = options;
        boolean hasPtxas = compiler.targets().stream()
                .filter(target -> target.id().equals("nvptx"))
                .flatMap(target -> target.diagnose(search).stream())
                .anyMatch(finding -> finding.isFound() && finding.subject().equals("ptxas"));
        return hasPtxas ? options.withAssembler("ptxas") : options;
    }
}
