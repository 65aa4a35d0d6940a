package dev.kiln.nvptx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Drives the target as the compiler does, and NVIDIA's tools as a person would. */
final class Compiles {
    static final NvptxTarget TARGET = new NvptxTarget();

    static final String PTXAS = "bin/ptxas";
    static final String FATBINARY = "bin/fatbinary";
    static final String NVJITLINK = "lib/libnvJitLink.so.13";
    static final String NVFATBIN = "lib/libnvfatbin.so.13";
    static final String LIBDEVICE = "nvvm/libdevice/libdevice.10.bc";

    private Compiles() {}

    static TargetAttribute attribute(String target) {
        return TARGET.normalize(TargetAttribute.parse(target).withName("nvptx"));
    }

    static GpuObject compile(KernelModule module, String target, CompileOptions options) {
        TargetAttribute attribute = attribute(target);
        return TARGET.createObject(TARGET.serialize(module, attribute, options), attribute, options);
    }

    static KernelModule input(String name) {
        return KernelModule.of("ll", name, Inputs.bytes(name));
    }

    static KernelModule ir(String text) {
        return KernelModule.of("ll", "test.ll", text);
    }

    /** Makes a kernel {@code k(ptr %p)} with this body. */
    static KernelModule kernel(String body) {
        return ir("define void @k(ptr %p) \"kiln.kernel\" {\n" + body + "\nret void\n}\n");
    }

    static CompileOptions withToolkit() {
        return CompileOptions.defaults().withToolkit(Needs.cudaToolkit());
    }

    /** Compiles to PTX with no toolkit in reach. */
    static String ptx(KernelModule module, String target) {
        return ptx(module, target, CompileOptions.defaults());
    }

    static String ptx(KernelModule module, String target, CompileOptions options) {
        return new String(
                compile(module, target, options.withFormat(Format.ASSEMBLY)).bytes(), UTF_8);
    }

    /** Makes a toolkit that has only these parts of the real one. */
    static Path toolkit(Path folder, String... parts) throws IOException {
        Files.createDirectories(folder);
        for (String part : parts) {
            Files.createDirectories(folder.resolve(part).getParent());
            Files.createSymbolicLink(folder.resolve(part), Needs.cudaToolkit().resolve(part));
        }
        return folder;
    }

    static Run tool(String name, Object... arguments) {
        List<Object> command = new ArrayList<>(List.of(arguments));
        command.addFirst(Needs.cudaToolkit().resolve("bin").resolve(name));
        return Run.of(Map.of(), command);
    }

    /** Runs ptxas by hand, which writes {@code hand.cubin} in the folder. */
    static Run ptxas(String ptx, String chip, Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("hand.ptx"), ptx);
        return tool("ptxas", "-v", "-arch", chip, file, "-o", folder.resolve("hand.cubin"));
    }
}
