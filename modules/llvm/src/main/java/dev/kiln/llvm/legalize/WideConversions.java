package dev.kiln.llvm.legalize;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.abi.KernelParameters;
import dev.kiln.llvm.internal.Ir;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Writes conversions between floating point and integers of 65 to 128 bits in terms of those of 64 bits. */
final class WideConversions {
    private static final int WIDE = 128;
    private static final int FRACTION_BITS = 52;

    private final LLVMModuleRef module;
    private final LLVMBuilderRef builder;
    private final LLVMTypeRef int64;
    private final LLVMTypeRef int128;
    private final LLVMTypeRef float64;

    WideConversions(LLVMModuleRef module, LLVMBuilderRef builder) {
        this.module = module;
        this.builder = builder;
        var context = LLVMGetModuleContext(module);
        int64 = LLVMInt64TypeInContext(context);
        int128 = LLVMInt128TypeInContext(context);
        float64 = LLVMDoubleTypeInContext(context);
    }

    /** Rounds once: converts the top 64 bits, with a sticky bit for those dropped, and then scales. */
    void toFloat(LLVMValueRef conversion, boolean signed) {
        LLVMTypeRef real = LLVMTypeOf(conversion);
        LLVMValueRef operand = LLVMGetOperand(conversion, 0);
        int kind = LLVMGetTypeKind(real);
        if (!isWide(LLVMTypeOf(operand)) || (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)) {
            return;
        }
        LLVMPositionBuilderBefore(builder, conversion);
        LLVMValueRef value = LLVMBuildIntCast2(builder, operand, int128, signed ? 1 : 0, "");
        LLVMValueRef negative =
                LLVMBuildICmp(builder, signed ? LLVMIntSLT : LLVMIntULT, value, LLVMConstNull(int128), "");
        LLVMValueRef size = negateIf(negative, value);
        LLVMValueRef high = cast(LLVMTrunc, binary(LLVMLShr, size, LLVMConstInt(int128, Long.SIZE, 0)), int64);
        LLVMValueRef dropped = binary(LLVMSub, LLVMConstInt(int64, Long.SIZE, 0), leadingZeros(high));
        LLVMValueRef shift = cast(LLVMZExt, dropped, int128);
        LLVMValueRef top = binary(LLVMLShr, size, shift);
        LLVMValueRef inexact = LLVMBuildICmp(builder, LLVMIntNE, binary(LLVMShl, top, shift), size, "");
        LLVMValueRef kept = binary(LLVMOr, cast(LLVMTrunc, top, int64), cast(LLVMZExt, inexact, int64));
        LLVMValueRef exponent = binary(LLVMAdd, dropped, LLVMConstInt(int64, Double.MAX_EXPONENT, 0));
        LLVMValueRef scale =
                cast(LLVMBitCast, binary(LLVMShl, exponent, LLVMConstInt(int64, FRACTION_BITS, 0)), float64);
        LLVMValueRef result = binary(LLVMFMul, cast(LLVMUIToFP, kept, real), LLVMBuildFPCast(builder, scale, real, ""));
        Ir.replace(conversion, LLVMBuildSelect(builder, negative, LLVMBuildFNeg(builder, result, ""), result, ""));
    }

    /** Splits the value at 2^64, which is exact, and converts each half. */
    void toInteger(LLVMValueRef conversion) {
        LLVMValueRef operand = LLVMGetOperand(conversion, 0);
        if (!isWide(LLVMTypeOf(conversion)) || KernelParameters.scalar(LLVMTypeOf(operand)) == null) {
            return;
        }
        LLVMPositionBuilderBefore(builder, conversion);
        LLVMValueRef value = LLVMBuildFPCast(builder, operand, float64, "");
        LLVMValueRef negative = LLVMBuildFCmp(builder, LLVMRealOLT, value, LLVMConstNull(float64), "");
        LLVMValueRef size = LLVMBuildSelect(builder, negative, LLVMBuildFNeg(builder, value, ""), value, "");
        LLVMValueRef high = cast(LLVMFPToUI, binary(LLVMFMul, size, LLVMConstReal(float64, 0x1p-64)), int64);
        LLVMValueRef taken = binary(LLVMFMul, cast(LLVMUIToFP, high, float64), LLVMConstReal(float64, 0x1p64));
        LLVMValueRef low = cast(LLVMFPToUI, binary(LLVMFSub, size, taken), int64);
        LLVMValueRef upper = binary(LLVMShl, cast(LLVMZExt, high, int128), LLVMConstInt(int128, Long.SIZE, 0));
        LLVMValueRef result = negateIf(negative, binary(LLVMOr, upper, cast(LLVMZExt, low, int128)));
        Ir.replace(conversion, LLVMBuildIntCast2(builder, result, LLVMTypeOf(conversion), 0, ""));
    }

    private static boolean isWide(LLVMTypeRef type) {
        return LLVMGetTypeKind(type) == LLVMIntegerTypeKind
                && LLVMGetIntTypeWidth(type) > Long.SIZE
                && LLVMGetIntTypeWidth(type) <= WIDE;
    }

    private LLVMValueRef leadingZeros(LLVMValueRef value) {
        LLVMTypeRef flag = LLVMInt1TypeInContext(LLVMGetModuleContext(module));
        LLVMTypeRef type = Ir.functionType(int64, List.of(int64, flag));
        return Ir.call(builder, type, Ir.declare(module, "llvm.ctlz.i64", type), List.of(value, LLVMConstNull(flag)));
    }

    private LLVMValueRef negateIf(LLVMValueRef condition, LLVMValueRef value) {
        return LLVMBuildSelect(builder, condition, LLVMBuildNeg(builder, value, ""), value, "");
    }

    private LLVMValueRef binary(int opcode, LLVMValueRef left, LLVMValueRef right) {
        return LLVMBuildBinOp(builder, opcode, left, right, "");
    }

    private LLVMValueRef cast(int opcode, LLVMValueRef value, LLVMTypeRef type) {
        return LLVMBuildCast(builder, opcode, value, type, "");
    }
}
