package dev.kiln.cli;

import dev.kiln.compiler.Compiler;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.SafeFiles;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Compile kernels for one or more targets. No GPU is needed.",
        customSynopsis = "kiln compile FILE... -t TARGET... [OPTION]... -o OUT",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  kiln compile kernel.ll -t sm_90 -f ptx -o -",
            "  kiln compile kernel.cu -t nvptx:sm_90,ftz -t gfx942 -t host -o kernel.kiln",
            "  kiln compile Saxpy.java --kernel saxpy -t gfx1100 -f hsaco -o saxpy.hsaco",
            "  kiln compile kernels/*.mlir -t sm_90 -j 8 -o build"
        })
final class CompileCommand implements Action {
    private static final String KILN = ".kiln";

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Source (.ll .bc .mlir .cu .hip .java .class .jar) or finished code"
                    + " (.ptx .cubin .fatbin .hsaco .kiln).")
    List<Path> files = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT",
            required = true,
            description = "X.kiln holds every target. Any other name, or - for stdout, gets one target's raw bytes."
                    + " With several files it is a folder, and each gives NAME.kiln.")
    String output = "";

    @Mixin
    CompileFlags flags = new CompileFlags();

    @Override
    public int run(Terminal terminal) {
        List<TargetAttribute> targets = flags.targets();
        CompileOptions checked = flags.options();
        boolean toFolder = files.size() > 1 || output.endsWith("/");
        Map<Path, Path> outputs = toFolder ? outputsInFolder() : Map.of(singleOutput(targets), files.getFirst());
        if (!output.equals("-")) {
            var inputs = new InputFiles(files, flags.inputs());
            for (Path file : outputs.keySet()) {
                inputs.protectFrom(file);
            }
        }
        try (var installed = flags.plugins.install()) {
            Compiler compiler = installed.compiler();
            compiler.check(targets, checked);
            CompileOptions options = flags.withLibraries(checked);
            if (!toFolder) {
                write(compile(compiler, files.getFirst(), options, terminal), terminal);
                return 0;
            }
            createFolder();
            return new Batch(terminal, outputs).run(flags.jobs(), file -> compile(compiler, file, options, terminal));
        }
    }

    private GpuBinary compile(Compiler compiler, Path file, CompileOptions options, Terminal terminal) {
        GpuBinary binary =
                compiler.compile(flags.module(file), flags.targets(), flags.withDumps(options, file, terminal));
        terminal.warnings(binary);
        return binary;
    }

    private void write(GpuBinary binary, Terminal terminal) {
        if (isKilnFile()) {
            binary.write(Path.of(output));
        } else if (binary.objects().size() > 1) {
            throw new KilnException(files.getFirst() + " gives " + binary.objects() + ", and" + holdsOne());
        } else if (output.equals("-")) {
            terminal.write(binary.objects().getFirst().bytes());
        } else {
            SafeFiles.write(Path.of(output), binary.objects().getFirst().bytes());
        }
    }

    private Path singleOutput(List<TargetAttribute> targets) {
        if (output.isEmpty()) {
            throw new UsageException("-o needs a file name, or - for stdout");
        }
        if (targets.size() > 1 && !isKilnFile()) {
            throw new UsageException(targets.size() + " targets are given, and" + holdsOne());
        }
        return Path.of(output);
    }

    private String holdsOne() {
        return " '-o " + output + "' takes the raw bytes of one. Give one -t, or name an output that ends in .kiln";
    }

    private boolean isKilnFile() {
        return output.toLowerCase(Locale.ROOT).endsWith(KILN);
    }

    /** Maps each output to its input. */
    private Map<Path, Path> outputsInFolder() {
        if (output.equals("-") || output.isEmpty()) {
            throw new UsageException("with several files, -o names a folder and cannot be '" + output + "'");
        }
        if (isKilnFile() && !Files.isDirectory(Path.of(output))) {
            throw new UsageException("with several files, -o names a folder, and " + output + " looks like a file. The"
                    + " files are " + files + "; if one is meant as a target, give it its own -t");
        }
        Map<Path, Path> outputs = new LinkedHashMap<>();
        for (Path file : files) {
            String name = String.valueOf(file.getFileName());
            int dot = name.lastIndexOf('.');
            Path target = Path.of(output, (dot < 0 ? name : name.substring(0, dot)) + KILN);
            Path other = outputs.put(target, file);
            if (other != null) {
                throw new UsageException(other + " and " + file + " have one name, and would both give " + target
                        + ". Rename one, or compile them separately");
            }
        }
        return outputs;
    }

    private void createFolder() {
        try {
            Files.createDirectories(Path.of(output));
        } catch (FileAlreadyExistsException e) {
            throw new KilnException("with several files, -o names a folder, and " + output + " is a file", e);
        } catch (IOException e) {
            throw new KilnException("cannot create the folder " + output + ": " + SafeFiles.reason(e), e);
        }
    }
}
