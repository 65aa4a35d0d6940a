package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.Instruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which local variables may still be read, before each instruction. */
public final class Liveness {
    /** Neighbours share a set where they can, so none is changed once it is here. */
    private final BitSet[] live;

    /** By where their {@code try} starts, from which they are visited for their errors. */
    private final Map<Integer, List<Integer>> handlers = new HashMap<>();

    Liveness(Code code, boolean loops) {
        live = new BitSet[code.size()];
        Arrays.fill(live, new BitSet());
        for (Code.Guard guard : code.guards) {
            if (guard.handler() > guard.start() && !code.isImplicit(guard)) {
                handlers.computeIfAbsent(guard.start(), _ -> new ArrayList<>()).add(guard.handler());
            }
        }
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = code.size() - 1; i >= 0; i--) {
                BitSet before = before(code, i);
                for (int handler : handlers.isEmpty() ? List.<Integer>of() : handlersFrom(i)) {
                    before = union(before, live[handler]);
                }
                changed |= !before.equals(live[i]);
                live[i] = before;
            }
            changed &= loops;
        }
    }

    public List<Integer> handlersFrom(int index) {
        return handlers.getOrDefault(index, List.of());
    }

    public boolean isLive(int slot, int index) {
        return live[index].get(slot);
    }

    private BitSet before(Code code, int index) {
        BitSet after = code.fallsThrough(index) ? live[index + 1] : new BitSet();
        for (int target : code.jump(index).targets()) {
            after = union(after, live[target]);
        }
        Instruction instruction = code.at(index);
        if (instruction instanceof StoreInstruction store) {
            return with(after, store.slot(), false);
        }
        if (instruction instanceof IncrementInstruction increment) {
            return with(after, increment.slot(), true);
        }
        return instruction instanceof LoadInstruction load ? with(after, load.slot(), true) : after;
    }

    private static BitSet with(BitSet slots, int slot, boolean set) {
        if (slots.get(slot) == set) {
            return slots;
        }
        var changed = (BitSet) slots.clone();
        changed.set(slot, set);
        return changed;
    }

    private static BitSet union(BitSet first, BitSet second) {
        var both = (BitSet) first.clone();
        both.or(second);
        return both;
    }
}
