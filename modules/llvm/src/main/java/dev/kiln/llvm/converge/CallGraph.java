package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** What each function does with other threads, directly or through the functions that it calls. */
final class CallGraph {
    private static final long MAX_SIZE = 1L << 40;

    /** What is known of one defined function. */
    static final class Summary {
        final Set<Call> calls = EnumSet.noneOf(Call.class);
        private final List<LLVMValueRef> callees = new ArrayList<>();
        private long instructions;
        private boolean open = true;
        private boolean recursive;
    }

    private final Map<LLVMValueRef, Summary> summaries = new HashMap<>();

    Summary of(LLVMValueRef function) {
        Summary summary = summaries.get(function);
        if (summary != null) {
            summary.recursive |= summary.open;
            return summary;
        }
        summary = new Summary();
        summaries.put(function, summary);
        for (LLVMValueRef instruction : Code.instructions(function)) {
            summary.instructions++;
            Call call = Call.of(instruction);
            summary.calls.add(call);
            LLVMValueRef callee = Code.callee(instruction);
            if (call == Call.PLAIN && callee != null && Ir.isDefined(callee)) {
                summary.callees.add(callee);
                summary.calls.addAll(of(callee).calls);
            }
        }
        summary.open = false;
        return summary;
    }

    /** Returns whether a call that was not inlined may wait for other threads. */
    boolean mayBlock(LLVMValueRef instruction) {
        LLVMValueRef callee = Code.callee(instruction);
        if (callee == null || !Ir.isDefined(callee) || Call.to(callee) != Call.PLAIN) {
            return Call.of(instruction) == Call.OPAQUE;
        }
        return of(callee).calls.stream().anyMatch(call -> call != Call.PLAIN && call != Call.STOP);
    }

    /** Returns the functions that a kernel reaches which make one of some calls, and can be inlined. */
    Set<LLVMValueRef> holders(LLVMValueRef kernel, Set<Call> calls) {
        Set<LLVMValueRef> found = new LinkedHashSet<>();
        addHolders(kernel, calls, found);
        return found;
    }

    private void addHolders(LLVMValueRef function, Set<Call> calls, Set<LLVMValueRef> found) {
        for (LLVMValueRef callee : of(function).callees) {
            Summary summary = of(callee);
            if (!summary.recursive && summary.calls.stream().anyMatch(calls::contains) && found.add(callee)) {
                addHolders(callee, calls, found);
            }
        }
    }

    /** Returns how many instructions inlining some functions would add to a kernel, over one copy of each. */
    long growth(LLVMValueRef kernel, Collection<LLVMValueRef> inlined) {
        long once = of(kernel).instructions;
        for (LLVMValueRef function : inlined) {
            once += of(function).instructions;
        }
        return size(kernel, inlined, new HashMap<>()) - once;
    }

    private long size(LLVMValueRef function, Collection<LLVMValueRef> inlined, Map<LLVMValueRef, Long> known) {
        Long size = known.get(function);
        if (size == null) {
            size = of(function).instructions;
            for (LLVMValueRef callee : of(function).callees) {
                size = Math.min(MAX_SIZE, size + (inlined.contains(callee) ? size(callee, inlined, known) : 0));
            }
            known.put(function, size);
        }
        return size;
    }
}
