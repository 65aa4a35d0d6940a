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
    private final BitSet reentered = new BitSet();

    /** The index of each loop's last backward jump, by that of its first instruction. */
    private final Map<Integer, Integer> loopEnds = new HashMap<>();

    public ControlFlow(Code code) {
        ops = code.ops;
        for (int i = 0; i < ops.size(); i++) {
            for (int target : ops.get(i).targets) {
                starts.set(target);
                starts.set(i + 1);
                if (target <= i && loopEnds.put(target, i) != null) {
                    reentered.set(target);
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
    int lastRoundJump(int header) {
        return loopEnds.getOrDefault(header, header);
    }

    boolean hasSeveralRoundJumps(int header) {
        return reentered.get(header);
    }

    /** Returns the last instruction that can run before one does, which for one in no loop is itself. */
    int endOfOutermostLoop(int index) {
        int last = index;
        for (var loop : loopEnds.entrySet()) {
            last = loop.getKey() < index ? Math.max(last, loop.getValue()) : last;
        }
        return last;
    }

    /** Returns the local variables that the loop with this first instruction assigns, or null if there is none. */
    public @Nullable BitSet assignedInLoop(int header) {
        Integer end = loopEnds.get(header);
        return end == null ? null : variables(header, end, Opcode.Kind.STORE);
    }

    /**
     * Returns, by first instruction, the last of each loop that the source carries on past its last backward jump. That
     * is so where the body ends in {@code if (found) { ...; break; }}, for javac then has the test start the next round.
     */
    public Map<Integer, Integer> longerLoops() {
        Map<Integer, Integer> longer = new TreeMap<>();
        loopEnds.forEach((header, end) -> {
            int exit = exitOfTest(header, end);
            int last = exit < 0 ? lastBreak(end) : exit > end ? exit - 1 : lastRoundJump(exit);
            if (last > end) {
                longer.put(header, last);
            }
        });
        return longer;
    }

    /** Returns where the condition of a {@code while} or a {@code for} leads when it is false, or -1 if there is none. */
    private int exitOfTest(int header, int end) {
        for (Op op : ops.subList(header, end)) {
            if (!op.fallsThrough()) {
                break;
            }
            if (op.targets.length == 1 && (op.targets[0] < header || op.targets[0] > end)) {
                return op.targets[0];
            }
        }
        return -1;
    }

    /** In a loop with no condition, the last {@code break} shows as a jump to the next instruction. */
    private int lastBreak(int end) {
        for (int i = end + 1; i < ops.size() && ops.get(end).fallsThrough(); i++) {
            Op op = ops.get(i);
            if (op.opcode == Opcode.GOTO && op.targets[0] == i + 1) {
                return hasOtherReason(i) ? end : i;
            }
            boolean leavesOuterLoop = op.targets.length == 1 && op.targets[0] <= end;
            if (leavesOuterLoop || (startsLoop(i) && exitOfTest(i, lastRoundJump(i)) < 0)) {
                return end;
            }
        }
        return end;
    }

    /** Returns whether a jump to the next instruction could be the last of a switch, or one over an empty else. */
    private boolean hasOtherReason(int jump) {
        return ops.subList(0, jump).stream()
                .anyMatch(op -> op.opcode == Opcode.TABLESWITCH
                        || op.opcode == Opcode.LOOKUPSWITCH
                        || (op.fallsThrough() && op.targets.length == 1 && op.targets[0] == jump + 1));
    }

    /** Returns the variables that some instructions load, or store. An increment does both. */
    BitSet variables(int from, int to, Opcode.Kind access) {
        var slots = new BitSet();
        for (Op op : ops.subList(from, to)) {
            if (op.opcode.kind() == access || op.opcode.kind() == Opcode.Kind.INCREMENT) {
                slots.set(op.operand);
            }
        }
        return slots;
    }
}
