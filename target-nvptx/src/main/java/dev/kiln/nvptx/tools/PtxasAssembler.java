package dev.kiln.nvptx.tools;

import dev.kiln.object.nvidia.Architecture;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.Format;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Assembler;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the {@code ptxas} program, which gives the cubin that nvcc would. */
public final class PtxasAssembler implements Assembler {
    private static final String INPUT = "kernel.ptx";
    private static final String OUTPUT = "kernel.cubin";

    /** For {@link java.util.ServiceLoader}. */
    public PtxasAssembler() {}

    @Override
    public String id() {
        return "ptxas";
    }

    @Override
    public String targetId() {
        return Architecture.TARGET;
    }

    @Override
    public Finding locate(CompileOptions options) {
        return ToolkitFile.PTXAS.locate(options, "cubins need nvJitLink or the driver");
    }

    @Override
    public String fingerprint(CompileOptions options) {
        return ToolkitFile.PTXAS.fingerprint(options);
    }

    @Override
    public Serialized assemble(byte[] assembly, TargetAttribute attribute, CompileOptions options) {
        Path ptxas = ToolkitFile.PTXAS.require(options, "the assembler ptxas was asked for");
        // Names relative to the scratch folder keep its random name out of the cubin and the log.
        List<String> arguments = new ArrayList<>(List.of("-arch", attribute.chip(), INPUT, "-o", OUTPUT));
        arguments.addAll(PtxasArguments.of(attribute, options));
        try (ScratchFolder folder = ScratchFolder.create()) {
            folder.write(INPUT, assembly);
            String log = ToolRun.run(ptxas, arguments, folder, options);
            if (!Files.exists(folder.path().resolve(OUTPUT))) {
                throw new CompileException(ptxas + " wrote no cubin. Check its arguments: "
                        + String.join(" ", arguments) + (log.isEmpty() ? "" : "\n" + log));
            }
            return Serialized.of(Format.BINARY, folder.read(OUTPUT)).withWarnings(ToolLog.warnings(log, assembly));
        }
    }
}
