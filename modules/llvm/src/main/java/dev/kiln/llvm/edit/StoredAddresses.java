package dev.kiln.llvm.edit;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.internal.Ir;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** The addresses within the initial values of a module's globals. */
public final class StoredAddresses {
    private StoredAddresses() {}

    /** Returns whether some value that holds an address cannot be cut into aligned 8-byte words. */
    public static boolean areUnaligned(IrModule owner) {
        LLVMModuleRef module = Ir.module(owner.nativeHandle());
        LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
        for (LLVMValueRef global : Ir.globals(module)) {
            if (Ir.isDefined(global)) {
                long size = LLVMStoreSizeOfType(layout, LLVMGlobalGetValueType(global));
                if (hasUnalignedAddress(LLVMGetInitializer(global), 0, size % Long.BYTES != 0, layout)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean hasUnalignedAddress(
            LLVMValueRef value, long offset, boolean oddSize, LLVMTargetDataRef layout) {
        if (LLVMIsAGlobalValue(value) != null || LLVMIsAConstantExpr(value) != null) {
            return oddSize || offset % Long.BYTES != 0;
        }
        // Aggregates of plain numbers have no operands.
        LLVMTypeRef type = LLVMTypeOf(value);
        for (int i = 0, count = LLVMGetNumOperands(value); i < count; i++) {
            LLVMValueRef element = LLVMGetOperand(value, i);
            long at = LLVMGetTypeKind(type) == LLVMStructTypeKind
                    ? LLVMOffsetOfElement(layout, type, i)
                    : i * LLVMABISizeOfType(layout, LLVMTypeOf(element));
            if (hasUnalignedAddress(element, offset + at, oddSize, layout)) {
                return true;
            }
        }
        return false;
    }
}
