package dev.kiln.llvm.abi;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.Messages;
import dev.kiln.target.DataLayout;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import dev.kiln.target.portable.IrAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Works out a kernel's parameters from its IR. A fault is an {@link IllegalArgumentException} with no place. */
public final class KernelParameters {
    private static final int STACK_SPACE = 5;
    private static final int MAX_FIELDS = 256;
    private static final int MAX_NESTING = 128;

    private KernelParameters() {}

    /** Returns one parameter for each of the function's. */
    static List<Parameter> infer(LLVMValueRef kernel) {
        List<Parameter> parameters = new ArrayList<>();
        int index = 0;
        for (var next = LLVMGetFirstParam(kernel); next != null; next = LLVMGetNextParam(next)) {
            parameters.add(infer(kernel, index++, LLVMTypeOf(next)));
        }
        return parameters;
    }

    /** Returns the declared parameters once they are shown to fit the function's. */
    static List<Parameter> match(List<Parameter> declared, List<Parameter> actual) {
        List<Parameter> parameters = declared;
        if (expand(declared).size() != actual.size()) {
            // MLIR may have used bare pointers already.
            parameters = BarePointers.convention(declared);
        }
        List<Parameter> expected = expand(parameters);
        if (expected.size() != actual.size()) {
            throw new IllegalArgumentException("its signature " + declared + " stands for "
                    + expand(declared).size()
                    + " IR parameters, and it has " + actual.size() + ": " + actual
                    + ". A memref of rank R is two ptr and 1 + 2R i64");
        }
        for (int i = 0; i < actual.size(); i++) {
            if (!fits(expected.get(i), actual.get(i))) {
                throw new IllegalArgumentException("its signature " + declared + " needs IR parameter " + i + " to be "
                        + expected.get(i) + ", and it is " + actual.get(i) + ". Correct the signature");
            }
        }
        return parameters;
    }

    /** Marks the memory that the optimiser has proved the kernel does not write. */
    public static List<Parameter> withReadOnly(List<Parameter> parameters, LLVMValueRef kernel) {
        if (expand(parameters).size() != LLVMCountParams(kernel)) {
            return parameters;
        }
        List<Parameter> result = new ArrayList<>();
        int first = 0;
        for (Parameter parameter : parameters) {
            boolean memory = parameter.role() != Parameter.Role.VALUE
                    && parameter.role() != Parameter.Role.FAULT
                    && parameter.role() != Parameter.Role.TENSOR_MAP;
            boolean read = memory
                    && onlyReads(kernel, first)
                    && (parameter.role() != Parameter.Role.MEMREF || onlyReads(kernel, first + 1));
            result.add(read ? parameter.asReadOnly() : parameter);
            first += parameter.nativeCount();
        }
        return result;
    }

    private static boolean onlyReads(LLVMValueRef kernel, int index) {
        return Attributes.get(kernel, index + 1, "readonly") != null
                || Attributes.get(kernel, index + 1, "readnone") != null;
    }

    private static List<Parameter> expand(List<Parameter> parameters) {
        return KernelSignature.of("", parameters).flattened().parameters();
    }

    private static boolean fits(Parameter expected, Parameter actual) {
        if (expected.role() != actual.role()
                || expected.size() != actual.size()
                || expected.alignment() != actual.alignment()) {
            return false;
        }
        ElementType wanted = expected.type().orElse(null);
        ElementType found = actual.type().orElse(null);
        return wanted == null || found == null || wanted == found || (!wanted.isFloat() && !found.isFloat());
    }

    private static Parameter infer(LLVMValueRef kernel, int index, LLVMTypeRef type) {
        if (LLVMGetTypeKind(type) != LLVMPointerTypeKind) {
            ElementType scalar = scalar(type);
            return scalar != null ? Parameter.scalar(scalar) : aggregate(kernel, type, 1);
        }
        for (String byValue : List.of("byval", "byref")) {
            LLVMAttributeRef pointee = Attributes.get(kernel, index + 1, byValue);
            if (pointee != null) {
                LLVMAttributeRef align = Attributes.get(kernel, index + 1, "align");
                long alignment = align == null ? 1 : LLVMGetEnumAttributeValue(align);
                return aggregate(kernel, LLVMGetTypeAttributeValue(pointee), Math.clamp(alignment, 1, 1 << 30));
            }
        }
        int space = LLVMGetPointerAddressSpace(type);
        if (space == STACK_SPACE) {
            throw new IllegalArgumentException("parameter " + index + " points into address space " + space
                    + ", which the host cannot address. Pass a pointer to global memory");
        }
        String element = Attributes.getString(kernel, index + 1, IrAttributes.ELEMENT);
        return element == null ? Parameter.pointer() : Parameter.pointer(ElementType.parse(element));
    }

