package dev.kiln.llvm.legalize;

import static dev.kiln.llvm.compat.NewerIr.PROPAGATES_NAN;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Writes {@code atomicrmw fmaximum} and {@code fminimum}, which LLVM 20 lacks, as loops of compare-and-swap. */
public final class NanPropagatingAtomics {
    private NanPropagatingAtomics() {}

    public static boolean areIn(LLVMModuleRef module) {
        return LLVMGetNamedMetadata(module, PROPAGATES_NAN, PROPAGATES_NAN.length()) != null;
    }

    public static void expand(Editor ir) {
        int mark = LLVMGetMDKindIDInContext(ir.context, PROPAGATES_NAN, PROPAGATES_NAN.length());
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            for (LLVMValueRef atomic : Ir.instructions(function, LLVMAtomicRMW)) {
                if (LLVMGetMetadata(atomic, mark) != null) {
                    expand(ir, atomic);
                }
            }
        }
    }

    private static void expand(Editor ir, LLVMValueRef atomic) {
        LLVMTypeRef real = LLVMTypeOf(atomic);
        LLVMTypeRef bits = LLVMIntTypeInContext(ir.context, (int) ir.sizeOf(real) * Byte.SIZE);
        LLVMValueRef address = LLVMGetOperand(atomic, 0);
        LLVMValueRef operand = LLVMGetOperand(atomic, 1);
        String name = LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpFMax ? "llvm.maximum" : "llvm.minimum";
        LLVMValueRef combine;
        try (var memory = new NativeMemory()) {
            int id = LLVMLookupIntrinsicID(name, name.length());
            combine = LLVMGetIntrinsicDeclaration(ir.module, id, memory.pointers(List.of(real)), 1);
        }
        LLVMBasicBlockRef before = LLVMGetInstructionParent(atomic);
        LLVMBasicBlockRef after = ir.splitAt(atomic);
        LLVMBasicBlockRef loop = LLVMInsertBasicBlockInContext(ir.context, after, "");
        LLVMPositionBuilderAtEnd(ir.builder, before);
        LLVMBuildBr(ir.builder, loop);

        // The first round guesses zero, and so serves as the load.
        LLVMPositionBuilderAtEnd(ir.builder, loop);
        LLVMValueRef expected = LLVMBuildPhi(ir.builder, bits, "");
        LLVMValueRef old = LLVMBuildBitCast(ir.builder, expected, real, "");
        LLVMValueRef wanted = LLVMBuildBitCast(ir.builder, ir.call(combine, List.of(old, operand)), bits, "");
        LLVMValueRef swap = LLVMBuildAtomicCmpXchgSyncScope(
                ir.builder,
                address,
                expected,
                wanted,
                LLVMGetOrdering(atomic),
                LLVMAtomicOrderingMonotonic,
                LLVMGetAtomicSyncScopeID(atomic));
        LLVMSetVolatile(swap, LLVMGetVolatile(atomic));
        LLVMValueRef found = LLVMBuildExtractValue(ir.builder, swap, 0, "");
        LLVMBuildCondBr(ir.builder, LLVMBuildExtractValue(ir.builder, swap, 1, ""), after, loop);
        try (var memory = new NativeMemory()) {
            LLVMAddIncoming(
                    expected,
                    memory.pointers(List.of(LLVMConstNull(bits), found)),
                    memory.pointers(List.of(before, loop)),
                    2);
        }
        Ir.replace(atomic, old);
    }
}
