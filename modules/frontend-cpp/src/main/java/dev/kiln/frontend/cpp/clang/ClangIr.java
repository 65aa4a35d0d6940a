package dev.kiln.frontend.cpp.clang;

import dev.kiln.frontend.cpp.source.CppNames;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.llvm.LlvmTarget;
import dev.kiln.llvm.source.SourceKernel;
import dev.kiln.llvm.source.SourceModule;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.portable.Operation;
import dev.kiln.target.spi.Target;
import java.util.List;

/** Clang's output, made ready for a target. Debug information gives each kernel's C++ name and types, and is dropped. */
record ClangIr(KernelModule output, KernelModule module, boolean hasKernel, boolean hasWantedKernel) {
    /** The variable that holds the address of the template instance that the user named. */
    static final String WANTED = "__kiln_wanted";

    static ClangIr of(KernelModule output, Request request) {
        Target target = request.target();
        // Bitcode is quicker to read, but a target that parses for itself may expect text.
        boolean bitcode = target instanceof LlvmTarget && target.languages().contains("bc");
        String wanted = output.kernel().orElse("");
        return SourceModule.edit(output, ir -> {
            // It keeps symbols for a vendor's runtime to look up, and Kiln's looks up none.
            var _ = ir.removeVariable("llvm.compiler.used");
            String wantedSymbol = ir.removeVariable(WANTED).orElse("");
            ir.replaceLoads("__kiln_warp_size", Operation.SUBGROUP_SIZE.basic().symbol());
            ir.keepStaticVariablesWritable();
            boolean found = false;
            List<SourceKernel> kernels = ir.kernels();
            for (SourceKernel kernel : kernels) {
                String name = CppNames.kernel(kernel.sourceName());
                boolean answers = !name.isEmpty()
                        && KernelSignature.of(kernel.symbol(), List.of())
                                .withName(name)
                                .answersTo(wanted);
                boolean requested = kernel.symbol().equals(wantedSymbol);
                label(kernel, requested && !answers ? wanted : name);
                found |= answers || requested;
            }
            if (request.options().lineInfo()) {
                ir.keepOnlyLines(request.module());
            } else {
                ir.dropDebugInfo();
            }
            return new ClangIr(
                    output, output.withSource(bitcode ? "bc" : "ll", ir.write(bitcode)), !kernels.isEmpty(), found);
        });
    }

    private static void label(SourceKernel kernel, String name) {
        if (!name.isEmpty()) {
            kernel.setName(name);
        }
        List<String> pointees = kernel.pointees();
        for (int i = 0; i < pointees.size(); i++) {
            int parameter = i;
            CppNames.element(pointees.get(i)).ifPresent(element -> kernel.setElement(parameter, element));
        }
    }
}
