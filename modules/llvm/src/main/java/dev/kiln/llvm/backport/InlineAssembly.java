package dev.kiln.llvm.backport;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** One PTX instruction in the making. It hands out the placeholders for the arguments and results of a call. */
final class InlineAssembly {
    /** Spells the instruction for a call, or returns null if the call needs none. */
    interface Writer {
        @Nullable
        String write(InlineAssembly call);
    }

    private final List<LLVMValueRef> arguments;
    private final LLVMBuilderRef builder;
    private final LLVMTypeRef resultType;
    private final List<String> constraints = new ArrayList<>();
    private final List<LLVMValueRef> operands = new ArrayList<>();
    private final int results;
    private boolean malformed;
    private boolean pure;

    private InlineAssembly(LLVMTypeRef resultType, List<LLVMValueRef> arguments, LLVMBuilderRef builder) {
        this.builder = builder;
        this.arguments = arguments;
        this.resultType = resultType;
        if (LLVMGetTypeKind(resultType) == LLVMStructTypeKind) {
            for (int i = 0; i < LLVMCountStructElementTypes(resultType); i++) {
                constraints.add("=" + registerClass(LLVMStructGetTypeAtIndex(resultType, i)));
            }
            malformed |= constraints.size() < 2;
        } else if (LLVMGetTypeKind(resultType) != LLVMVoidTypeKind) {
            constraints.add("=" + registerClass(resultType));
        }
        results = constraints.size();
    }

    /** Builds inline assembly with the type and the arguments of a call, or returns null if they do not fit. */
    static @Nullable LLVMValueRef replacing(LLVMValueRef call, Writer writer, LLVMBuilderRef builder) {
        LLVMTypeRef type = LLVMTypeOf(call);
        boolean byLane = LLVMGetTypeKind(type) == LLVMVectorTypeKind && bits(LLVMGetElementType(type)) == Integer.SIZE;
        var ptx = new InlineAssembly(byLane ? structOfLanes(type) : type, Calls.arguments(call), builder);
        String instruction = writer.write(ptx);
        if (instruction == null || ptx.malformed) {
            return null;
        }
        if (ptx.pure && !byLane) {
            return ptx.build(instruction, false);
        }
        ptx.constraints.add("~{memory}");
        LLVMValueRef built = ptx.build(instruction, true);
        var convergent = LLVMCreateEnumAttribute(LLVMGetTypeContext(ptx.resultType), Attributes.kind("convergent"), 0);
        LLVMAddCallSiteAttribute(built, Attributes.FUNCTION, convergent);
        LLVMValueRef result = byLane ? LLVMGetPoison(type) : built;
        for (int i = 0; byLane && i < ptx.results; i++) {
            result = LLVMBuildInsertElement(
                    builder, result, LLVMBuildExtractValue(builder, built, i, ""), ptx.int32(i), "");
        }
        return result;
    }

    private static LLVMTypeRef structOfLanes(LLVMTypeRef vector) {
        List<LLVMTypeRef> lanes = Collections.nCopies(LLVMGetVectorSize(vector), LLVMGetElementType(vector));
        try (var memory = new NativeMemory()) {
            return LLVMStructTypeInContext(LLVMGetTypeContext(vector), memory.pointers(lanes), lanes.size(), 0);
        }
    }

    /** Builds an instruction that makes one value from another, and does nothing else. */
    static LLVMValueRef convert(String opcode, LLVMValueRef value, LLVMTypeRef type, LLVMBuilderRef builder) {
        var ptx = new InlineAssembly(type, List.of(value), builder);
        return ptx.build(opcode + " " + ptx.result() + ", " + ptx.register(0), false);
    }

    int count() {
        return arguments.size();
    }

    /** Returns the placeholder of an argument. */
    String register(int index) {
        return has(index) ? register(arguments.get(index)) : "";
    }

    /** Returns the lanes of an argument, which may be a scalar, as a vector operand. */
    String lanes(int index) {
        if (!has(index) || LLVMGetTypeKind(LLVMTypeOf(arguments.get(index))) != LLVMVectorTypeKind) {
            return "{" + register(index) + "}";
        }
        var vector = new StringJoiner(", ", "{", "}");
        for (int i = 0; i < LLVMGetVectorSize(LLVMTypeOf(arguments.get(index))); i++) {
            vector.add(register(LLVMBuildExtractElement(builder, arguments.get(index), int32(i), "")));
        }
        return vector.toString();
    }

