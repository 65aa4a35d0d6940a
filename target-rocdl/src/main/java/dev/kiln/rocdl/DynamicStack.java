package dev.kiln.rocdl;

import dev.kiln.object.amd.CodeObject;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelSignature;
import java.util.ArrayList;
import java.util.List;

/** Finds the kernels whose stack HIP would cut short. They are not refused: a run may never reach past the cut. */
final class DynamicStack {
    /** ROCm 6.2 gives a thread no more scratch than this if the stack's size is unknown, and reports nothing. */
    private static final int LIMIT = 16 << 10;

    private DynamicStack() {}

    static List<Diagnostic> warnings(CodeObject code, String source) {
        List<Diagnostic> warnings = new ArrayList<>();
        for (KernelSignature kernel : code.kernels()) {
            long bytes = kernel.number(KernelSignature.LOCAL_BYTES).orElse(0);
            if (bytes > LIMIT && kernel.properties().containsKey(CodeObject.DYNAMIC_STACK)) {
                String message = "kernel " + kernel.name() + " needs at least " + bytes + " bytes of stack, and HIP may"
                        + " give it only " + LIMIT + ", since the exact size is unknown. It would overrun its scratch"
                        + " memory. Move large arrays to a buffer, or remove what hides the size: recursion, a call"
                        + " through a pointer, an alloca of variable size or outside the entry block, or a function"
                        + " that is not inlined and not known to be norecurse";
                warnings.add(Diagnostic.warning(message).at(source, 0, 0));
            }
        }
        return warnings;
    }
}
