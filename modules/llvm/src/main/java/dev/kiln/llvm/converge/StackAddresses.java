package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Where the stack has an address space of its own, a local array is reached through a cast, which {@code reg2mem} puts in
 * a slot like any value. Past the gates that would be a phi, and the array could no longer go into registers.
 */
final class StackAddresses {
    private StackAddresses() {}

    /** Casts each such address again wherever its slot is read. */
    static void recompute(Editor ir, LLVMValueRef kernel) {
        for (LLVMValueRef slot : Code.stackSlots(kernel)) {
            List<LLVMValueRef> loads = new ArrayList<>();
            List<LLVMValueRef> others = new ArrayList<>();
            for (LLVMValueRef user : Ir.users(slot)) {
                (Code.is(user, LLVMLoad) ? loads : others).add(user);
            }
            if (others.size() != 1 || !Code.is(others.getFirst(), LLVMStore)) {
                continue;
            }
            LLVMValueRef cast = LLVMGetOperand(others.getFirst(), 0);
            if (Code.is(cast, LLVMAddrSpaceCast) && Code.is(LLVMGetOperand(cast, 0), LLVMAlloca)) {
                for (LLVMValueRef load : loads) {
                    if (LLVMTypeOf(load).equals(LLVMTypeOf(cast))) {
                        ir.before(load);
                        LLVMReplaceAllUsesWith(load, ir.cast(LLVMGetOperand(cast, 0), LLVMTypeOf(cast)));
                        LLVMInstructionEraseFromParent(load);
                    }
                }
            }
        }
    }
}
