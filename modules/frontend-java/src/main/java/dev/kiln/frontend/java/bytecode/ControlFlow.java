package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.Opcode;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a method's blocks start, and where its loops are. */
public final class ControlFlow {
    private static final int NOT_PLAIN = Integer.MIN_VALUE;

    private final List<Op> ops;
    private final BitSet starts = new BitSet();
    private final BitSet reentered = new BitSet();

    /** The index of each loop's last backward jump, by that of its first instruction. */
    private final Map<Integer, Integer> loopEnds = new HashMap<>();

    private @Nullable BitSet openEnded;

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

    /** Returns the local variables that the loop with this first instruction assigns, or null if there is none. */
    public @Nullable BitSet assignedInLoop(int header) {
        Integer end = loopEnds.get(header);
        return end == null ? null : variables(header, end, Opcode.Kind.STORE);
    }

    /** Returns whether an instruction is in a loop whose number of rounds may depend on other threads. */
    public boolean isInOpenEndedLoop(int index) {
        if (openEnded == null) {
            openEnded = new BitSet();
            for (var loop : loopEnds.entrySet()) {
                if (!isCounted(loop.getKey(), loop.getValue())) {
                    openEnded.set(loop.getKey(), loop.getValue());
                }
            }
        }
        return openEnded.get(index);
    }

    /** Recognises a {@code for} whose test and update are plain arithmetic on variables that its body leaves alone. */
    private boolean isCounted(int header, int end) {
        int test = header;
        while (growth(ops.get(test)) != NOT_PLAIN) {
            test++;
        }
        int[] exits = ops.get(test).targets;
        if (reentered.get(header) || test >= end || exits.length != 1 || (exits[0] >= header && exits[0] <= end)) {
            return false;
        }
        int update = end;
        for (int i = end - 1, depth = 0; i > test && !starts.get(i + 1) && growth(ops.get(i)) != NOT_PLAIN; i--) {
            depth += growth(ops.get(i));
            update = depth == 0 ? i : update;
        }
        BitSet read = variables(header, test, Opcode.Kind.LOAD);
        boolean advances = read.intersects(variables(update, end, Opcode.Kind.STORE));
        read.or(variables(update, end, Opcode.Kind.LOAD));
        return advances && !read.intersects(variables(header, update, Opcode.Kind.STORE));
    }

    /** Returns how many values an instruction adds to the stack, if it reads no memory that a thread can write. */
    private static int growth(Op op) {
        return switch (op.opcode.kind()) {
            case LOAD, CONSTANT -> 1;
            case STORE -> -1;
            case INCREMENT, CONVERT -> 0;
            case OPERATOR -> op.opcode == Opcode.ARRAYLENGTH || op.opcode.name().endsWith("NEG") ? 0 : -1;
            case FIELD_ACCESS -> op.opcode == Opcode.GETSTATIC ? 1 : op.opcode == Opcode.GETFIELD ? 0 : NOT_PLAIN;
            case INVOKE -> {
                boolean query = op.owner.startsWith(Classes.GPU_PACKAGE)
                        && op.descriptor.startsWith("()")
                        && !op.descriptor.endsWith("V");
                yield !query ? NOT_PLAIN : op.opcode == Opcode.INVOKESTATIC ? 1 : 0;
            }
            default -> NOT_PLAIN;
        };
    }

    /** Returns the variables that some instructions load, or store. An increment does both. */
    private BitSet variables(int from, int to, Opcode.Kind access) {
        var slots = new BitSet();
        for (Op op : ops.subList(from, to)) {
            if (op.opcode.kind() == access || op.opcode.kind() == Opcode.Kind.INCREMENT) {
                slots.set(op.operand);
            }
        }
        return slots;
    }
}
