package dev.kiln.frontend.cpp;

import dev.kiln.llvm.LlvmTools;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.StepTimer;
import dev.kiln.target.spi.Target;
import dev.kiln.target.spi.Translation;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.ScratchFolder;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The front end for {@code .cu} and {@code .hip} files. */
public final class CppFrontend implements Frontend {
    /** Creates the provider; it unpacks nothing yet. */
    public CppFrontend() {}

    @Override
    public String id() {
        return "cpp";
    }

    @Override
    public Set<String> languages() {
        return Set.of("cu", "hip");
    }

    @Override
    public boolean selectsKernel() {
        return true;
    }

    @Override
    public Optional<KernelModule> sample(KernelModule like) {
        return Optional.of(KernelModule.of(like.language(), "sample", "__global__ void k(int* p) { *p = 1; }"));
    }

    @Override
    public String fingerprint(CompileOptions options) {
        return Fingerprints.ofCode(getClass()) + " " + LlvmTools.fingerprint(options);
    }

    @Override
    public Translation translate(
            KernelModule module, Target target, TargetAttribute attribute, CompileOptions options) {
        StepTimer timer = StepTimer.start(attribute, options);
        String text = module.text();
        if (text.indexOf(0) >= 0) {
            throw error(module, "this is binary data, not C++ source. Check the file and its extension");
        }
        try (var folder = ScratchFolder.create()) {
            var clang = new Clang(module, Dialect.arguments(module.language(), target, attribute), folder, options);
            ClangIr ir = compile(clang, text, module.kernel().orElse(""), target);
            if (!ir.hasKernel() && (options.format() != Format.OFFLOAD || text.isBlank())) {
                throw error(
                        module,
                        (text.isBlank() ? "it is empty, so " : "") + "it has no kernel. Mark a function __global__;"
                                + " for a template, name an instance as the kernel, such as 'reduce<float>'");
            }
            Translation result = Translation.of(ir.module())
                    .withDependencies(clang.dependencies(text))
                    .withWarnings(clang.warnings());
            timer.finished("clang");
            return result;
        }
    }

    /** Taking the address of the wanted kernel instantiates it, and shows its symbol however its name was spelled. */
    private static ClangIr compile(Clang clang, String text, String wanted, Target target) {
        if (wanted.indexOf('<') < 0) {
            return ClangIr.of(clang.compile(text), target);
        }
        try {
            String request =
                    "\n\n#line 1 \"<kernel name>\"\n__device__ auto *" + ClangIr.WANTED + " = &" + wanted + ";\n";
            return ClangIr.of(clang.compile(text + request), target);
        } catch (CompileException notAnInstance) {
            // The name may lack the namespace of an instance that the file makes itself.
            var ir = ClangIr.of(clang.compile(text), target);
            if (!ir.hasWantedKernel()) {
                throw notAnInstance;
            }
            return ir;
        }
    }

    private static CompileException error(KernelModule module, String message) {
        return new CompileException(List.of(Diagnostic.error(message).at(module.name(), 0, 0)));
    }
}