    /** Returns the word that a constant argument selects. */
    String choice(int index, String... words) {
        long chosen = immediate(index);
        malformed |= chosen < 0 || chosen >= words.length;
        return malformed ? "" : words[(int) chosen];
    }

    /** Says that the instruction only computes its result, so that it may be moved or removed. */
    void markPure() {
        pure = true;
    }

    int resultCount() {
        return results;
    }

    private String register(LLVMValueRef value) {
        boolean narrow = Calls.spaceOf(value) == TensorMemory.SPACE;
        LLVMValueRef operand = narrow ? LLVMBuildPtrToInt(builder, value, LLVMTypeOf(int32(0)), "") : value;
        operands.add(operand);
        constraints.add(registerClass(LLVMTypeOf(operand)));
        return "$" + (constraints.size() - 1);
    }

    private LLVMValueRef int32(int value) {
        return LLVMConstInt(LLVMInt32TypeInContext(LLVMGetTypeContext(resultType)), value, 0);
    }

    String address(int index) {
        return "[" + register(index) + "]";
    }

    /** Returns the arguments from one index up to another as a vector operand. */
    String vector(int from, int to) {
        var vector = new StringJoiner(", ", "{", "}");
        for (int i = from; i < to; i++) {
            vector.add(register(i));
        }
        return vector.toString();
    }

    /** Returns the value of an argument that must be a constant. */
    long immediate(int index) {
        if (!has(index) || LLVMIsAConstantInt(arguments.get(index)) == null || bits(index) > Long.SIZE) {
            malformed = true;
            return 0;
        }
        return LLVMConstIntGetZExtValue(arguments.get(index));
    }

    boolean flag(int index) {
        return immediate(index) != 0;
    }

    /** Returns the width of an integer argument, or 0. */
    int bits(int index) {
        return has(index) ? bits(LLVMTypeOf(arguments.get(index))) : 0;
    }

    /** Returns the address space of a pointer argument, or -1. */
    int space(int index) {
        return has(index) ? Calls.spaceOf(arguments.get(index)) : -1;
    }

    /** Returns the placeholder of the only result, or PTX's sink if the call has none. */
    String result() {
        return results == 0 ? "_" : "$0";
    }

    String resultVector() {
        var vector = new StringJoiner(", ", "{", "}");
        for (int i = 0; i < results; i++) {
            vector.add("$" + i);
        }
        return vector.toString();
    }

    private LLVMValueRef build(String instruction, boolean sideEffects) {
        LLVMTypeRef type = Calls.type(resultType, operands);
        String text = instruction.endsWith("; }") ? instruction : instruction + ";";
        String registers = String.join(",", constraints);
        LLVMValueRef assembly = LLVMGetInlineAsm(
                type,
                text,
                Ir.length(text),
                registers,
                registers.length(),
                sideEffects ? 1 : 0,
                0,
                LLVMInlineAsmDialectATT,
                0);
        return Ir.call(builder, type, assembly, operands);
    }

    private boolean has(int index) {
        boolean present = index >= 0 && index < arguments.size();
        malformed |= !present;
        return present;
    }

    private String registerClass(LLVMTypeRef type) {
        int kind = LLVMGetTypeKind(type);
        if (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind) {
            return kind == LLVMFloatTypeKind ? "f" : "d";
        }
        int width = kind == LLVMVectorTypeKind
                ? LLVMGetVectorSize(type) * laneBits(LLVMGetElementType(type))
                : kind == LLVMPointerTypeKind ? Long.SIZE : laneBits(type);
        // The back end keeps a vector in one register only if it is 32 bits of lanes of 8 or 16.
        malformed |= kind == LLVMVectorTypeKind && (width != Integer.SIZE || LLVMGetVectorSize(type) > 4);
        return switch (width) {
            case 1 -> "b";
            case 16 -> "h";
            case 32 -> "r";
            case 64 -> "l";
            default -> {
                malformed = true;
                yield "";
            }
        };
    }

    private static int laneBits(LLVMTypeRef type) {
        int kind = LLVMGetTypeKind(type);
        return kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind ? Short.SIZE : bits(type);
    }

    private static int bits(LLVMTypeRef type) {
        return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    }
}
