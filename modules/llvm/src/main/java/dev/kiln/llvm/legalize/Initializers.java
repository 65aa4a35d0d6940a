package dev.kiln.llvm.legalize;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.abi.KernelParameters;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import dev.kiln.llvm.internal.Messages;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Spells out the padding in a global's value, for a back end that would lay an array of {@code <3 x float>} end to end. */
public final class Initializers {
    private final LLVMValueRef global;
    private final LlvmContext context;
    private final LLVMTargetDataRef layout;
    private final LLVMTypeRef int8;
    private final List<LLVMValueRef> fields = new ArrayList<>();
    private long end;

    private Initializers(LLVMValueRef global, LlvmContext context) {
        this.global = global;
        this.context = context;
        layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(global));
        int8 = LLVMInt8TypeInContext(context.ref());
    }

    public static void flatten(LLVMModuleRef module, LlvmContext context) {
        for (LLVMValueRef global : Ir.globals(module)) {
            if (Ir.isDefined(global)
                    && !isBlank(LLVMGetInitializer(global))
                    && !isPlain(LLVMGlobalGetValueType(global))) {
                new Initializers(global, context).replace();
            }
        }
    }

    /** Returns whether every scalar is of a usual type, and every vector fills its storage. */
    private static boolean isPlain(LLVMTypeRef type) {
        for (LLVMTypeRef leaf : Ir.leaves(type)) {
            boolean vector = LLVMGetTypeKind(leaf) == LLVMVectorTypeKind;
            if (vector ? !hasByteLanes(leaf) || Integer.bitCount(LLVMGetVectorSize(leaf)) != 1 : !isUsual(leaf)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isUsual(LLVMTypeRef scalar) {
        return switch (LLVMGetTypeKind(scalar)) {
            case LLVMPointerTypeKind -> true;
            case LLVMIntegerTypeKind -> {
                int width = LLVMGetIntTypeWidth(scalar);
                yield width == 1 || (width >= Byte.SIZE && Integer.bitCount(width) == 1);
            }
            default -> KernelParameters.scalar(scalar) != null;
        };
    }

    private static boolean hasByteLanes(LLVMTypeRef vector) {
        LLVMTypeRef lane = LLVMGetElementType(vector);
        return isUsual(lane) && (LLVMGetTypeKind(lane) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(lane) > 1);
    }

    private static boolean isBlank(LLVMValueRef value) {
        return LLVMIsNull(value) != 0 || LLVMIsUndef(value) != 0;
    }

    private void replace() {
        LLVMTypeRef type = LLVMGlobalGetValueType(global);
        place(LLVMGetInitializer(global), 0);
        padTo(LLVMABISizeOfType(layout, type));
        LLVMValueRef value;
        try (var memory = new NativeMemory()) {
            value = LLVMConstStructInContext(context.ref(), memory.pointers(fields), fields.size(), 1);
        }
        LLVMValueRef fresh = LLVMAddGlobalInAddressSpace(
                LLVMGetGlobalParent(global), LLVMTypeOf(value), "", LLVMGetPointerAddressSpace(LLVMTypeOf(global)));
        LLVMSetInitializer(fresh, value);
        LLVMSetLinkage(fresh, LLVMGetLinkage(global));
        LLVMSetGlobalConstant(fresh, LLVMIsGlobalConstant(global));
        LLVMSetExternallyInitialized(fresh, LLVMIsExternallyInitialized(global));
        LLVMSetAlignment(fresh, Math.max(LLVMGetAlignment(global), LLVMPreferredAlignmentOfType(layout, type)));
        String name = Ir.name(global);
        LLVMReplaceAllUsesWith(global, fresh);
        LLVMDeleteGlobal(global);
        Ir.setName(fresh, name);
    }

    private void place(LLVMValueRef value, long offset) {
        LLVMTypeRef type = LLVMTypeOf(value);
        int kind = LLVMGetTypeKind(type);
        if (isBlank(value)) {
            return;
        }
        if (isPlain(type)) {
            add(value, offset);
        } else if (kind == LLVMStructTypeKind) {
            for (int i = 0; i < LLVMCountStructElementTypes(type); i++) {
                place(LLVMGetAggregateElement(value, i), offset + LLVMOffsetOfElement(layout, type, i));
            }
        } else if (LLVMIsAConstantExpr(value) == null
                && (kind == LLVMArrayTypeKind || (kind == LLVMVectorTypeKind && hasByteLanes(type)))) {
            long count = kind == LLVMArrayTypeKind ? LLVMGetArrayLength2(type) : LLVMGetVectorSize(type);
            long stride = LLVMABISizeOfType(layout, LLVMGetElementType(type));
            for (int i = 0; i < count; i++) {
                place(LLVMGetAggregateElement(value, i), offset + i * stride);
            }
        } else if (kind == LLVMIntegerTypeKind
                && LLVMIsAConstantInt(value) != null
                && LLVMGetIntTypeWidth(type) < Long.SIZE) {
            for (int i = 0; i < LLVMStoreSizeOfType(layout, type); i++) {
                add(LLVMConstInt(int8, (LLVMConstIntGetZExtValue(value) >>> (Byte.SIZE * i)) & 0xff, 0), offset + i);
            }
        } else {
            throw context.error("variable " + Ir.name(global) + " has an initial value of type "
                    + Messages.shorten(Ir.text(type)) + ", which this target cannot lay out. Write it as bytes");
        }
    }

    private void add(LLVMValueRef value, long offset) {
        padTo(offset);
        fields.add(value);
        end = offset + LLVMABISizeOfType(layout, LLVMTypeOf(value));
    }

    private void padTo(long offset) {
        if (offset > end) {
            fields.add(LLVMConstNull(LLVMArrayType2(int8, offset - end)));
        }
    }
}
