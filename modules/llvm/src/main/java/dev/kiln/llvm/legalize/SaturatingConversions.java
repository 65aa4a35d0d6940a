package dev.kiln.llvm.legalize;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.abi.KernelParameters;
import dev.kiln.llvm.internal.Ir;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Writes saturating conversions to integers of over 64 bits, which need a run-time library, as plain ones and selects. */
public final class SaturatingConversions {
    private static final int WIDEST = 128;

    private final LLVMBuilderRef builder;
    private final boolean signed;

    private SaturatingConversions(LLVMBuilderRef builder, boolean signed) {
        this.builder = builder;
        this.signed = signed;
    }

    public static void expand(LLVMModuleRef module) {
        for (LLVMValueRef function : Ir.functions(module)) {
            boolean signed = Ir.name(function).startsWith("llvm.fptosi.sat.");
            if (signed || Ir.name(function).startsWith("llvm.fptoui.sat.")) {
                LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
                for (LLVMValueRef call : Ir.calls(function)) {
                    new SaturatingConversions(builder, signed).replace(call);
                }
                LLVMDisposeBuilder(builder);
            }
        }
    }

    private void replace(LLVMValueRef call) {
        LLVMTypeRef type = LLVMTypeOf(call);
        LLVMValueRef value = LLVMGetOperand(call, 0);
        boolean vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
        LLVMTypeRef integer = vector ? LLVMGetElementType(type) : type;
        LLVMTypeRef real = vector ? LLVMGetElementType(LLVMTypeOf(value)) : LLVMTypeOf(value);
        if (KernelParameters.scalar(real) == null
                || LLVMGetIntTypeWidth(integer) <= Long.SIZE
                || LLVMGetIntTypeWidth(integer) > WIDEST) {
            return;
        }
        LLVMPositionBuilderBefore(builder, call);
        LLVMValueRef result = vector ? LLVMGetPoison(type) : convert(value, integer);
        for (int i = 0; vector && i < LLVMGetVectorSize(type); i++) {
            LLVMValueRef index = LLVMConstInt(LLVMInt32TypeInContext(LLVMGetTypeContext(type)), i, 0);
            LLVMValueRef lane = convert(LLVMBuildExtractElement(builder, value, index, ""), integer);
            result = LLVMBuildInsertElement(builder, result, lane, index, "");
        }
        Ir.replace(call, result);
    }

    private LLVMValueRef convert(LLVMValueRef operand, LLVMTypeRef integer) {
        LLVMTypeRef float64 = LLVMDoubleTypeInContext(LLVMGetTypeContext(integer));
        LLVMValueRef value = LLVMBuildFPCast(builder, operand, float64, "");
        LLVMValueRef zero = LLVMConstNull(integer);
        LLVMValueRef most =
                LLVMBuildLShr(builder, LLVMConstAllOnes(integer), LLVMConstInt(integer, signed ? 1 : 0, 0), "");
        double limit = Math.scalb(1.0, LLVMGetIntTypeWidth(integer) - (signed ? 1 : 0));
        LLVMValueRef result = LLVMBuildCast(builder, signed ? LLVMFPToSI : LLVMFPToUI, value, integer, "");
        result = choose(LLVMRealOGE, value, limit, most, result);
        result = choose(LLVMRealOLE, value, signed ? -limit : 0, LLVMBuildNot(builder, most, ""), result);
        return choose(LLVMRealUNO, value, 0, zero, result);
    }

    private LLVMValueRef choose(int test, LLVMValueRef value, double bound, LLVMValueRef then, LLVMValueRef otherwise) {
        LLVMValueRef holds = LLVMBuildFCmp(builder, test, value, LLVMConstReal(LLVMTypeOf(value), bound), "");
        return LLVMBuildSelect(builder, holds, then, otherwise, "");
    }
}
