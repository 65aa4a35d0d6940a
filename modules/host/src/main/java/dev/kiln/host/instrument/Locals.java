package dev.kiln.host.instrument;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.Event;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.LLVM.*;
import org.jspecify.annotations.Nullable;

/**
 * The local variables that are left in memory. An access that is known to belong to one is compared with its bounds in place.
 * The sanitizer is told of a variable only if it may meet its address without knowing where it came from.
 */
final class Locals {
    private final Editor ir;
    private final Map<LLVMValueRef, LLVMValueRef> sizes = new HashMap<>();

    Locals(Editor ir) {
        this.ir = ir;
    }

    /** Inlining shows that accesses through {@code this} or a reference are safe, and then their variables can be registers. */
    void promote() {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Marker marker : Marker.all(ir)) {
                if (marker.isAccess() && Pointers.isInsideLocal(ir, marker.address(), marker.size())) {
                    LLVMInstructionEraseFromParent(marker.call());
                    changed = true;
                }
            }
            if (changed) {
                ir.run("function(sroa,early-cse,lcssa)");
            }
        }
    }

    /** Returns the size of a local variable, or null if the value is none. */
    @Nullable
    LLVMValueRef sizeOf(LLVMValueRef root) {
        return sizes.get(root);
    }

    /** Measures a function's variables, and marks where those that escape begin and end. */
    void declare(LLVMValueRef function, LLVMValueRef marker, boolean isThreadBody) {
        List<LLVMValueRef> ending = new ArrayList<>();
        LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
        for (LLVMValueRef alloca : Ir.instructions(function, LLVMAlloca)) {
            LLVMValueRef count = LLVMBuildIntCast2(ir.before(alloca), LLVMGetOperand(alloca, 0), ir.i64, 0, "");
            LLVMValueRef size = LLVMBuildMul(ir.builder, count, ir.int64(ir.sizeOf(LLVMGetAllocatedType(alloca))), "");
            LLVMValueRef variable = alloca;
            if (escapes(alloca)) {
                variable = pad(alloca, size);
                ir.before(LLVMGetNextInstruction(variable));
                mark(marker, Event.LOCAL, variable, size);
                if (!isThreadBody && entry.equals(LLVMGetInstructionParent(variable))) {
                    ending.add(variable);
                }
            }
            sizes.put(variable, size);
        }
        for (int i = 0; i < LLVMCountParams(function); i++) {
            LLVMAttributeRef copied = Attributes.get(function, i + 1, "byval");
            if (copied != null) {
                ir.before(LLVMGetFirstInstruction(entry));
                mark(
                        marker,
                        Event.LOCAL,
                        LLVMGetParam(function, i),
                        ir.int64(ir.sizeOf(LLVMGetTypeAttributeValue(copied))));
                ending.add(LLVMGetParam(function, i));
            }
        }
        for (LLVMValueRef exit : Ir.instructions(function, LLVMRet)) {
            ir.before(exit);
            for (LLVMValueRef variable : ending) {
                mark(marker, Event.LOCAL_END, variable, ir.int64(0));
            }
        }
    }

    private void mark(LLVMValueRef marker, Event event, LLVMValueRef variable, LLVMValueRef size) {
        ir.call(marker, List.of(ir.int64(event.word()), ir.cast(variable, ir.pointer), size));
    }

    private static boolean escapes(LLVMValueRef alloca) {
        Set<LLVMValueRef> seen = new HashSet<>();
        var pending = new ArrayDeque<>(List.of(alloca));
        while (!pending.isEmpty()) {
            LLVMValueRef address = pending.pop();
            for (LLVMValueRef user : Ir.users(address)) {
                switch (LLVMGetInstructionOpcode(user)) {
                    case LLVMGetElementPtr, LLVMAddrSpaceCast, LLVMBitCast, LLVMPHI, LLVMSelect -> {
                        if (seen.add(user)) {
                            pending.push(user);
                        }
                    }
                    case LLVMLoad, LLVMICmp -> {}
                    default -> {
                        if (passesOn(user, address, alloca)) {
                            return true;
                        }
                    }
                }
            }
        }
        return false;
    }

    private static boolean passesOn(LLVMValueRef user, LLVMValueRef address, LLVMValueRef alloca) {
        if (Code.is(user, LLVMStore)) {
            return LLVMGetOperand(user, 0).equals(address);
        }
        if (Marker.is(user)) {
            return !new Marker(user).isAccess() || !alloca.equals(Pointers.root(address));
        }
        return !Code.calleeName(user).startsWith("llvm.");
    }

    /** Leaves a gap after a variable, and keeps others from sharing its memory. */
    private LLVMValueRef pad(LLVMValueRef alloca, LLVMValueRef size) {
        LLVMValueRef bytes = LLVMBuildAdd(ir.builder, size, ir.int64(Checking.GAP), "");
        LLVMValueRef padded = LLVMBuildArrayAlloca(ir.builder, LLVMInt8TypeInContext(ir.context), bytes, "");
        LLVMSetAlignment(padded, Math.max(LLVMGetAlignment(alloca), 16));
        for (LLVMValueRef user : Ir.users(alloca)) {
            if (Code.calleeName(user).startsWith("llvm.lifetime.")) {
                LLVMInstructionEraseFromParent(user);
            }
        }
        Ir.replace(alloca, ir.cast(padded, LLVMTypeOf(alloca)));
        return padded;
    }
}
