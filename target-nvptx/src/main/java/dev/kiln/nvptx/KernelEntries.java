package dev.kiln.nvptx;

import dev.kiln.llvm.IrFunction;
import dev.kiln.llvm.IrModule;
import dev.kiln.target.KernelSignature;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Makes each kernel a valid PTX entry: its name, its launch bounds and the size of its parameters. */
final class KernelEntries {
    /** The most bytes of parameters before Volta, or before PTX 8.1. */
    static final int SMALL_PARAMETER_BYTES = 4096;

    private static final int LARGE_PARAMETER_BYTES = 32764;
    private static final String ANNOTATIONS = "nvvm.annotations";
    private static final String AXES = "xyz";
    private static final Set<String> BOUNDS =
            Set.of("maxntidx", "maxntidy", "maxntidz", "reqntidx", "reqntidy", "reqntidz");
    private static final Set<String> RESERVED = Set.of("_", "$", "WARP_SZ", "function_name", "inlined_at");

    private KernelEntries() {}

    static void prepare(IrModule module) {
        Map<String, Set<String>> annotated = module.annotationKeys(ANNOTATIONS);
        for (KernelSignature kernel : module.kernels()) {
            checkParameters(kernel, module);
            if (Collections.disjoint(BOUNDS, annotated.getOrDefault(kernel.symbol(), Set.of()))) {
                annotateBounds(kernel, module.function(kernel.symbol()));
            }
            String spelled = identifier(kernel.symbol());
            if (!spelled.equals(kernel.symbol())) {
                module.renameKernel(kernel.symbol(), spelled);
            }
        }
    }

    private static void checkParameters(KernelSignature kernel, IrModule module) {
        boolean volta = NvptxAttributes.chip(module.target()).number() >= 70;
        int limit = volta ? LARGE_PARAMETER_BYTES : SMALL_PARAMETER_BYTES;
        if (kernel.argumentBytes() > limit) {
            throw module.error("the parameters of kernel " + kernel.name() + " take " + kernel.argumentBytes()
                    + " bytes, and " + module.target().chip() + " allows " + limit + ". Pass large values in a buffer");
        }
    }

    /** Bounds that were written for another vendor, or as properties, reach the back end only as annotations. */
    private static void annotateBounds(KernelSignature kernel, IrFunction function) {
        String required = kernel.properties().get(KernelSignature.REQUIRED_BLOCK);
        String most = kernel.properties().get(KernelSignature.MAX_THREADS);
        if (required == null && most == null) {
            return;
        }
        // ptxas refuses an entry that has both.
        String key = required != null ? "reqntid" : "maxntid";
        String[] sizes = String.valueOf(required != null ? required : most).split(",", -1);
        for (int axis = 0; axis < sizes.length; axis++) {
            function.annotate(ANNOTATIONS, key + AXES.charAt(axis), Integer.parseInt(sizes[axis]));
        }
    }

    /** Returns a name that PTX can spell, which is the name itself if it can spell that. */
    static String identifier(String name) {
        var spelled = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            spelled.append(c < 128 && (Character.isLetterOrDigit(c) || c == '$') ? c : '_');
        }
        boolean usable = !name.isEmpty() && !Character.isDigit(spelled.charAt(0));
        return usable && !RESERVED.contains(spelled.toString()) ? spelled.toString() : "k_" + spelled;
    }
}
