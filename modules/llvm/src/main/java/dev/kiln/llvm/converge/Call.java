package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** What a call means for the threads around the one that makes it. */
enum Call {
    BALLOT,
    SHUFFLE,
    BARRIER,
    /** A front end's mark on a loop that may wait for another thread. */
    WAIT,
    /** A front end's mark on a thread that has failed a check, and does nothing more but return. */
    STOP,
    /** Something else that may wait for other threads, such as a vendor's own barrier. */
    OPAQUE,
    PLAIN;

    static final String BALLOT_NAME = "kiln.ballot";
    static final String WAIT_NAME = "kiln.hint.wait";
    static final String STOP_NAME = "kiln.hint.stop";

    /** Classifies a function by its own name and attributes, without looking inside. */
    static Call to(LLVMValueRef function) {
        String name = Ir.name(function);
        if (name.startsWith("llvm.")) {
            return Attributes.get(function, Attributes.FUNCTION, "convergent") == null ? PLAIN : OPAQUE;
        }
        return switch (name) {
            case BALLOT_NAME -> BALLOT;
            case "kiln.shuffle.idx", "kiln.shuffle.up", "kiln.shuffle.down", "kiln.shuffle.xor" -> SHUFFLE;
            case "kiln.barrier" -> BARRIER;
            case WAIT_NAME -> WAIT;
            case STOP_NAME -> STOP;
            default -> PLAIN;
        };
    }

    /** Classifies any instruction. Inline assembly and calls through pointers could do anything. */
    static Call of(LLVMValueRef instruction) {
        if (!Code.is(instruction, LLVMCall)) {
            return PLAIN;
        }
        LLVMValueRef callee = Code.callee(instruction);
        return callee == null ? OPAQUE : to(callee);
    }

    boolean isSubgroupOperation() {
        return this == BALLOT || this == SHUFFLE;
    }
}
