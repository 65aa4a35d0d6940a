package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.*;

/**
 * Inlines into each kernel's body every function in which threads wait for each other, as only the body can pause, and
 * the small ones, for which indices then cost nothing.
 */
final class Inlining {
    private static final int SMALL = 500;
    private static final long MAX_GROWTH = 300_000;

    private static final class Summary {
        long size;
        boolean waits;
        boolean open = true;
        boolean recursive;
        boolean inlined;
    }

    private final Map<LLVMValueRef, Summary> summaries = new HashMap<>();
    private long written;

    private Inlining() {}

    static void run(Editor ir, List<ThreadBody> bodies) {
        var plan = new Inlining();
        for (ThreadBody body : bodies) {
            if (plan.summarize(body.function).size > MAX_GROWTH + 10 * plan.written) {
                throw ir.error(
                        body.name() + " is too large for the host once its calls are inlined, which"
                                + " barriers and subgroup operations need; call the functions that hold them from fewer places");
            }
        }
        ir.run("always-inline,globaldce,function(simplifycfg,sroa,early-cse,lcssa)");
    }

    private Summary summarize(LLVMValueRef function) {
        Summary summary = summaries.get(function);
        if (summary != null) {
            summary.recursive |= summary.open;
            return summary;
        }
        summary = new Summary();
        summaries.put(function, summary);
        for (LLVMValueRef instruction : Code.instructions(function)) {
            written++;
            summary.size++;
            LLVMValueRef callee = Code.callee(instruction);
            if (callee != null && Ir.isDefined(callee)) {
                Summary called = summarize(callee);
                summary.waits |= called.waits;
                summary.size = Math.min(Integer.MAX_VALUE, summary.size + (called.inlined ? called.size : 0));
            } else if (callee != null) {
                summary.waits |= SuspendPoints.isWait(Ir.name(callee));
            }
        }
        summary.open = false;
        LLVMUseRef use = LLVMGetFirstUse(function);
        summary.inlined = use != null
                && !summary.recursive
                && (summary.waits || summary.size <= SMALL || LLVMGetNextUse(use) == null);
        if (summary.inlined) {
            Attributes.add(function, Attributes.FUNCTION, "alwaysinline");
        }
        return summary;
    }
}
