package dev.kiln.llvm.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMMemoryBufferRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** The C API's linked lists and strings as Java's. Lists are copies, so the IR may change while one is walked. */
public final class Ir {
    private Ir() {}

    /** Wraps {@code IrModule.nativeHandle()}. */
    public static LLVMModuleRef module(long handle) {
        return new LLVMModuleRef(new Address(handle));
    }

    public static List<LLVMValueRef> functions(LLVMModuleRef module) {
        List<LLVMValueRef> all = new ArrayList<>();
        for (var next = LLVMGetFirstFunction(module); next != null; next = LLVMGetNextFunction(next)) {
            all.add(next);
        }
        return all;
    }

    public static List<LLVMValueRef> definedFunctions(LLVMModuleRef module) {
        List<LLVMValueRef> defined = new ArrayList<>();
        for (LLVMValueRef function : functions(module)) {
            if (isDefined(function)) {
                defined.add(function);
            }
        }
        return defined;
    }

    public static List<LLVMValueRef> globals(LLVMModuleRef module) {
        List<LLVMValueRef> all = new ArrayList<>();
        for (var next = LLVMGetFirstGlobal(module); next != null; next = LLVMGetNextGlobal(next)) {
            all.add(next);
        }
        return all;
    }

    /** Returns the functions and the global variables. */
    public static List<LLVMValueRef> symbols(LLVMModuleRef module) {
        List<LLVMValueRef> all = functions(module);
        all.addAll(globals(module));
        return all;
    }

    /** Returns a function's instructions that have this opcode. */
    public static List<LLVMValueRef> instructions(LLVMValueRef function, int opcode) {
        List<LLVMValueRef> all = new ArrayList<>();
        for (var block = LLVMGetFirstBasicBlock(function); block != null; block = LLVMGetNextBasicBlock(block)) {
            for (var next = LLVMGetFirstInstruction(block); next != null; next = LLVMGetNextInstruction(next)) {
                if (LLVMGetInstructionOpcode(next) == opcode) {
                    all.add(next);
                }
            }
        }
        return all;
    }

