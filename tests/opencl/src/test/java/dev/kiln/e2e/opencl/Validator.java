package dev.kiln.e2e.opencl;

import dev.kiln.Kiln;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.util.Optional;

/** Stands before Kiln's own resolver, so that {@code spirv-val} sees every module that these tests run. */
public final class Validator implements KernelResolver {
    @Override
    public int priority() {
        return COMPILING + 1;
    }

    @Override
    public Optional<GpuBinary> resolve(KernelModule module, TargetAttribute target, CompileOptions options) {
        if (!target.name().equals("spirv")) {
            return Optional.empty();
        }
        GpuBinary binary = Kiln.compiler().compileForDevice(module, target, options);
        try (var folder = ScratchFolder.create()) {
            folder.write("k.spv", binary.objects().getFirst().bytes());
            Run.of(Needs.tool("spirv-val"), folder.path().resolve("k.spv")).output();
        }
        return Optional.of(binary);
    }
}
