package dev.kiln.opencl.translate;

import static dev.kiln.opencl.spirv.Scalar.F32;
import static dev.kiln.opencl.spirv.Scalar.F64;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.opencl.spirv.Scalar;
import dev.kiln.opencl.spirv.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Takes LLVM's types apart: a value of any type is the list of its scalars. */
final class Types {
    private static final int MAX_SCALARS = 16_384;

    private final LLVMTargetDataRef layout;
    private final Map<LLVMTypeRef, List<Part>> known = new HashMap<>();

    /** A scalar, and the bit at which it starts in memory. */
    record Part(Scalar type, long bit) {}

    Types(LLVMModuleRef module) {
        layout = LLVMGetModuleDataLayout(module);
    }

    List<Part> parts(LLVMTypeRef type) {
        List<Part> parts = known.get(type);
        if (parts == null) {
            parts = new ArrayList<>();
            collect(type, 0, parts);
            known.put(type, parts);
        }
        return parts;
    }

    private void collect(LLVMTypeRef type, long bit, List<Part> parts) {
        if (members(type) > MAX_SCALARS || parts.size() > MAX_SCALARS) {
            throw new Unsupported("a value of over " + MAX_SCALARS + " numbers", "Keep it in memory");
        } else if (isComposite(type)) {
            for (int i = 0; i < members(type); i++) {
                collect(member(type, i), bit + bitOf(type, i), parts);
            }
        } else if (LLVMGetTypeKind(type) != LLVMVoidTypeKind) {
            parts.add(new Part(scalar(type), bit));
        }
    }

    static boolean isComposite(LLVMTypeRef type) {
        int kind = LLVMGetTypeKind(type);
        return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind;
    }

    static int members(LLVMTypeRef type) {
        return switch (LLVMGetTypeKind(type)) {
            case LLVMStructTypeKind -> LLVMCountStructElementTypes(type);
            case LLVMArrayTypeKind -> Math.clamp(LLVMGetArrayLength2(type), 0, Integer.MAX_VALUE);
            case LLVMVectorTypeKind -> LLVMGetVectorSize(type);
            default -> 0;
        };
    }

    static LLVMTypeRef member(LLVMTypeRef type, int index) {
        return LLVMGetTypeKind(type) == LLVMStructTypeKind
                ? LLVMStructGetTypeAtIndex(type, index)
                : LLVMGetElementType(type);
    }

    long bitOf(LLVMTypeRef type, int index) {
        return switch (LLVMGetTypeKind(type)) {
            case LLVMStructTypeKind -> Byte.SIZE * LLVMOffsetOfElement(layout, type, index);
            case LLVMArrayTypeKind -> Byte.SIZE * bytes(LLVMGetElementType(type)) * index;
            default -> LLVMSizeOfTypeInBits(layout, LLVMGetElementType(type)) * index;
        };
    }

    long bytes(LLVMTypeRef type) {
        return LLVMABISizeOfType(layout, type);
    }

    int alignment(LLVMTypeRef type) {
        return LLVMABIAlignmentOfType(layout, type);
    }

    /** Returns a scalar type, or that of a vector's elements. */
    static Scalar scalar(LLVMTypeRef type) {
        int kind = LLVMGetTypeKind(type);
        if (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= Long.SIZE) {
            return Scalar.integer(LLVMGetIntTypeWidth(type));
        }
        return switch (kind) {
            case LLVMVectorTypeKind -> scalar(LLVMGetElementType(type));
            case LLVMFloatTypeKind -> F32;
            case LLVMDoubleTypeKind -> F64;
            case LLVMHalfTypeKind -> Scalar.HALF;
            case LLVMBFloatTypeKind -> Scalar.BFLOAT;
            case LLVMPointerTypeKind -> Scalar.pointer(storage(LLVMGetPointerAddressSpace(type)));
            default ->
                throw new Unsupported("the type " + text(LLVMPrintTypeToString(type)), "Use numbers of up to 64 bits");
        };
    }

    private static Storage storage(int addressSpace) {
        return switch (addressSpace) {
            case 0 -> Storage.Function;
            case 1 -> Storage.CrossWorkgroup;
            case 3 -> Storage.Workgroup;
            case SpirvWriter.GENERIC_SPACE -> Storage.Generic;
            default -> throw new Unsupported("a pointer to address space " + addressSpace, "Use a plain pointer");
        };
    }

    static String text(BytePointer message) {
        String text = message.getString(UTF_8).strip();
        LLVMDisposeMessage(message);
        return text.length() > 200 ? text.substring(0, 200) + "..." : text;
    }

    static String name(LLVMValueRef value) {
        return LLVMGetValueName(value).getString(UTF_8);
    }
}
