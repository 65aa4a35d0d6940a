package dev.kiln.host.instrument;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.Event;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.bytedeco.llvm.LLVM.*;

/** What the markers of atomic operations learn from inlining. */
final class Atomics {
    private Atomics() {}

    /** Notes which updates have their result used. An exchange whose result is dropped is a store. */
    static void findObservers(Editor ir) {
        for (Marker marker : Marker.all(ir)) {
            if (marker.event() != Event.UPDATE) {
                continue;
            }
            LLVMValueRef update = marker.call();
            while (update != null && !Code.is(update, LLVMAtomicRMW) && !Code.is(update, LLVMAtomicCmpXchg)) {
                update = LLVMGetNextInstruction(update);
            }
            if (update == null || Ir.isUsed(update)) {
                marker.setWord(ir, marker.word() | Event.OBSERVES);
            } else if (Code.is(update, LLVMAtomicRMW) && LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpXchg) {
                marker.setWord(ir, marker.word() - Event.UPDATE.word() + Event.WRITE.word());
            }
        }
    }

    /**
     * Takes the plain read that begins a compare-and-swap loop for an atomic one. Vendors' manuals write it so, and the swap
     * fails if the value is stale.
     */
    static void excuseFirstReads(Editor ir) {
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            for (LLVMValueRef swap : Ir.instructions(function, LLVMAtomicCmpXchg)) {
                excuseSources(ir, swap);
            }
        }
    }

    private static void excuseSources(Editor ir, LLVMValueRef swap) {
        LLVMValueRef object = Pointers.root(LLVMGetOperand(swap, 0));
        Set<LLVMValueRef> seen = new HashSet<>();
        var pending = new ArrayDeque<>(List.of(LLVMGetOperand(swap, 1)));
        while (!pending.isEmpty()) {
            LLVMValueRef value = pending.pop();
            if (!seen.add(value)) {
                continue;
            }
            switch (LLVMGetInstructionOpcode(value)) {
                case LLVMBitCast, LLVMFreeze, LLVMPtrToInt, LLVMIntToPtr -> pending.push(LLVMGetOperand(value, 0));
                case LLVMPHI, LLVMSelect -> Pointers.pushChoices(value, pending);
                case LLVMLoad -> {
                    if (Objects.equals(object, Pointers.root(LLVMGetOperand(value, 0)))) {
                        excuse(ir, value);
                    }
                }
                default -> {}
            }
        }
    }

    private static void excuse(Editor ir, LLVMValueRef load) {
        LLVMValueRef previous = LLVMGetPreviousInstruction(load);
        while (previous != null && !Code.is(previous, LLVMCall)) {
            previous = LLVMGetPreviousInstruction(previous);
        }
        if (previous != null && Marker.is(previous) && new Marker(previous).event() == Event.READ) {
            var read = new Marker(previous);
            read.setWord(ir, read.word() | Event.ATOMIC);
        }
    }
}
