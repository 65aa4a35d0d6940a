package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where a method's blocks start, and where its loops are. */
public final class ControlFlow {
    private final Code code;
    private final BitSet starts = new BitSet();

    /** The index of each loop's last backward jump, by that of its first instruction. */
    private final Map<Integer, Integer> loopEnds = new HashMap<>();

    private @Nullable Map<Integer, Integer> longerLoops;

    ControlFlow(Code code) {
        this.code = code;
        for (int i = 0; i < code.size(); i++) {
            for (int target : code.jump(i).targets()) {
                starts.set(target);
                starts.set(i + 1);
                if (target <= i) {
                    loopEnds.put(target, i);
                }
            }
        }
        for (Code.Guard guard : code.guards) {
            starts.set(guard.start());
        }
    }

    public boolean startsBlock(int index) {
        return starts.get(index);
    }

    boolean hasLoops() {
        return !loopEnds.isEmpty();
    }

    public boolean startsLoop(int index) {
        return loopEnds.containsKey(index);
    }

    /** Returns the index of the last jump back to an instruction, or the instruction's own if there is none. */
    private int lastRoundJump(int header) {
        return loopEnds.getOrDefault(header, header);
    }

    /** Returns the last instruction of the loop with this first one. */
    public int lastOfLoop(int header) {
        int last = longerLoops().getOrDefault(header, lastRoundJump(header));
        // A loop within may end later, if its test is what starts the next round of this one.
        for (int i = header + 1; i <= last; i++) {
            last = Math.max(last, lastRoundJump(i));
        }
        return last;
    }

    /** Returns the local variables that the loop with this first instruction assigns, or null if there is none. */
    public @Nullable BitSet assignedInLoop(int header) {
        Integer end = loopEnds.get(header);
        if (end == null) {
            return null;
        }
        var slots = new BitSet();
        for (Instruction instruction : code.instructions.subList(header, end)) {
            if (instruction instanceof StoreInstruction store) {
                slots.set(store.slot());
            } else if (instruction instanceof IncrementInstruction increment) {
                slots.set(increment.slot());
            }
        }
        return slots;
    }

    /**
     * Returns, by first instruction, the last of each loop that the source carries on past its last backward jump. That
     * is so where the body ends in {@code if (found) { ...; break; }}, for javac then has the test start the next round.
     */
    public synchronized Map<Integer, Integer> longerLoops() {
        if (longerLoops == null) {
            longerLoops = findLongerLoops();
        }
        return longerLoops;
    }

    private Map<Integer, Integer> findLongerLoops() {
        Map<Integer, Integer> longer = new TreeMap<>();
        loopEnds.forEach((header, end) -> {
            int exit = exitOfTest(header, end);
            int last = exit < 0 ? end : exit > end ? exit - 1 : lastRoundJump(exit);
            last = last <= end && mayEndInBreak(header) ? lastBreak(header, end) : last;
            if (last > end) {
                longer.put(header, last);
            }
        });
        return longer;
    }

    /** Returns where the condition of a {@code while} or a {@code for} leads when it is false, or -1 if there is none. */
    private int exitOfTest(int header, int end) {
        for (int i = header; i < end; i++) {
            // A break is a plain jump, so one that has a condition is part of the loop's own.
            int target = branchTarget(i);
            if (code.fallsThrough(i) && target >= 0 && (target < header || target > end)) {
                return target;
            }
        }
        return -1;
    }

    /** In a loop with no condition, the last {@code break} shows as a jump to the next instruction. */
    private int lastBreak(int header, int end) {
        for (int i = end + 1; i < code.size(); i++) {
            int target = branchTarget(i);
            if (code.opcode(i) == Opcode.GOTO && target == i + 1) {
                return hasOtherReason(header, i) ? end : i;
            }
            boolean leavesOuterLoop = target >= 0 && target <= end;
            if (leavesOuterLoop || (startsLoop(i) && mayEndInBreak(i))) {
                return end;
            }
        }
        return end;
    }

    /** Returns whether a jump to the next instruction could end a switch or an outer loop, or skip an empty else. */
    private boolean hasOtherReason(int header, int jump) {
        for (int i = 0; i < jump; i++) {
            if (code.opcode(i) == Opcode.TABLESWITCH
                    || code.opcode(i) == Opcode.LOOKUPSWITCH
                    || (code.fallsThrough(i) && branchTarget(i) == jump + 1)
                    || (i < header && startsLoop(i) && mayEndInBreak(i))) {
                return true;
            }
        }
        return false;
    }

    /** Tells a loop that may lack a condition. One whose only test leads to a {@code continue} seems to have one. */
    private boolean mayEndInBreak(int header) {
        int end = lastRoundJump(header);
        return exitOfTest(header, end) < 0 || branchTarget(Math.max(end - 1, header)) == end + 1;
    }

    /** Returns the one place where an instruction may jump, or -1. */
    private int branchTarget(int index) {
        List<Integer> targets = code.jump(index).targets();
        return targets.size() == 1 ? targets.getFirst() : -1;
    }
}
