package dev.kiln.host.instrument;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bytedeco.llvm.LLVM.*;
import org.jspecify.annotations.Nullable;

/** Follows addresses back to what they were computed from. */
final class Pointers {
    private Pointers() {}

    /** Returns the one value from which an address comes on every path, or null if there are several. */
    static @Nullable LLVMValueRef root(LLVMValueRef address) {
        LLVMValueRef root = null;
        Set<LLVMValueRef> seen = new HashSet<>();
        var pending = new ArrayDeque<>(List.of(address));
        while (!pending.isEmpty()) {
            LLVMValueRef value = pending.pop();
            if (!seen.add(value)) {
                continue;
            }
            switch (opcode(value)) {
                case LLVMGetElementPtr, LLVMAddrSpaceCast, LLVMBitCast -> pending.push(LLVMGetOperand(value, 0));
                case LLVMPHI, LLVMSelect -> pushChoices(value, pending);
                default -> {
                    if (root != null) {
                        return null;
                    }
                    root = value;
                }
            }
        }
        return root;
    }

    /** Adds the values that a phi or a select chooses from. */
    static void pushChoices(LLVMValueRef choice, ArrayDeque<LLVMValueRef> pending) {
        for (int i = opcode(choice) == LLVMSelect ? 1 : 0; i < LLVMGetNumOperands(choice); i++) {
            pending.push(LLVMGetOperand(choice, i));
        }
    }

    /** Returns the opcode of an instruction or a constant expression, or 0. */
    static int opcode(LLVMValueRef value) {
        return LLVMIsAConstantExpr(value) == null ? LLVMGetInstructionOpcode(value) : LLVMGetConstOpcode(value);
    }

    /** Returns whether an access lies at a constant offset within a local variable. */
    static boolean isInsideLocal(Editor ir, LLVMValueRef address, LLVMValueRef size) {
        long offset = 0;
        LLVMValueRef base = address;
        for (; !Code.is(base, LLVMAlloca); base = LLVMGetOperand(base, 0)) {
            if (Code.is(base, LLVMGetElementPtr)) {
                long step = constantOffset(ir, base);
                if (step < 0) {
                    return false;
                }
                offset += step;
            } else if (!Code.is(base, LLVMAddrSpaceCast) && !Code.is(base, LLVMBitCast)) {
                return false;
            }
        }
        long bytes = small(size);
        return bytes >= 0 && offset + bytes <= small(LLVMGetOperand(base, 0)) * ir.sizeOf(LLVMGetAllocatedType(base));
    }

    /** Returns a negative number unless every index is a constant from 0. */
    private static long constantOffset(Editor ir, LLVMValueRef address) {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
        long offset = 0;
        for (int i = 1; i < LLVMGetNumOperands(address); i++) {
            int index = small(LLVMGetOperand(address, i));
            if (index < 0) {
                return -1;
            }
            if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
                offset += LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir.module), type, index);
                type = LLVMStructGetTypeAtIndex(type, index);
            } else {
                type = i > 1 ? LLVMGetElementType(type) : type;
                offset += index * ir.sizeOf(type);
            }
        }
        return offset;
    }

    /** Returns a constant that is an int from 0, or else -1. */
    private static int small(LLVMValueRef value) {
        if (LLVMIsAConstantInt(value) == null || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > Long.SIZE) {
            return -1;
        }
        long number = LLVMConstIntGetSExtValue(value);
        return number >= 0 && number <= Integer.MAX_VALUE ? (int) number : -1;
    }
}
