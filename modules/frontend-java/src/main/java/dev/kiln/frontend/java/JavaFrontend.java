package dev.kiln.frontend.java;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.classpath.KilnJars;
import dev.kiln.frontend.java.lines.SourceFolders;
import dev.kiln.frontend.java.targetcode.Selection;
import dev.kiln.frontend.java.targetcode.TileChoice;
import dev.kiln.frontend.java.translate.Program;
import dev.kiln.gpu.Gpu;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.Finding;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.internal.ObjectKeys;
import dev.kiln.target.source.TargetSnapshots;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.Target;
import dev.kiln.target.spi.Translation;
import dev.kiln.target.tool.Fingerprints;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Translates Java kernels to portable IR.
 *
 * <p>The snapshot of bytecode is its IR, which holds exactly the methods and constants that the kernels reach. With
 * tiles, each target has its own. Source is its own snapshot, so that a cache hit runs no javac.
 */
public final class JavaFrontend implements Frontend, TargetSnapshots {
    /** Creates the front end, as a service loader does. */
    public JavaFrontend() {}

    @Override
    public String id() {
        return "java";
    }

    @Override
    public Set<String> languages() {
        return Set.of("class", "jar", "java");
    }

    @Override
    public Set<String> selfContainedLanguages() {
        return Set.of("class", "jar");
    }

    @Override
    public boolean selectsKernel() {
        return true;
    }

    @Override
    public KernelModule snapshot(KernelModule module, CompileOptions options) {
        boolean plainSource =
                module.language().equals("java") && module.classLoader().isEmpty();
        if (plainSource || Snapshot.is(module)) {
            return module;
        }
        return Snapshot.of(module, toIr(module, options, new LinkedHashSet<>(), null));
    }

    @Override
    public KernelModule finish(
            KernelModule snapshot, Target target, TargetAttribute attribute, CompileOptions options) {
        return Snapshot.isUnfinished(snapshot)
                ? Snapshot.of(snapshot, toIr(snapshot, target, attribute, options, new LinkedHashSet<>()))
                : snapshot;
    }

    @Override
    public Optional<KernelModule> sample(KernelModule like) {
        String source =
                "public class Sample { public static void k(int[] p) { p[dev.kiln.gpu.Gpu.globalIdX()] = 1; } }";
        return Snapshot.is(like) ? Optional.empty() : Optional.of(KernelModule.of("java", "Sample.java", source));
    }

    @Override
    public String fingerprint(CompileOptions options) {
        // Source is keyed before it is compiled, so the key must cover the libraries that it may reach.
        return Fingerprints.ofCode(getClass()) + " " + Fingerprints.ofCode(Gpu.class) + KilnJars.nestedFingerprint()
                + " " + System.getProperty("java.runtime.version");
    }

    @Override
    public Translation translate(
            KernelModule module, Target target, TargetAttribute attribute, CompileOptions options) {
        Set<Path> files = new LinkedHashSet<>();
        Program.Result result =
                Snapshot.is(module) ? Snapshot.read(module) : toIr(module, target, attribute, options, files);
        Program.LargeShared large = result.large();
        String text = large != null && large.bytes() <= target.maxSharedVariableBytes() ? large.ir() : result.ir();
        var ir = KernelModule.of("ll", module.name(), text).withOption(ModuleKeys.PRINTED, List.of("true"));
        TargetAttribute needed = result.chip().isEmpty() ? attribute : attribute.withChip(result.chip());
        Translation translation = result.variants().isEmpty()
                ? Translation.of(ir)
                : new Selection(ir, target, needed, options).translate(result.variants());
        translation = result.chip().isEmpty() ? translation : translation.withProperty(ObjectKeys.CHIP, result.chip());
        List<Diagnostic> warnings = new ArrayList<>(result.warnings());
        warnings.addAll(translation.warnings());
        translation = translation.withWarnings(warnings).withDependencies(List.copyOf(files));
        return result.mayChange() ? translation.withProperty(ObjectKeys.SOURCE_MAY_CHANGE, "true") : translation;
    }

    @Override
    public List<Finding> diagnose(CompileOptions options) {
        return List.of(
                hasJavac()
                        ? Finding.found("javac", System.getProperty("java.home"))
                        : Finding.missing("javac", "only .java files need it", "run Kiln on a full JDK"));
    }

    private static boolean hasJavac() {
        return ModuleLayer.boot().findModule("jdk.compiler").isPresent();
    }

    private static Program.Result toIr(
            KernelModule module, Target target, TargetAttribute attribute, CompileOptions options, Set<Path> files) {
        boolean oneDevice = !module.option(ModuleKeys.ONE_DEVICE).isEmpty();
        return Objects.requireNonNull(toIr(module, options, files, new TileChoice(target, attribute, oneDevice)));
    }

    private static Program.@Nullable Result toIr(
            KernelModule module, CompileOptions options, Set<Path> filesRead, @Nullable TileChoice tiles) {
        try (var classes = new Classes(module, filesRead)) {
            List<String> own = addClasses(module, classes, filesRead, false);
            return Program.translate(
                    classes,
                    new KernelFinder(module, classes, own).find(),
                    options.checks(),
                    options.lineInfo() ? new SourceFolders(module) : null,
                    tiles);
        }
    }

    /** Takes in a module's bytecode, or that of its source, and returns the classes that may hold kernels. */
    static List<String> addClasses(KernelModule module, Classes classes, Set<Path> filesRead, boolean forDebugger) {
        if (!module.language().equals("java")) {
            return classes.addBytecode();
        }
        if (!hasJavac()) {
            throw new CompileException("cannot compile " + module.name() + ": this Java runtime has no javac."
                    + " Run Kiln on a full JDK, or pass the .class file or a jar");
        }
        return SourceCompiler.compile(module, classes, filesRead, forDebugger);
    }
}
