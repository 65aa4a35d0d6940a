package dev.kiln.llvm.converge;

import static dev.kiln.target.portable.Effect.SPANS_LANES;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.portable.Operation;
import dev.kiln.target.portable.Overload;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** What an instruction means for the threads around the one that runs it. */
enum Effect {
    /** A ballot, or a request for the mask that one would span. */
    BALLOT,
    SHUFFLE,
    BARRIER,
    /** An atomic operation whose result is used. */
    ATOMIC_READ,
    /** A fence that orders everything. A weaker one is part of a barrier. */
    FENCE,
    /** A front end's mark on a loop that may wait for another thread. */
    WAIT,
    /** A front end's mark on a barrier that must also see the stores of the threads that have returned. */
    AFTER_RETURNS,
    /** The mark of a place by which the lanes that fail or return before it must have made their last stores. */
    CATCH_UP,
    /** A front end's mark on a thread that has failed a check, and does nothing more but return. */
    STOP,
    /** A back end's own operation on the lanes of a subgroup. */
    OPAQUE_SUBGROUP,
    /** Something else that may wait for other threads, such as a back end's own barrier. */
    OPAQUE,
    PLAIN;

    static final String CATCH_UP_NAME = "kiln.hint.catch_up";

    /** Classifies a call of a function by its name and attributes, without looking inside. */
    static Effect ofCalling(LLVMValueRef function) {
        String name = Ir.name(function);
        if (name.startsWith("llvm.") && Attributes.get(function, Attributes.FUNCTION, "convergent") != null) {
            return name.contains("bar") && !name.contains("warp") ? OPAQUE : OPAQUE_SUBGROUP;
        }
        Overload overload = Operation.find(name);
        if (overload == null) {
            return name.equals(CATCH_UP_NAME) ? CATCH_UP : PLAIN;
        }
        // What has an expansion has been given it, and is judged by the calls in there.
        return switch (overload.operation()) {
            case BALLOT, LANES -> BALLOT;
            case BARRIER -> BARRIER;
            case HINT_WAIT -> WAIT;
            case HINT_AFTER_RETURNS -> AFTER_RETURNS;
            case HINT_STOP -> STOP;
            default -> overload.operation().has(SPANS_LANES) && !overload.hasExpansion() ? SHUFFLE : PLAIN;
        };
    }

    /** Inline assembly and calls through pointers could do anything. */
    static Effect of(LLVMValueRef instruction) {
        return switch (LLVMGetInstructionOpcode(instruction)) {
            case LLVMAtomicRMW, LLVMAtomicCmpXchg -> Ir.isUsed(instruction) ? ATOMIC_READ : PLAIN;
            case LLVMLoad -> LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic ? ATOMIC_READ : PLAIN;
            case LLVMFence -> LLVMGetOrdering(instruction) == LLVMAtomicOrderingSequentiallyConsistent ? FENCE : PLAIN;
            case LLVMCall -> {
                LLVMValueRef callee = Code.callee(instruction);
                yield callee == null ? OPAQUE : ofCalling(callee);
            }
            default -> PLAIN;
        };
    }

    boolean isSubgroupOperation() {
        return this == BALLOT || this == SHUFFLE;
    }

    /** Returns whether a thread may be held up here until others come. */
    boolean mayBlock() {
        return isSubgroupOperation() || this == BARRIER || this == OPAQUE_SUBGROUP || this == OPAQUE;
    }
}
