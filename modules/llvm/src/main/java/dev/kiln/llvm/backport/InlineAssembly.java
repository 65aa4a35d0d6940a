package dev.kiln.llvm.backport;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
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
    private final LLVMTypeRef resultType;
    private final List<String> constraints = new ArrayList<>();
    private final List<LLVMValueRef> operands = new ArrayList<>();
    private final int results;
    private boolean malformed;

    private InlineAssembly(LLVMTypeRef resultType, List<LLVMValueRef> arguments) {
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
        var ptx = new InlineAssembly(LLVMTypeOf(call), Calls.arguments(call));
        String instruction = writer.write(ptx);
        if (instruction == null || ptx.malformed) {
            return null;
        }
        ptx.constraints.add("~{memory}");
        LLVMValueRef built = ptx.build(instruction, true, builder);
        var convergent = LLVMCreateEnumAttribute(LLVMGetTypeContext(ptx.resultType), Attributes.kind("convergent"), 0);
        LLVMAddCallSiteAttribute(built, Attributes.FUNCTION, convergent);
        return built;
    }

    /** Builds an instruction that makes one value from another, and does nothing else. */
    static LLVMValueRef convert(String opcode, LLVMValueRef value, LLVMTypeRef type, LLVMBuilderRef builder) {
        var ptx = new InlineAssembly(type, List.of(value));
        return ptx.build(opcode + " " + ptx.result() + ", " + ptx.register(0), false, builder);
    }

    int count() {
        return arguments.size();
    }

    /** Returns the placeholder of an argument. */
    String register(int index) {
        if (!has(index)) {
            return "";
        }
        operands.add(arguments.get(index));
        constraints.add(registerClass(LLVMTypeOf(arguments.get(index))));
        return "$" + (constraints.size() - 1);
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

    private LLVMValueRef build(String instruction, boolean sideEffects, LLVMBuilderRef builder) {
        LLVMTypeRef type = Calls.type(resultType, operands);
        String text = instruction + ";";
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
        return switch (LLVMGetTypeKind(type) == LLVMPointerTypeKind ? Long.SIZE : bits(type)) {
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

    private static int bits(LLVMTypeRef type) {
        return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    }
}
