package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.Opcode;
import java.util.BitSet;
import java.util.List;

/**
 * Tells the loops that end whatever other threads do from those that may not. A thread that fails leaves flags unset
 * and memory unwritten, so only a <em>plain</em> value, which owes nothing to memory or to other lanes, can be trusted.
 */
public final class Termination {
    private static final int NOT_ARITHMETIC = Integer.MIN_VALUE;

    /** The most variables to trace for one loop, beyond which it is taken not to end. */
    private static final int MAX_TRACED = 32;

    private final List<Op> ops;
    private final ControlFlow flow;
    private final boolean plainParameters;
    private final BitSet traced = new BitSet();

    public Termination(Code code, ControlFlow flow, boolean plainParameters) {
        ops = code.ops;
        this.flow = flow;
        this.plainParameters = plainParameters;
    }

    /** Recognises a {@code for} whose test and update are arithmetic on variables that its body leaves alone. */
    public boolean surelyEnds(int header) {
        int end = flow.lastRoundJump(header);
        int test = header;
        while (growth(ops.get(test)) != NOT_ARITHMETIC) {
            test++;
        }
        int[] exits = ops.get(test).targets;
        if (flow.hasSeveralRoundJumps(header)
                || test >= end
                || exits.length != 1
                || (exits[0] >= header && exits[0] <= end)) {
            return false;
        }
        int update = end;
        for (int i = end - 1, depth = 0;
                i > test && !flow.startsBlock(i + 1) && growth(ops.get(i)) != NOT_ARITHMETIC;
                i--) {
            depth += growth(ops.get(i));
            update = depth == 0 ? i : update;
        }
        BitSet read = flow.variables(header, test, Opcode.Kind.LOAD);
        BitSet counters = flow.variables(update, end, Opcode.Kind.STORE);
        boolean advances = read.intersects(counters);
        BitSet steps = flow.variables(update, end, Opcode.Kind.LOAD);
        read.or(steps);
        if (!advances || read.intersects(flow.variables(header, update, Opcode.Kind.STORE))) {
            return false;
        }
        // From any start to any limit, halving takes a few rounds, and adding no more than a lone loop gets through.
        if (halves(test, end) || (adds(end) && isLone(test, end))) {
            steps.andNot(counters);
            read = steps;
        }
        traced.clear();
        return read.stream().allMatch(slot -> isPlain(slot, header));
    }

    private boolean halves(int test, int end) {
        Opcode operator = ops.get(end - 2).opcode;
        return ops.get(test).opcode == Opcode.IFLE
                && (operator == Opcode.IDIV || operator == Opcode.ISHR || operator == Opcode.IUSHR);
    }

    private boolean adds(int end) {
        return ops.get(end - 1).opcode == Opcode.IINC
                || List.of(Opcode.IADD, Opcode.ISUB, Opcode.LADD, Opcode.LSUB).contains(ops.get(end - 2).opcode);
    }

    /** Returns whether a loop has neither another in it nor a barrier, which would make a long run an endless one. */
    private boolean isLone(int test, int end) {
        for (int i = test + 1; i < end; i++) {
            if (flow.startsLoop(i) || ops.get(i).name.equals("barrier")) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether a variable is plain as control first comes to an instruction. */
    private boolean isPlain(int slot, int at) {
        int start = at;
        while (start > 0 && ops.get(start - 1).targets.length == 0 && (start == at || !flow.startsBlock(start))) {
            start--;
            if (stores(start, slot)) {
                return storesPlain(start);
            }
        }
        boolean stored = false;
        for (int i = 0, last = flow.endOfOutermostLoop(at); i < last; i++) {
            if (stores(i, slot)) {
                if (!storesPlain(i)) {
                    return false;
                }
                stored = true;
            }
        }
        return stored || plainParameters;
    }

    private boolean stores(int index, int slot) {
        return ops.get(index).opcode.kind() == Opcode.Kind.STORE && ops.get(index).operand == slot;
    }

    private boolean storesPlain(int store) {
        if (traced.get(store)) {
            return true;
        }
        traced.set(store);
        for (int i = store - 1, missing = 1; missing > 0; i--) {
            Op op = ops.get(Math.max(i, 0));
            // A shared array has a constant length, and nothing else of it is arithmetic.
            int growth = isOfGpu(op) && op.name.startsWith("shared") ? 0 : growth(op);
            if (i < 0 || flow.startsBlock(i + 1) || growth == NOT_ARITHMETIC || traced.cardinality() > MAX_TRACED) {
                return false;
            }
            if (op.opcode.kind() == Opcode.Kind.LOAD && !isPlain(op.operand, i)) {
                return false;
            }
            missing -= growth;
        }
        return true;
    }

    /** Returns how many values an instruction adds to the stack, if it reads no memory that a thread can write. */
    private static int growth(Op op) {
        return switch (op.opcode.kind()) {
            case LOAD, CONSTANT -> 1;
            case STORE -> -1;
            case INCREMENT, CONVERT -> 0;
            case OPERATOR -> op.opcode == Opcode.ARRAYLENGTH || op.opcode.name().endsWith("NEG") ? 0 : -1;
            case FIELD_ACCESS -> op.opcode == Opcode.GETSTATIC ? 1 : op.opcode == Opcode.GETFIELD ? 0 : NOT_ARITHMETIC;
            case INVOKE -> {
                boolean query = isOfGpu(op) && op.descriptor.startsWith("()") && !op.descriptor.endsWith("V");
                yield !query ? NOT_ARITHMETIC : op.opcode == Opcode.INVOKESTATIC ? 1 : 0;
            }
            default -> NOT_ARITHMETIC;
        };
    }

    private static boolean isOfGpu(Op op) {
        return op.owner.startsWith(Classes.GPU_PACKAGE);
    }
}
