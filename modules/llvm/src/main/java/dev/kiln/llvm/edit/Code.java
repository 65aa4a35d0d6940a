package dev.kiln.llvm.edit;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.*;
import org.jspecify.annotations.Nullable;

/** Questions about the inside of a function. Lists are copies, so the code may change while one is walked. */
public final class Code {
    private Code() {}

    public static List<LLVMBasicBlockRef> blocks(LLVMValueRef function) {
        List<LLVMBasicBlockRef> all = new ArrayList<>();
        for (var block = LLVMGetFirstBasicBlock(function); block != null; block = LLVMGetNextBasicBlock(block)) {
            all.add(block);
        }
        return all;
    }

    public static List<LLVMValueRef> instructions(LLVMBasicBlockRef block) {
        List<LLVMValueRef> all = new ArrayList<>();
        for (var next = LLVMGetFirstInstruction(block); next != null; next = LLVMGetNextInstruction(next)) {
            all.add(next);
        }
        return all;
    }

    public static List<LLVMValueRef> instructions(LLVMValueRef function) {
        List<LLVMValueRef> all = new ArrayList<>();
        for (LLVMBasicBlockRef block : blocks(function)) {
            all.addAll(instructions(block));
        }
        return all;
    }

    /** Returns the allocas of a function's entry block. */
    public static List<LLVMValueRef> stackSlots(LLVMValueRef function) {
        List<LLVMValueRef> slots = new ArrayList<>();
        for (LLVMValueRef instruction : instructions(LLVMGetEntryBasicBlock(function))) {
            if (is(instruction, LLVMAlloca)) {
                slots.add(instruction);
            }
        }
        return slots;
    }

    public static List<LLVMBasicBlockRef> successors(LLVMBasicBlockRef block) {
        List<LLVMBasicBlockRef> all = new ArrayList<>();
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (int i = 0, count = LLVMGetNumSuccessors(branch); i < count; i++) {
            all.add(LLVMGetSuccessor(branch, i));
        }
        return all;
    }

    public static boolean is(LLVMValueRef value, int opcode) {
        return LLVMGetInstructionOpcode(value) == opcode;
    }

    /** Returns the function that an instruction calls directly, if it does. */
    public static @Nullable LLVMValueRef callee(LLVMValueRef instruction) {
        return is(instruction, LLVMCall) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : null;
    }

    /** Returns the name of {@link #callee}, or "". */
    public static String calleeName(LLVMValueRef instruction) {
        LLVMValueRef callee = callee(instruction);
        return callee == null ? "" : Ir.name(callee);
    }

    public static List<LLVMValueRef> phis(LLVMBasicBlockRef block) {
        List<LLVMValueRef> all = new ArrayList<>();
        for (var next = LLVMGetFirstInstruction(block); is(next, LLVMPHI); next = LLVMGetNextInstruction(next)) {
            all.add(next);
        }
        return all;
    }

    public static LLVMValueRef firstAfterPhis(LLVMBasicBlockRef block) {
        LLVMValueRef instruction = LLVMGetFirstInstruction(block);
        while (is(instruction, LLVMPHI)) {
            instruction = LLVMGetNextInstruction(instruction);
        }
        return instruction;
    }

    public static long alignUp(long offset, long alignment) {
        return (offset + alignment - 1) & -alignment;
    }
}
