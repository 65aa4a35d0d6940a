package dev.kiln.llvm.edit;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Removes needless <i>roll calls</i>: tests that no thread has left the kernel, before an instruction that needs them all. One
 * is needless if no way from an earlier roll call to it passes a way out.
 */
public final class RollCalls {
    /** What a call is to this analysis. */
    public enum Role {
        /** A roll call that gives 1 if all are there, and does nothing else. */
        OPTIONAL,
        /** One that is also a barrier. */
        REQUIRED,
        /** It fails only after a thread has left, so failing it is no further way out. */
        WAIT,
        /** A way that leads here is the whole block's, and no way out. */
        BARRIER,
        OTHER
    }

    private final Function<String, Role> roles;
    private final Map<LLVMBasicBlockRef, List<LLVMBasicBlockRef>> predecessors = new HashMap<>();

    /** The blocks from which a thread may meet the others again. Any other is a way out. */
    private final Set<LLVMBasicBlockRef> staying = new HashSet<>();

    private RollCalls(LLVMValueRef function, Function<String, Role> roles) {
        this.roles = roles;
        var pending = new ArrayDeque<LLVMBasicBlockRef>();
        for (LLVMBasicBlockRef block : Code.blocks(function)) {
            for (LLVMBasicBlockRef next : Code.successors(block)) {
                predecessors.computeIfAbsent(next, _ -> new ArrayList<>()).add(block);
            }
            if (Code.instructions(block).stream().anyMatch(one -> roleOf(one) != Role.OTHER)) {
                pending.add(block);
            }
        }
        while (!pending.isEmpty()) {
            LLVMBasicBlockRef block = pending.remove();
            if (staying.add(block)) {
                pending.addAll(before(block));
            }
        }
    }

    /** Takes the role of each piece of inline assembly, and of each function by its name. */
    public static void prune(IrModule module, Function<String, Role> roles) {
        for (LLVMValueRef function : Ir.definedFunctions(Ir.module(module.nativeHandle()))) {
            var analysis = new RollCalls(function, roles);
            List<LLVMValueRef> needless = Ir.instructions(function, LLVMCall).stream()
                    .filter(call -> analysis.roleOf(call) == Role.OPTIONAL && !analysis.isNeeded(call))
                    .toList();
            needless.forEach(call -> Ir.replace(call, LLVMConstInt(LLVMTypeOf(call), 1, 0)));
        }
        module.runPasses("function(instsimplify,simplifycfg)");
    }

    private List<LLVMBasicBlockRef> before(LLVMBasicBlockRef block) {
        return predecessors.getOrDefault(block, List.of());
    }

    private Role roleOf(LLVMValueRef value) {
        if (LLVMIsACallInst(value) == null) {
            return Role.OTHER;
        }
        LLVMValueRef callee = LLVMGetCalledValue(value);
        return roles.apply(LLVMIsAInlineAsm(callee) != null ? Ir.inlineAssembly(callee) : Ir.name(callee));
    }

    private boolean isNeeded(LLVMValueRef call) {
        Set<LLVMBasicBlockRef> seen = new HashSet<>();
        var pending = new ArrayDeque<>(List.of(call));
        while (!pending.isEmpty()) {
            LLVMValueRef start = pending.remove();
            LLVMValueRef at = LLVMGetPreviousInstruction(start);
            for (; at != null && !isRollCall(at); at = LLVMGetPreviousInstruction(at)) {
                LLVMValueRef callee = Code.callee(at);
                if (callee != null && Ir.isDefined(callee)) {
                    return true;
                }
            }
            List<LLVMBasicBlockRef> earlier = at != null ? List.of() : before(LLVMGetInstructionParent(start));
            if (at == null && earlier.isEmpty()) {
                return true;
            }
            for (LLVMBasicBlockRef block : earlier) {
                if (hasWayOut(block)) {
                    return true;
                }
                if (seen.add(block)) {
                    pending.add(LLVMGetBasicBlockTerminator(block));
                }
            }
        }
        return false;
    }

    private boolean isRollCall(LLVMValueRef instruction) {
        Role role = roleOf(instruction);
        return role == Role.OPTIONAL || role == Role.REQUIRED;
    }

    private boolean hasWayOut(LLVMBasicBlockRef block) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (Code.is(end, LLVMBr) && LLVMIsConditional(end) != 0) {
            LLVMValueRef test = LLVMGetCondition(end);
            if (Code.is(test, LLVMICmp) && roleOf(LLVMGetOperand(test, 0)) != Role.OTHER) {
                return false;
            }
        }
        return !staying.containsAll(Code.successors(block));
    }
}
