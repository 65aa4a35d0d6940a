package dev.kiln.frontend.java;

import java.lang.classfile.Opcode;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a method's blocks start, and where its loops are. */
final class ControlFlow {
    private final List<Op> ops;
    private final BitSet starts = new BitSet();
    private final BitSet inLoop = new BitSet();
    private final Map<Integer, Integer> loopEnds = new HashMap<>();

    ControlFlow(Code code) {
        ops = code.ops;
        for (int i = 0; i < ops.size(); i++) {
            for (int target : ops.get(i).targets) {
                starts.set(target);
                starts.set(i + 1);
                if (target <= i) {
                    inLoop.set(target, i + 1);
                    loopEnds.put(target, i);
                }
            }
        }
        for (Code.Guard guard : code.guards) {
            starts.set(guard.start());
            starts.set(guard.handler());
        }
    }

    boolean startsBlock(int index) {
        return starts.get(index);
    }

    boolean isInLoop(int index) {
        return inLoop.get(index);
    }

    /** Returns the local variables that the loop with this first instruction assigns, or null if there is none. */
    @Nullable
    BitSet assignedInLoop(int header) {
        Integer end = loopEnds.get(header);
        if (end == null) {
            return null;
        }
        var assigned = new BitSet();
        for (Op op : ops.subList(header, end)) {
            if (op.opcode.kind() == Opcode.Kind.STORE || op.opcode.kind() == Opcode.Kind.INCREMENT) {
                assigned.set(op.operand);
            }
        }
        return assigned;
    }
}
