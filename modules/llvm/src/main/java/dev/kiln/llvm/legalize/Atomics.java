package dev.kiln.llvm.legalize;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Ir;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Rewrites the scopes and orderings of atomics and fences into those that a back end supports. */
public final class Atomics {
    private Atomics() {}

    public static void mapScopes(LLVMModuleRef module, Map<String, String> names) {
        int system = scope(module, "");
        Map<Integer, Integer> scopes = new HashMap<>();
        for (LLVMValueRef atomic : Ir.instructions(module)) {
            if (LLVMIsAtomic(atomic) == 0 || LLVMGetAtomicSyncScopeID(atomic) == system) {
                continue;
            }
            if (scopes.isEmpty()) {
                names.forEach((from, to) -> scopes.put(scope(module, from), scope(module, to)));
            }
            LLVMSetAtomicSyncScopeID(atomic, scopes.getOrDefault(LLVMGetAtomicSyncScopeID(atomic), system));
        }
    }

    public static void fence(LLVMModuleRef module, String blockScope, String widestScope) {
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
        try {
            for (LLVMValueRef atomic : Ir.instructions(module)) {
                int opcode = LLVMGetInstructionOpcode(atomic);
                if (opcode != LLVMAtomicRMW && opcode != LLVMAtomicCmpXchg) {
                    continue;
                }
                int scope = LLVMGetAtomicSyncScopeID(atomic);
                if (isShared(LLVMGetOperand(atomic, 0))) {
                    scope = scope(module, blockScope);
                } else if (scope == scope(module, "")) {
                    scope = scope(module, widestScope);
                }
                surround(atomic, builder, scope);
            }
        } finally {
            LLVMDisposeBuilder(builder);
        }
    }

    private static void surround(LLVMValueRef atomic, LLVMBuilderRef builder, int scope) {
        List<Integer> orderings = LLVMGetInstructionOpcode(atomic) == LLVMAtomicRMW
                ? List.of(LLVMGetOrdering(atomic))
                : List.of(LLVMGetCmpXchgSuccessOrdering(atomic), LLVMGetCmpXchgFailureOrdering(atomic));
        boolean total = orderings.contains(LLVMAtomicOrderingSequentiallyConsistent);
        boolean both = total || orderings.contains(LLVMAtomicOrderingAcquireRelease);
        if (both || orderings.contains(LLVMAtomicOrderingRelease)) {
            LLVMPositionBuilderBefore(builder, atomic);
            LLVMBuildFenceSyncScope(
                    builder, total ? LLVMAtomicOrderingSequentiallyConsistent : LLVMAtomicOrderingRelease, scope, "");
        }
        if (both || orderings.contains(LLVMAtomicOrderingAcquire)) {
            LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(atomic));
            LLVMBuildFenceSyncScope(builder, LLVMAtomicOrderingAcquire, scope, "");
        }
    }

    private static boolean isShared(LLVMValueRef address) {
        LLVMValueRef base = address;
        // Bounded, because in unreachable code a getelementptr may be its own operand.
        for (int steps = 0; steps < 8 && isDerived(base); steps++) {
            base = LLVMGetOperand(base, 0);
        }
        return LLVMGetPointerAddressSpace(LLVMTypeOf(base)) == Symbols.SHARED_SPACE;
    }

    private static boolean isDerived(LLVMValueRef pointer) {
        int opcode =
                LLVMIsAConstantExpr(pointer) != null ? LLVMGetConstOpcode(pointer) : LLVMGetInstructionOpcode(pointer);
        return opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast;
    }

    private static int scope(LLVMModuleRef module, String name) {
        return LLVMGetSyncScopeID(LLVMGetModuleContext(module), name, Ir.length(name));
    }
}
