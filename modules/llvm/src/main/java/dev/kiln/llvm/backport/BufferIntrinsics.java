package dev.kiln.llvm.backport;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.backport.Backports.Replacement;
import dev.kiln.llvm.internal.Ir;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** AMD's intrinsics for buffers and direct loads, which later releases made more general. */
final class BufferIntrinsics {
    private static final int GLOBAL_SPACE = 1;
    private static final int FAT_POINTER_SPACE = 7;
    private static final int RESOURCE_SPACE = 8;

    private BufferIntrinsics() {}

    /** Takes a name without its {@code llvm.amdgcn.}. */
    static @Nullable Replacement replacementOf(String intrinsic, LLVMBuilderRef builder) {
        if (intrinsic.startsWith("make.buffer.rsrc.p7.") || intrinsic.startsWith("make.buffer.rsrc.p8.")) {
            return call -> makeResource(call, builder);
        } else if (intrinsic.startsWith("load.to.lds.")) {
            return call -> loadToShared(call, builder);
        }
        return null;
    }

    /** The newer form may give a fat pointer, and takes a size of 64 bits. Descriptors before gfx1250 hold 32. */
    private static @Nullable LLVMValueRef makeResource(LLVMValueRef call, LLVMBuilderRef builder) {
        List<LLVMValueRef> arguments = Calls.arguments(call);
        if (arguments.size() != 4
                || Calls.spaceOf(call) < 0
                || LLVMGetTypeKind(LLVMTypeOf(arguments.get(2))) != LLVMIntegerTypeKind) {
            return null;
        }
        var context = LLVMGetTypeContext(LLVMTypeOf(call));
        arguments.set(2, LLVMBuildIntCast2(builder, arguments.get(2), LLVMInt32TypeInContext(context), 0, ""));
        String older = "llvm.amdgcn.make.buffer.rsrc.p" + Calls.spaceOf(arguments.getFirst());
        LLVMValueRef resource =
                call(older, LLVMPointerTypeInContext(context, RESOURCE_SPACE), arguments, call, builder);
        return LLVMBuildPointerCast(builder, resource, LLVMTypeOf(call), "");
    }

    /** LLVM 20 has one form for global memory, and one for a buffer resource and an offset. */
    private static @Nullable LLVMValueRef loadToShared(LLVMValueRef call, LLVMBuilderRef builder) {
        List<LLVMValueRef> arguments = Calls.arguments(call);
        int space = arguments.size() == 5 ? Calls.spaceOf(arguments.getFirst()) : -1;
        var context = LLVMGetTypeContext(LLVMTypeOf(call));
        if (space == 0 || space == GLOBAL_SPACE) {
            LLVMTypeRef global = LLVMPointerTypeInContext(context, GLOBAL_SPACE);
            arguments.set(0, LLVMBuildPointerCast(builder, arguments.getFirst(), global, ""));
            return call("llvm.amdgcn.global.load.lds", LLVMTypeOf(call), arguments, call, builder);
        } else if (space != FAT_POINTER_SPACE) {
            return null;
        }
        // A fat pointer is a resource of 128 bits above an offset of 32.
        LLVMTypeRef word = LLVMInt32TypeInContext(context);
        LLVMTypeRef wide = LLVMIntTypeInContext(context, 160);
        LLVMValueRef bits = LLVMBuildPtrToInt(builder, arguments.getFirst(), wide, "");
        LLVMValueRef upper = LLVMBuildLShr(builder, bits, LLVMConstInt(wide, Integer.SIZE, 0), "");
        arguments.set(0, LLVMBuildIntToPtr(builder, upper, LLVMPointerTypeInContext(context, RESOURCE_SPACE), ""));
        arguments.addAll(3, List.of(LLVMBuildTrunc(builder, bits, word, ""), LLVMConstInt(word, 0, 0)));
        return call("llvm.amdgcn.raw.ptr.buffer.load.lds", LLVMTypeOf(call), arguments, call, builder);
    }

    private static LLVMValueRef call(
            String name,
            LLVMTypeRef result,
            List<LLVMValueRef> arguments,
            LLVMValueRef beside,
            LLVMBuilderRef builder) {
        LLVMTypeRef type = Calls.type(result, arguments);
        return Ir.call(builder, type, Ir.declare(LLVMGetGlobalParent(Ir.parent(beside)), name, type), arguments);
    }
}
