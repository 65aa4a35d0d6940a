package dev.kiln.nvptx;

import dev.kiln.llvm.IrFunction;
import dev.kiln.llvm.IrModule;
import dev.kiln.nvptx.tools.ToolkitFile;
import dev.kiln.target.ElementType;
import dev.kiln.target.TargetAttribute;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Math through libdevice, and the flags {@code fast} and {@code ftz}. */
final class FloatingPoint {
    private static final String LIBDEVICE_PREFIX = "__nv_";
    private static final String FTZ_FLAG = "nvvm-reflect-ftz";
    private static final List<String> REFLECT = List.of("__nvvm_reflect", "__nvvm_reflect_ocl", "llvm.nvvm.reflect");
    /** What nvcc's {@code --use_fast_math} replaces. */
    private static final List<String> APPROXIMATED =
            List.of("sinf", "cosf", "tanf", "sincosf", "expf", "exp10f", "logf", "log2f", "log10f", "powf");

    private FloatingPoint() {}

    static void mapToLibdevice(IrModule module) {
        module.mapMath((operation, type) -> LIBDEVICE_PREFIX + operation + (type == ElementType.F32 ? "f" : ""));
        if (module.target().flag(TargetAttribute.FAST)) {
            Set<String> undefined = module.undefinedSymbols();
            for (String function : APPROXIMATED) {
                if (undefined.contains(LIBDEVICE_PREFIX + function)) {
                    module.redirectCalls(LIBDEVICE_PREFIX + function, LIBDEVICE_PREFIX + "fast_" + function);
                }
            }
        }
    }

    static void linkLibdevice(IrModule module) {
        for (String symbol : module.undefinedSymbols()) {
            if (symbol.startsWith(LIBDEVICE_PREFIX)) {
                String need = "the kernel calls " + symbol + " of NVIDIA's math library";
                module.linkLibrary(
                        ToolkitFile.LIBDEVICE.require(module.options(), need), REFLECT.getFirst(), answers(module));
                return;
            }
        }
    }

    /** Runs after linking, for inlining a function that lacks a mode takes it from the caller. */
    static void applyModes(IrModule module) {
        boolean fast = module.target().flag(TargetAttribute.FAST);
        boolean ftz = module.target().flag(NvptxAttributes.FTZ);
        if (ftz) {
            module.setModuleFlag(FTZ_FLAG, 1);
        }
        if (fast) {
            module.redirectCalls("llvm.sqrt.f32", ftz ? "llvm.nvvm.sqrt.approx.ftz.f" : "llvm.nvvm.sqrt.approx.f");
        }
        if (fast || ftz) {
            for (IrFunction function : module.definedFunctions()) {
                if (fast) {
                    // This assumes no less than nvcc does: NaNs, infinities and signed zeros keep their meaning.
                    function.setAttribute("unsafe-fp-math", "true");
                }
                if (ftz) {
                    function.setAttribute("denormal-fp-math-f32", "preserve-sign,preserve-sign");
                }
            }
        }
        answerQueries(module);
    }

    /** LLVM answers 0 to the questions about precision, which would make libdevice's square root approximate. */
    private static Map<String, Integer> answers(IrModule module) {
        int precise = module.target().flag(TargetAttribute.FAST) ? 0 : 1;
        return Map.of(
                "__CUDA_FTZ",
                module.target().flag(NvptxAttributes.FTZ)
                        ? 1
                        : module.moduleFlag(FTZ_FLAG).orElse(0),
                "__CUDA_ARCH",
                NvptxAttributes.chip(module.target()).number() * 10,
                "__CUDA_PREC_SQRT",
                precise,
                "__CUDA_PREC_DIV",
                precise);
    }

    /** The user's own code may ask too. */
    private static void answerQueries(IrModule module) {
        Map<String, Integer> answers = answers(module);
        boolean unoptimized =
                module.optLevel() == 0 && module.undefinedSymbols().contains(REFLECT.getFirst());
        for (String function : REFLECT) {
            module.foldQueries(function, answers);
        }
        if (unoptimized) {
            // The branches not taken may hold instructions that this chip lacks.
            module.runPasses("function(sccp,simplifycfg)");
        }
    }
}
