package dev.kiln.llvm.edit;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.internal.Ir;
import java.util.HashMap;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Gives each branch to a short block that ends in {@code unreachable} a copy of its own, for an assembler that would take a
 * shared one for the place where lanes meet again.
 */
public final class DeadEnds {
    private static final int MAX_INSTRUCTIONS = 16;

    private DeadEnds() {}

    /** To be called after optimising, which would merge the copies. */
    public static void separate(IrModule module) {
        try (var ir = new Editor(module)) {
            separate(ir);
        }
    }

    private static void separate(Editor ir) {
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            for (LLVMValueRef last : Ir.instructions(function, LLVMUnreachable)) {
                LLVMBasicBlockRef block = LLVMGetInstructionParent(last);
                var branches = Ir.users(LLVMBasicBlockAsValue(block));
                if (branches.size() > 1
                        && Code.instructions(block).size() <= MAX_INSTRUCTIONS
                        && branches.stream().allMatch(user -> Code.is(user, LLVMBr) || Code.is(user, LLVMSwitch))) {
                    branches.stream().distinct().forEach(branch -> copyFor(ir, block, branch));
                    LLVMDeleteBasicBlock(block);
                }
            }
        }
    }

    private static void copyFor(Editor ir, LLVMBasicBlockRef block, LLVMValueRef branch) {
        LLVMBasicBlockRef copy = LLVMInsertBasicBlockInContext(ir.context, block, "");
        LLVMPositionBuilderAtEnd(ir.builder, copy);
        ir.takeLineOf(branch);
        Map<LLVMValueRef, LLVMValueRef> copies = new HashMap<>();
        for (LLVMValueRef instruction : Code.instructions(block)) {
            if (Code.is(instruction, LLVMPHI)) {
                copies.put(instruction, incoming(instruction, LLVMGetInstructionParent(branch)));
                continue;
            }
            LLVMValueRef clone = LLVMInstructionClone(instruction);
            for (int i = 0; i < LLVMGetNumOperands(clone); i++) {
                LLVMValueRef operand = LLVMGetOperand(clone, i);
                LLVMSetOperand(clone, i, copies.getOrDefault(operand, operand));
            }
            ir.insert(clone);
            copies.put(instruction, clone);
        }
        for (int i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            if (LLVMGetSuccessor(branch, i).equals(block)) {
                LLVMSetSuccessor(branch, i, copy);
            }
        }
    }

    private static LLVMValueRef incoming(LLVMValueRef phi, LLVMBasicBlockRef from) {
        int i = 0;
        while (!LLVMGetIncomingBlock(phi, i).equals(from)) {
            i++;
        }
        return LLVMGetIncomingValue(phi, i);
    }
}
