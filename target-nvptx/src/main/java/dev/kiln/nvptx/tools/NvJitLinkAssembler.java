package dev.kiln.nvptx.tools;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.object.nvidia.Architecture;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.Format;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Assembler;
import dev.kiln.target.spi.Serialized;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Assembles in this process with the nvJitLink library, which saves starting a program. */
public final class NvJitLinkAssembler implements Assembler {
    private static final int INPUT_PTX = 2;
    private static final int UNRECOGNIZED_OPTION = 1;
    private static final int MAX_LOG_BYTES = 32 * 1024;
    static final String FORWARD = "-Xptxas=";
    /** Kiln has a cache of its own, which knows what to key on. */
    private static final String NO_CACHE = "-no-cache";

    /** For {@link java.util.ServiceLoader}. */
    public NvJitLinkAssembler() {}

    @Override
    public String id() {
        return "nvjitlink";
    }

    @Override
    public String targetId() {
        return Architecture.TARGET;
    }

    @Override
    public Finding locate(CompileOptions options) {
        Optional<Path> file = ToolkitFile.NVJITLINK.find(options);
        if (file.isPresent() && !NativeLibrary.canLoad(file.get())) {
            return Finding.missing(
                    ToolkitFile.NVJITLINK.toString(), file.get() + " does not load", ToolkitFile.NVJITLINK.install());
        }
        return ToolkitFile.NVJITLINK.locate(options, "cubins need ptxas, which is slower to start, or the driver");
    }

    @Override
    public String fingerprint(CompileOptions options) {
        return ToolkitFile.NVJITLINK.fingerprint(options);
    }

    @Override
    public Serialized assemble(byte[] assembly, TargetAttribute attribute, CompileOptions options) {
        Path file = ToolkitFile.NVJITLINK.require(options, "the assembler nvjitlink was asked for");
        List<String> arguments = arguments(attribute, options);
        return ToolThreads.call("nvJitLink", options, () -> link(file, assembly, arguments));
    }

    static Serialized link(Path file, byte[] assembly, List<String> arguments) {
        NativeLibrary library = NativeLibrary.load(file);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment slot = arena.allocate(JAVA_LONG);
            try {
                int status = create(library, slot, arguments, arena);
                long linker = slot.get(JAVA_LONG, 0);
                if (status == 0) {
                    long text = NativeLibrary.copy(assembly, arena);
                    long name = arena.allocateFrom("kernel.ptx").address();
                    status = library.call("nvJitLinkAddData", linker, INPUT_PTX, text, assembly.length + 1L, name);
                }
                if (status == 0) {
                    status = library.call("nvJitLinkComplete", linker);
                }
                if (status != 0) {
                    throw new CompileException("nvJitLink failed with status " + status + ":\n"
                            + log(library, "nvJitLinkGetErrorLog", linker) + "\nThe call was: " + file + " "
                            + String.join(" ", arguments));
                }
                byte[] cubin = library.fetch("nvJitLinkGetLinkedCubinSize", "nvJitLinkGetLinkedCubin", linker);
                return Serialized.of(Format.BINARY, cubin)
                        .withWarnings(ToolLog.warnings(log(library, "nvJitLinkGetInfoLog", linker), assembly));
            } finally {
                destroy(library, slot);
            }
        }
    }

    static List<String> arguments(TargetAttribute attribute, CompileOptions options) {
        List<String> arguments = new ArrayList<>(List.of("-arch=" + attribute.chip(), NO_CACHE));
        for (String argument : PtxasArguments.of(attribute, options)) {
            String plain = argument.startsWith(FORWARD) ? argument.substring(FORWARD.length()) : argument;
            if (List.of("--help", "-h", "--version", "-V").contains(plain)) {
                throw new CompileException("'" + plain + "' makes the assembler print instead of work. Leave it out");
            }
            arguments.add(FORWARD + plain);
        }
        return arguments;
    }

    private static int create(NativeLibrary library, MemorySegment slot, List<String> arguments, Arena arena) {
        int status = library.call(
                "nvJitLinkCreate", slot.address(), arguments.size(), NativeLibrary.strings(arguments, arena));
        // The first releases have no cache, and do not know the option.
        if (status == UNRECOGNIZED_OPTION && arguments.remove(NO_CACHE)) {
            destroy(library, slot);
            return create(library, slot, arguments, arena);
        }
        return status;
    }

    /** A failed create leaves a linker too, for the sake of its log. */
    private static void destroy(NativeLibrary library, MemorySegment slot) {
        if (slot.get(JAVA_LONG, 0) != 0) {
            library.call("nvJitLinkDestroy", slot.address());
            slot.set(JAVA_LONG, 0, 0);
        }
    }

    private static String log(NativeLibrary library, String function, long linker) {
        byte[] log = linker == 0 ? new byte[0] : library.fetch(function + "Size", function, linker);
        return new String(log, 0, Math.min(log.length, MAX_LOG_BYTES), UTF_8).trim();
    }
}
