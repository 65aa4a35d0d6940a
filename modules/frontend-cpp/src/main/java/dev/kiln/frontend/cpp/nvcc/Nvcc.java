package dev.kiln.frontend.cpp.nvcc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.frontend.cpp.errors.NvccLog;
import dev.kiln.frontend.cpp.source.CudaToolkit;
import dev.kiln.frontend.cpp.source.Defines;
import dev.kiln.frontend.cpp.source.Dependencies;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.object.nvidia.Architecture;
import dev.kiln.object.nvidia.Ptx;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.Format;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.internal.SourcePath;
import dev.kiln.target.spi.StepTimer;
import dev.kiln.target.spi.Translation;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Translates a module to PTX. nvcc hands its arguments to a shell, so no text of the user's is among them: folders and
 * macros go in a file that the host's preprocessor reads.
 */
public final class Nvcc {
    private static final String SOURCE = "kiln-input.cu";
    private static final String PTX = "kiln-input.ptx";
    private static final String INCLUDED = "kiln-included.txt";
    private static final String HOST_ARGUMENTS = "kiln-arguments.txt";

    private final Request request;
    private final int standard;
    private final CudaToolkit toolkit;
    private final ScratchFolder folder;
    private final Defines defines;

    /** The result of one run. */
    private record Output(Ptx ptx, KernelTable table, List<Path> included, List<Diagnostic> warnings) {}

    private Nvcc(Request request, int standard, CudaToolkit toolkit, ScratchFolder folder) {
        this.request = request;
        this.standard = standard;
        this.toolkit = toolkit;
        this.folder = folder;
        defines = Defines.of(request.module().defines());
        folder.write(HOST_ARGUMENTS, hostArguments().getBytes(UTF_8));
    }

    /** Throws {@link CompileException} with errors at the user's lines. */
    public static Translation translate(Request request, int standard, CudaToolkit toolkit) {
        StepTimer timer = StepTimer.start(request.attribute(), request.options());
        try (var folder = ScratchFolder.create()) {
            return new Nvcc(request, standard, toolkit, folder).translate();
        } finally {
            timer.finished("nvcc");
        }
    }

    private Translation translate() {
        Output output = compile();
        KernelTable table = output.table();
        if (table.isEmpty()) {
            request.acceptNoKernel();
        }
        List<String> untyped = table.unmangledSymbols();
        if (!untyped.isEmpty()) {
            try {
                table = table.withTypesFrom(run(KernelTable.probes(untyped)).table());
            } catch (CompileException inANamespace) {
                // The kernels keep the sizes that PTX gives, and can be launched by those.
                if (inANamespace.diagnostics().getFirst().line() == 0) {
                    throw inANamespace;
                }
            }
        }
        List<KernelSignature> kernels = table.signatures(request.wantedInstance());
        List<Path> library = new ArrayList<>(List.of(toolkit.root(), Path.of("/usr/include"), Path.of("/usr/lib")));
        library.addAll(toolkit.otherIncludes());
        return Translation.of(request.module().withSource("ptx", output.ptx().bytes()))
                .withKernels(kernels)
                .withDependencies(
                        Dependencies.of(request, output.included(), library).files())
                .withWarnings(output.warnings());
    }

    private Output compile() {
        Optional<String> wanted = request.wantedInstance();
        try {
            return run(wanted.isPresent() ? KernelTable.probes(List.of(wanted.get())) : "");
        } catch (CompileException failure) {
            if (!Request.blamesKernelName(failure)) {
                throw failure;
            }
            // The name may lack the namespace of an instance that the file makes itself.
            return run("");
        }
    }

    private Output run(String afterText) {
        folder.write(SOURCE, (defines.text() + request.namedText() + afterText).getBytes(UTF_8));
        String name = request.module().name();
        List<Diagnostic> warnings;
        try (var run = ToolRun.start(toolkit.nvcc(request.options()), arguments(), folder)) {
            boolean failed = run.await(request.options()) != 0;
            String log = run.log().replace(SOURCE, name);
            List<Diagnostic> errors = NvccLog.read(log, name, true);
            if (failed) {
                throw errors.isEmpty() ? request.error("nvcc failed: " + log) : new CompileException(errors);
            }
            warnings = NvccLog.read(log, name, false);
        }
        Ptx ptx = Ptx.parse(
                request.options().lineInfo() ? withSourcePath(folder.read(PTX)) : folder.read(PTX),
                "nvcc's output for " + name);
        return new Output(ptx, KernelTable.of(ptx.kernels(), folder, request.options()), included(), warnings);
    }

    /** nvcc takes the source's name to be relative to the scratch folder, which is about to go. */
    private byte[] withSourcePath(byte[] ptx) {
        String name = Ptx.quote(request.module().name());
        String scratch = "\"[^\n]*" + Pattern.quote(folder.path().getFileName() + "/" + name.substring(1));
        String path = Ptx.quote(SourcePath.of(request.module()).toString());
        return new String(ptx, UTF_8)
                .replaceAll(scratch, Matcher.quoteReplacement(path))
                .getBytes(UTF_8);
    }

    private List<String> arguments() {
        List<String> arguments = new ArrayList<>();
        // Only an assembler notices an undefined function, and for this format the target runs none.
        arguments.add(request.options().format() == Format.ASSEMBLY ? "-cubin" : "-ptx");
        Collections.addAll(arguments, "-arch=" + request.attribute().chip(), "-std=c++" + standard);
        Collections.addAll(arguments, "--expt-relaxed-constexpr", "--extended-lambda", "-D__KILN__");
        if (request.attribute().flag(TargetAttribute.FAST)) {
            arguments.add("--use_fast_math");
        }
        arguments.add("--ftz=" + request.attribute().flag(Architecture.FTZ));
        if (request.options().lineInfo()) {
            arguments.add("-lineinfo");
        }
        // Its temporary files then go with the folder, even if it is killed.
        arguments.add("--keep");
        Collections.addAll(arguments, "-Xcompiler", "@" + HOST_ARGUMENTS, "-MD", "-MF", INCLUDED, SOURCE);
        return arguments;
    }

    private String hostArguments() {
        List<String> arguments = new ArrayList<>(defines.arguments());
        request.module().folder().ifPresent(beside -> Collections.addAll(arguments, "-iquote", beside.toString()));
        for (Path include : request.module().includeFolders()) {
            Collections.addAll(arguments, "-I", include.toString());
        }
        for (Path include : toolkit.otherIncludes()) {
            Collections.addAll(arguments, "-idirafter", include.toString());
        }
        var text = new StringBuilder();
        for (String argument : arguments) {
            text.append('"')
                    .append(argument.replace("\\", "\\\\").replace("\"", "\\\""))
                    .append("\"\n");
        }
        return text.toString();
    }

    /** nvcc writes a rule for make, with one file to a line. Only the headers have absolute names. */
    private List<Path> included() {
        List<Path> files = new ArrayList<>();
        for (String line :
                new String(folder.read(INCLUDED), UTF_8).lines().skip(1).toList()) {
            String name = (line.endsWith(" \\") ? line.substring(0, line.length() - 2) : line)
                    .strip()
                    .replace("\\ ", " ");
            if (!name.equals(request.module().name()) && name.startsWith("/")) {
                files.add(Path.of(name));
            }
        }
        return files;
    }
}