    private static Parameter aggregate(LLVMValueRef kernel, LLVMTypeRef type, int leastAlignment) {
        int kind = LLVMGetTypeKind(type);
        if (LLVMTypeIsSized(type) == 0 || kind == LLVMScalableVectorTypeKind || kind == LLVMTargetExtTypeKind) {
            throw new IllegalArgumentException("a parameter cannot have type " + Messages.shorten(Ir.text(type)));
        }
        var layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
        int size = Math.clamp(LLVMABISizeOfType(layout, type), -1, Integer.MAX_VALUE);
        int alignment = Math.max(leastAlignment, LLVMABIAlignmentOfType(layout, type));
        List<Long> offsets = new ArrayList<>();
        DataLayout known = size > 0 ? layoutOf(layout, type, 0, offsets, 0) : null;
        // A packed or an over-aligned struct does not follow C's usual rules.
        if (known != null
                && known.size() == size
                && known.alignment() == alignment
                && offsetsOf(known).equals(offsets)) {
            return Parameter.of(known);
        }
        return Parameter.bytes(size, alignment);
    }

    private static List<Long> offsetsOf(DataLayout layout) {
        return IntStream.range(0, layout.scalars().size())
                .mapToObj(i -> (long) layout.offset(i))
                .toList();
    }

    /** Adds where LLVM puts each scalar of a type. Returns null for arrays, pointers and whatever else has no layout. */
    private static @Nullable DataLayout layoutOf(
            LLVMTargetDataRef target, LLVMTypeRef type, long offset, List<Long> offsets, int depth) {
        boolean vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
        ElementType scalar = scalar(vector ? LLVMGetElementType(type) : type);
        if (scalar != null) {
            int length = vector ? LLVMGetVectorSize(type) : 1;
            if (offsets.size() + (long) length > MAX_FIELDS || (vector && scalar == ElementType.I1)) {
                return null;
            }
            for (long i = 0; i < length; i++) {
                offsets.add(offset + i * scalar.size());
            }
            return vector ? DataLayout.vector(scalar, length) : DataLayout.scalar(scalar);
        }
        int count = LLVMGetTypeKind(type) == LLVMStructTypeKind && depth < MAX_NESTING
                ? LLVMCountStructElementTypes(type)
                : 0;
        List<DataLayout> members = new ArrayList<>();
        boolean padded = false;
        boolean afterPadding = false;
        for (int i = 0; i < count; i++) {
            long at = offset + LLVMOffsetOfElement(target, type, i);
            LLVMTypeRef field = LLVMStructGetTypeAtIndex(type, i);
            // Clang writes float2 and its like as plain structs, and their alignment as arrays of bytes around them.
            if (isBytes(field) && !afterPadding) {
                afterPadding = true;
                continue;
            }
            DataLayout member = layoutOf(target, field, at, offsets, depth + 1);
            member = member != null && afterPadding ? asVector(member) : member;
            if (member == null) {
                return null;
            }
            padded |= afterPadding;
            afterPadding = false;
            members.add(member);
        }
        return members.isEmpty() || (afterPadding && !padded) ? null : DataLayout.struct(members);
    }

    private static boolean isBytes(LLVMTypeRef type) {
        return LLVMGetTypeKind(type) == LLVMArrayTypeKind && scalar(LLVMGetElementType(type)) == ElementType.I8;
    }

    private static @Nullable DataLayout asVector(DataLayout struct) {
        List<ElementType> scalars = struct.scalars();
        boolean alike = scalars.size() > 1 && Set.copyOf(scalars).size() == 1 && scalars.getFirst() != ElementType.I1;
        return alike ? DataLayout.vector(scalars.getFirst(), scalars.size()) : null;
    }

    public static @Nullable ElementType scalar(LLVMTypeRef type) {
        return switch (LLVMGetTypeKind(type)) {
            case LLVMHalfTypeKind -> ElementType.F16;
            case LLVMBFloatTypeKind -> ElementType.BF16;
            case LLVMFloatTypeKind -> ElementType.F32;
            case LLVMDoubleTypeKind -> ElementType.F64;
            case LLVMIntegerTypeKind ->
                switch (LLVMGetIntTypeWidth(type)) {
                    case 1 -> ElementType.I1;
                    case 8 -> ElementType.I8;
                    case 16 -> ElementType.I16;
                    case 32 -> ElementType.I32;
                    case 64 -> ElementType.I64;
                    default -> null;
                };
            default -> null;
        };
    }
}