    /** Returns whether a block branches to itself or to an earlier one. */
    public static boolean branchesBack(LLVMValueRef function) {
        Set<Long> seen = new HashSet<>();
        for (var block = LLVMGetFirstBasicBlock(function); block != null; block = LLVMGetNextBasicBlock(block)) {
            seen.add(block.address());
            LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
            for (int i = LLVMGetNumSuccessors(last) - 1; i >= 0; i--) {
                if (seen.contains(LLVMGetSuccessor(last, i).address())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Returns every instruction of a module. */
    public static List<LLVMValueRef> instructions(LLVMModuleRef module) {
        List<LLVMValueRef> all = new ArrayList<>();
        for (LLVMValueRef function : functions(module)) {
            for (var block = LLVMGetFirstBasicBlock(function); block != null; block = LLVMGetNextBasicBlock(block)) {
                for (var next = LLVMGetFirstInstruction(block); next != null; next = LLVMGetNextInstruction(next)) {
                    all.add(next);
                }
            }
        }
        return all;
    }

    /** Returns, once each, the scalar and vector types that a type is made of. */
    public static List<LLVMTypeRef> leaves(LLVMTypeRef type) {
        List<LLVMTypeRef> leaves = new ArrayList<>();
        addLeaves(type, new HashSet<>(), leaves);
        return leaves;
    }

    private static void addLeaves(LLVMTypeRef type, Set<Long> seen, List<LLVMTypeRef> leaves) {
        if (!seen.add(type.address())) {
            return;
        }
        switch (LLVMGetTypeKind(type)) {
            case LLVMArrayTypeKind -> addLeaves(LLVMGetElementType(type), seen, leaves);
            case LLVMStructTypeKind -> {
                for (int i = 0; i < LLVMCountStructElementTypes(type); i++) {
                    addLeaves(LLVMStructGetTypeAtIndex(type, i), seen, leaves);
                }
            }
            default -> leaves.add(type);
        }
    }

    public static List<LLVMValueRef> users(LLVMValueRef value) {
        List<LLVMValueRef> all = new ArrayList<>();
        for (var use = LLVMGetFirstUse(value); use != null; use = LLVMGetNextUse(use)) {
            all.add(LLVMGetUser(use));
        }
        return all;
    }

    /** Returns the direct calls of a function. */
    public static List<LLVMValueRef> calls(LLVMValueRef function) {
        List<LLVMValueRef> calls = new ArrayList<>();
        for (var use = LLVMGetFirstUse(function); use != null; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsACallInst(user) != null && same(use, LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1))) {
                calls.add(user);
            }
        }
        return calls;
    }

    public static boolean isDefined(LLVMValueRef symbol) {
        return LLVMIsDeclaration(symbol) == 0;
    }

    public static boolean isUsed(LLVMValueRef value) {
        return LLVMGetFirstUse(value) != null;
    }

    public static boolean same(@Nullable Pointer a, @Nullable Pointer b) {
        return a != null && b != null && a.address() == b.address();
    }

    /** Returns the function that holds an instruction. */
    public static LLVMValueRef parent(LLVMValueRef instruction) {
        return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
    }

    public static String name(LLVMValueRef value) {
        BytePointer name = LLVMGetValueName(value);
        return name == null ? "" : name.getString(UTF_8);
    }

    public static void setName(LLVMValueRef value, String name) {
        LLVMSetValueName2(value, name, length(name));
    }

    /** Returns the length that the C API wants beside a string. */
    public static int length(String text) {
        return text.getBytes(UTF_8).length;
    }

    public static String text(LLVMTypeRef type) {
        return message(LLVMPrintTypeToString(type));
    }

    public static String text(LLVMModuleRef module) {
        return message(LLVMPrintModuleToString(module));
    }

    /** Reads and frees a string that LLVM allocated. */
    public static String message(@Nullable BytePointer message) {
        if (message == null || message.isNull()) {
            return "";
        }
        String text = message.getString(UTF_8);
        LLVMDisposeMessage(message);
        return text;
    }

    /** Reads and frees a string that LLVM left in an out parameter. */
    public static String message(PointerPointer<?> slot) {
        return message(new BytePointer(slot.get(0)));
    }

    /** Reads a string that has a length and perhaps no NUL. */
    public static String string(@Nullable BytePointer start, long length) {
        byte[] bytes = new byte[Math.toIntExact(length)];
        if (start != null && length > 0) {
            start.get(bytes);
        }
        return new String(bytes, UTF_8);
    }

    public static String inlineAssembly(LLVMValueRef assembly) {
        try (var memory = new NativeMemory()) {
            var length = new SizeTPointer(memory.allocate(Long.BYTES));
            return string(LLVMGetInlineAsmAsmString(assembly, length), length.get());
        }
    }

    /** Reads and frees a buffer. */
    public static byte[] bytes(LLVMMemoryBufferRef buffer) {
        try {
            byte[] bytes = new byte[Math.toIntExact(LLVMGetBufferSize(buffer))];
            LLVMGetBufferStart(buffer).get(bytes);
            return bytes;
        } finally {
            LLVMDisposeMemoryBuffer(buffer);
        }
    }

    /** Copies bytes into a buffer that the caller, or a parser, must free. */
    public static LLVMMemoryBufferRef buffer(byte[] bytes, String name) {
        try (var memory = new NativeMemory()) {
            return LLVMCreateMemoryBufferWithMemoryRangeCopy(memory.bytes(bytes), bytes.length, memory.string(name));
        }
    }

    public static LLVMTypeRef functionType(LLVMTypeRef result, List<LLVMTypeRef> parameters) {
        try (var memory = new NativeMemory()) {
            return LLVMFunctionType(result, memory.pointers(parameters), parameters.size(), 0);
        }
    }

    /** Returns the function of this name, declaring it if there is none. */
    public static LLVMValueRef declare(LLVMModuleRef module, String name, LLVMTypeRef type) {
        LLVMValueRef function = LLVMGetNamedFunction(module, name);
        return function != null ? function : LLVMAddFunction(module, name, type);
    }

    public static LLVMValueRef call(
            LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef callee, List<LLVMValueRef> arguments) {
        try (var memory = new NativeMemory()) {
            return LLVMBuildCall2(builder, type, callee, memory.pointers(arguments), arguments.size(), "");
        }
    }

    /** Replaces an instruction, and erases it. */
    public static void replace(LLVMValueRef instruction, LLVMValueRef value) {
        LLVMReplaceAllUsesWith(instruction, value);
        LLVMInstructionEraseFromParent(instruction);
    }

    private static final class Address extends Pointer {
        Address(long address) {
            this.address = address;
        }
    }
}
