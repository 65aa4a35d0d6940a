package dev.kiln.nvptx.tools;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.nvptx.tools.ToolkitFile.Located;
import dev.kiln.object.nvidia.Architecture;
import dev.kiln.object.nvidia.Ptx;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolRun;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/**
 * Packs a cubin with its PTX, through the nvFatbin library or the {@code fatbinary} program. Nothing is compressed:
 * that is quicker, and an older driver cannot unpack what a newer toolkit compresses.
 */
final class FatbinPacker {
    private static final String PROPERTY = "packer";

    private final Located tool;

    private FatbinPacker(Located tool) {
        this.tool = tool;
    }

    /** Returns the packer of the first toolkit that has one. This loads a library. */
    static Optional<FatbinPacker> find(CompileOptions options) {
        for (Located candidate : ToolkitFile.inFirstToolkit(options, ToolkitFile.NVFATBIN, ToolkitFile.FATBINARY)) {
            if (candidate.part() == ToolkitFile.FATBINARY || NativeLibrary.canLoad(candidate.file())) {
                return Optional.of(new FatbinPacker(candidate));
            }
        }
        return Optional.empty();
    }

    static String fingerprint(CompileOptions options) {
        var text = new StringBuilder();
        for (Located candidate : ToolkitFile.inFirstToolkit(options, ToolkitFile.NVFATBIN, ToolkitFile.FATBINARY)) {
            text.append(Fingerprints.ofFile(candidate.file())).append(' ');
        }
        return text.toString();
    }

    Serialized pack(Serialized cubin, Architecture chip, Ptx ptx, CompileOptions options) {
        return tool.part() == ToolkitFile.FATBINARY
                ? runProgram(cubin, chip, ptx, options).withProperty(PROPERTY, "fatbinary")
                : cubin.withCode(Format.FATBIN, callLibrary(cubin.bytes(), chip, ptx))
                        .withProperty(PROPERTY, "nvfatbin");
    }

    private Serialized runProgram(Serialized cubin, Architecture chip, Ptx ptx, CompileOptions options) {
        try (ScratchFolder folder = ScratchFolder.create()) {
            folder.write("kernel.cubin", cubin.bytes());
            folder.write("kernel.ptx", ptx.bytes());
            // Names are relative, since a comma in a path would end it.
            List<String> arguments = List.of(
                    "-64",
                    "--compress=false",
                    "--image3=kind=elf,sm=" + chip.shortName() + ",file=kernel.cubin",
                    "--image3=kind=ptx,sm=" + ptx.architecture().shortName() + ",file=kernel.ptx",
                    "--create=kernel.fatbin");
            String log = ToolRun.run(tool.file(), arguments, folder, options);
            return cubin.withCode(Format.FATBIN, folder.read("kernel.fatbin")).withWarnings(ToolLog.warnings(log));
        }
    }

    private byte[] callLibrary(byte[] cubin, Architecture chip, Ptx ptx) {
        NativeLibrary library = NativeLibrary.load(tool.file());
        List<String> flags = List.of("-64", "-compress=false");
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment slot = arena.allocate(JAVA_LONG);
            int status =
                    library.call("nvFatbinCreate", slot.address(), NativeLibrary.strings(flags, arena), flags.size());
            require(status == 0, "nvFatbinCreate gave status " + status);
            long fatbin = slot.get(JAVA_LONG, 0);
            try {
                add(library, "nvFatbinAddCubin", fatbin, cubin, chip, arena);
                add(library, "nvFatbinAddPTX", fatbin, ptx.bytes(), ptx.architecture(), arena);
                byte[] bytes = library.fetch("nvFatbinSize", "nvFatbinGet", fatbin);
                require(bytes.length > 0, "nvFatbinGet gave no bytes");
                return bytes;
            } finally {
                library.call("nvFatbinDestroy", slot.address());
            }
        }
    }

    private void add(NativeLibrary library, String function, long fatbin, byte[] code, Architecture chip, Arena arena) {
        long architecture = arena.allocateFrom(chip.shortName()).address();
        long name = arena.allocateFrom("kernel").address();
        int status = library.call(function, fatbin, NativeLibrary.copy(code, arena), code.length, architecture, name);
        require(status == 0, function + " gave status " + status + " for " + chip);
    }

    private void require(boolean succeeded, String problem) {
        if (!succeeded) {
            throw new CompileException(tool.file() + " cannot pack the fatbin: " + problem
                    + ". It may be older than the assembler; name one toolkit with --toolkit, or ask for a cubin");
        }
    }
}
