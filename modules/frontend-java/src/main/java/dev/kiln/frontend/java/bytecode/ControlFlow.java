package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.Opcode;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where a method's blocks start, and where its loops are. */
public final class ControlFlow {
    private final List<Op> ops;
    private final BitSet starts = new BitSet();

    /** The index of each loop's last backward jump, by that of its first instruction. */
    private final Map<Integer, Integer> loopEnds = new HashMap<>();

    public ControlFlow(Code code) {
        ops = code.ops;
        for (int i = 0; i < ops.size(); i++) {
            for (int target : ops.get(i).targets) {
                starts.set(target);
                starts.set(i + 1);
                if (target <= i) {
                    loopEnds.put(target, i);
                }
            }
        }
        for (Code.Guard guard : code.guards) {
            starts.set(guard.start());
            starts.set(guard.handler());
        }
    }

    public boolean startsBlock(int index) {
        return starts.get(index);
    }

    public boolean startsLoop(int index) {
        return loopEnds.containsKey(index);
    }

    /** Returns the index of the last jump back to an instruction, or the instruction's own if there is none. */
    private int lastRoundJump(int header) {
        return loopEnds.getOrDefault(header, header);
    }

    /** Returns the local variables that the loop with this first instruction assigns, or null if there is none. */
    public @Nullable BitSet assignedInLoop(int header) {
        Integer end = loopEnds.get(header);
        if (end == null) {
            return null;
        }
        var slots = new BitSet();
        for (Op op : ops.subList(header, end)) {
            if (op.opcode.kind() == Opcode.Kind.STORE || op.opcode.kind() == Opcode.Kind.INCREMENT) {
                slots.set(op.operand);
            }
        }
        return slots;
    }

    /**
     * Returns, by first instruction, the last of each loop that the source carries on past its last backward jump. That
     * is so where the body ends in {@code if (found) { ...; break; }}, for javac then has the test start the next round.
     */
    public Map<Integer, Integer> longerLoops() {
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
        for (Op op : ops.subList(header, end)) {
            // A break is a plain jump, so one that has a condition is part of the loop's own.
            if (op.fallsThrough() && op.targets.length == 1 && (op.targets[0] < header || op.targets[0] > end)) {
                return op.targets[0];
            }
        }
        return -1;
    }

    /** In a loop with no condition, the last {@code break} shows as a jump to the next instruction. */
    private int lastBreak(int header, int end) {
        for (int i = end + 1; i < ops.size(); i++) {
            Op op = ops.get(i);
            if (op.opcode == Opcode.GOTO && op.targets[0] == i + 1) {
                return hasOtherReason(header, i) ? end : i;
            }
            boolean leavesOuterLoop = op.targets.length == 1 && op.targets[0] <= end;
            if (leavesOuterLoop || (startsLoop(i) && mayEndInBreak(i))) {
                return end;
            }
        }
        return end;
    }

    /** Returns whether a jump to the next instruction could end a switch or an outer loop, or skip an empty else. */
    private boolean hasOtherReason(int header, int jump) {
        for (int i = 0; i < jump; i++) {
            Op op = ops.get(i);
            if (op.opcode == Opcode.TABLESWITCH
                    || op.opcode == Opcode.LOOKUPSWITCH
                    || (op.fallsThrough() && op.targets.length == 1 && op.targets[0] == jump + 1)
                    || (i < header && startsLoop(i) && mayEndInBreak(i))) {
                return true;
            }
        }
        return false;
    }

    /** Tells a loop that may lack a condition. One whose only test leads to a {@code continue} seems to have one. */
    private boolean mayEndInBreak(int header) {
        int end = lastRoundJump(header);
        int[] before = ops.get(Math.max(end - 1, header)).targets;
        return exitOfTest(header, end) < 0 || (before.length == 1 && before[0] == end + 1);
    }
}
