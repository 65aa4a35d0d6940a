package dev.kiln.e2e.cuda;

import dev.kiln.Kiln;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;

/** Compiles short CUDA sources with the tests' toolkit. */
final class Sources {
    private Sources() {}

    static KernelModule cu(String text) {
        return KernelModule.of("cu", "k.cu", text);
    }

    static CompileOptions options() {
        return CompileOptions.defaults().withFormat(Format.ASSEMBLY).withToolkit(Needs.cudaToolkit());
    }

    static GpuObject compile(KernelModule module) {
        return compile(module, "sm_90", options());
    }

    static GpuObject compile(KernelModule module, String target, CompileOptions options) {
        return Kiln.compiler()
                .compile(module, TargetAttribute.parse(target), options)
                .objects()
                .getFirst();
    }
}
