package dev.kiln.llvm.backport;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Newer intrinsics that need no instruction of their own, in terms of plain IR. */
final class NewerOperations {
    private final LLVMBuilderRef builder;
    private final List<LLVMValueRef> arguments;
    private final LLVMTypeRef type;

    private NewerOperations(LLVMValueRef call, LLVMBuilderRef builder) {
        this.builder = builder;
        arguments = Calls.arguments(call);
        type = LLVMTypeOf(call);
    }

    /** Takes an intrinsic's name after {@code llvm.}. */
    static Backports.@Nullable Replacement replacementOf(String name, LLVMBuilderRef builder) {
        if (name.startsWith("clmul.")) {
            return call -> new NewerOperations(call, builder).carrylessProduct();
        } else if (name.startsWith("amdgcn.dead.")) {
            return call ->
                    LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind ? null : LLVMGetPoison(LLVMTypeOf(call));
        }
        return name.equals("amdgcn.cvt.off.f32.i4") ? call -> new NewerOperations(call, builder).sixteenths() : null;
    }

    private @Nullable LLVMValueRef carrylessProduct() {
        if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind
                || LLVMGetIntTypeWidth(type) > 2 * Long.SIZE
                || !takes(type, 2)) {
            return null;
        }
        LLVMValueRef product = LLVMConstNull(type);
        for (int bit = 0; bit < LLVMGetIntTypeWidth(type); bit++) {
            LLVMValueRef mask = LLVMBuildShl(builder, LLVMConstInt(type, 1, 0), LLVMConstInt(type, bit, 0), "");
            LLVMValueRef power = LLVMBuildAnd(builder, arguments.get(1), mask, "");
            product = LLVMBuildXor(builder, product, LLVMBuildMul(builder, arguments.get(0), power, ""), "");
        }
        return product;
    }

    /** The low four bits are a signed number of sixteenths. */
    private @Nullable LLVMValueRef sixteenths() {
        var context = LLVMGetTypeContext(type);
        if (LLVMGetTypeKind(type) != LLVMFloatTypeKind || !takes(LLVMInt32TypeInContext(context), 1)) {
            return null;
        }
        LLVMValueRef low = LLVMBuildTrunc(builder, arguments.getFirst(), LLVMIntTypeInContext(context, 4), "");
        return LLVMBuildFMul(builder, LLVMBuildSIToFP(builder, low, type, ""), LLVMConstReal(type, 1 / 16.0), "");
    }

    private boolean takes(LLVMTypeRef each, int count) {
        return arguments.size() == count
                && arguments.stream().allMatch(argument -> Ir.same(LLVMTypeOf(argument), each));
    }
}
