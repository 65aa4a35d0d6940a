package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Follows a local array's address through a function, to find what keeps the array out of registers. */
final class ArrayUses {
    /** The calls of defined functions that are given the array. */
    final Set<LLVMValueRef> calls = new LinkedHashSet<>();

    /** The indices that are not constants, and the phis through which the address goes. */
    private final List<LLVMValueRef> variables = new ArrayList<>();

    private final Set<LLVMValueRef> addresses = new HashSet<>();

    ArrayUses(LLVMValueRef array) {
        follow(array);
    }

    private void follow(LLVMValueRef address) {
        if (!addresses.add(address)) {
            return;
        }
        for (LLVMValueRef user : Ir.users(address)) {
            switch (LLVMGetInstructionOpcode(user)) {
                case LLVMGetElementPtr, LLVMAddrSpaceCast, LLVMPHI, LLVMSelect, LLVMInsertValue -> {
                    if (!Code.is(user, LLVMInsertValue)) {
                        variables.add(user);
                    }
                    follow(user);
                }
                case LLVMCall -> {
                    LLVMValueRef callee = Code.callee(user);
                    if (callee != null && Ir.isDefined(callee)) {
                        calls.add(user);
                    }
                }
                default -> {}
            }
        }
    }

    /**
     * Returns the loops whose unrolling makes every address a constant offset, or null if no unrolling would.
     *
     * @param given values to take for constants
     */
    @Nullable
    Set<Loop> loopsToUnroll(List<Loop> loops, Set<LLVMValueRef> given) {
        Set<Loop> needed = new HashSet<>();
        Set<LLVMValueRef> seen = new HashSet<>(given);
        for (LLVMValueRef variable : variables) {
            if (!becomesConstant(variable, loops, needed, seen)) {
                return null;
            }
        }
        return calls.isEmpty() ? needed : null;
    }

    private static boolean becomesConstant(
            LLVMValueRef value, List<Loop> loops, Set<Loop> needed, Set<LLVMValueRef> seen) {
        if (LLVMIsAConstant(value) != null) {
            return LLVMIsAGlobalVariable(value) == null || LLVMIsGlobalConstant(value) != 0;
        }
        if (Code.is(value, LLVMAlloca) || !seen.add(value)) {
            return true;
        }
        if (Code.is(value, LLVMPHI)) {
            LLVMBasicBlockRef block = LLVMGetInstructionParent(value);
            Loop loop = Loop.around(block, loops);
            if (loop != null && loop.head.equals(block) && needed.add(loop) && !ends(loop, loops, needed, seen)) {
                return false;
            }
        } else if (!Code.is(value, LLVMLoad)
                && (!Values.isSpeculatable(value) || Values.operands(value).isEmpty())) {
            return false;
        }
        for (LLVMValueRef operand : Values.operands(value)) {
            if (!becomesConstant(operand, loops, needed, seen)) {
                return false;
            }
        }
        return true;
    }

    /** One exit that depends on constants alone is enough. It may be the check of the array's own index. */
    private static boolean ends(Loop loop, List<Loop> loops, Set<Loop> needed, Set<LLVMValueRef> seen) {
        for (LLVMValueRef test : loop.exitTests()) {
            Set<Loop> more = new HashSet<>(needed);
            if (becomesConstant(LLVMGetCondition(test), loops, more, new HashSet<>(seen))) {
                needed.addAll(more);
                return true;
            }
        }
        return false;
    }
}
