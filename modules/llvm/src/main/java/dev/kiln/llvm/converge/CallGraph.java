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
        final Set<Effect> effects = EnumSet.noneOf(Effect.class);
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
            Effect effect = Effect.of(instruction);
            summary.effects.add(effect);
            LLVMValueRef callee = Code.callee(instruction);
            if (effect == Effect.PLAIN && callee != null && Ir.isDefined(callee)) {
                summary.callees.add(callee);
                summary.effects.addAll(of(callee).effects);
            }
        }
        summary.open = false;
        return summary;
    }

    /** Returns what an instruction does, and for a call all that the callee does. */
    Set<Effect> effectsOf(LLVMValueRef instruction) {
        Effect own = Effect.of(instruction);
        LLVMValueRef callee = Code.callee(instruction);
        return own == Effect.PLAIN && callee != null && Ir.isDefined(callee) ? of(callee).effects : Set.of(own);
    }

    /** Returns the functions that a kernel reaches which have one of some effects, and can be inlined. */
    Set<LLVMValueRef> holders(LLVMValueRef kernel, Set<Effect> effects) {
        Set<LLVMValueRef> found = new LinkedHashSet<>();
        addHolders(kernel, effects, found);
        return found;
    }

    private void addHolders(LLVMValueRef function, Set<Effect> effects, Set<LLVMValueRef> found) {
        for (LLVMValueRef callee : of(function).callees) {
            Summary summary = of(callee);
            if (!summary.recursive && summary.effects.stream().anyMatch(effects::contains) && found.add(callee)) {
                addHolders(callee, effects, found);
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
