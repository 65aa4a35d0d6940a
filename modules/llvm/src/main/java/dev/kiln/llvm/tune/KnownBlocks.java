package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.portable.Operation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Tells the optimiser the block size that a kernel requires, and so the range of a thread's index. */
final class KnownBlocks {
    private static final String UNKNOWN = "";

    private KnownBlocks() {}

    static void apply(Editor ir, List<KernelSignature> kernels) {
        Map<LLVMValueRef, String> blocks = new HashMap<>();
        for (KernelSignature kernel : kernels) {
            String block = kernel.properties().getOrDefault(KernelSignature.REQUIRED_BLOCK, UNKNOWN);
            spread(LLVMGetNamedFunction(ir.module, kernel.symbol()), block, blocks);
        }
        for (int axis = 0; axis < 3; axis++) {
            for (Operation operation : List.of(Operation.BLOCK_DIM, Operation.THREAD_ID)) {
                LLVMValueRef index = LLVMGetNamedFunction(
                        ir.module, operation.overloads().get(axis).symbol());
                for (LLVMValueRef call : index == null ? List.<LLVMValueRef>of() : Ir.calls(index)) {
                    String block = blocks.getOrDefault(Ir.parent(call), UNKNOWN);
                    if (!block.equals(UNKNOWN)) {
                        rewrite(ir, call, operation, Integer.parseInt(block.split(",", -1)[axis]));
                    }
                }
            }
        }
    }

    /** A function that kernels of different sizes share knows none. */
    private static void spread(LLVMValueRef function, String block, Map<LLVMValueRef, String> blocks) {
        String before = blocks.get(function);
        String now = before == null || before.equals(block) ? block : UNKNOWN;
        if (!now.equals(before)) {
            blocks.put(function, now);
            for (LLVMValueRef call : Ir.instructions(function, LLVMCall)) {
                LLVMValueRef callee = Code.callee(call);
                if (callee != null) {
                    spread(callee, now, blocks);
                }
            }
        }
    }

    private static void rewrite(Editor ir, LLVMValueRef call, Operation operation, int size) {
        if (operation == Operation.BLOCK_DIM) {
            Ir.replace(call, ir.int32(size));
        } else if (size == 1) {
            Ir.replace(call, ir.int32(0));
        } else {
            // A range attribute would not survive inlining, where the target's intrinsic has a wider one.
            ir.before(LLVMGetNextInstruction(call));
            ir.call("llvm.assume", ir.nothing, LLVMBuildICmp(ir.builder, LLVMIntULT, call, ir.int32(size), ""));
        }
    }
}
