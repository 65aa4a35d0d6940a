package dev.kiln.frontend.java.needs;

import dev.kiln.target.portable.Step;
import dev.kiln.target.portable.Step.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Integer expressions that a launch can work out. A term is the number of its last step. Equal terms have equal numbers, and
 * constants are folded.
 */
final class Terms {
    /** A value that a launch cannot work out. So is whatever depends on it. */
    static final int UNKNOWN = -1;

    /** The value on a path that does not come to where it is used. */
    static final int ABSENT = -2;

    /** These bound the time and the stack that helpers which call each other twice can take. */
    private static final int MAX_DEPTH = 100;

    private static final int MAX_STEPS = 100_000;

    /** Gives the terms that a function's parameters stand for in a call. */
    interface Arguments {
        int term(int parameter);
    }

    private final List<Step> steps = new ArrayList<>();
    private final List<Integer> depths = new ArrayList<>();
    private final Map<Step, Integer> numbers = new HashMap<>();

    final int never = constant(1, 0);
    final int always = constant(1, -1);

    int constant(int bits, long value) {
        int unused = Long.SIZE - bits;
        return of(Op.CONSTANT, bits, (value << unused) >> unused);
    }

    @Nullable
    Long valueOf(int term) {
        return term >= 0 && steps.get(term).op() == Op.CONSTANT
                ? steps.get(term).value()
                : null;
    }

    int of(Op op, int bits, long value, int... operands) {
        int[] all = new int[3];
        long[] known = new long[3];
        boolean folds = operands.length > 0;
        int depth = 0;
        for (int i = 0; i < operands.length; i++) {
            if (operands[i] < 0) {
                return UNKNOWN;
            }
            Long operand = valueOf(operands[i]);
            folds &= operand != null;
            known[i] = operand == null ? 0 : operand;
            all[i] = operands[i];
            depth = Math.max(depth, depths.get(operands[i]) + 1);
        }
        var step = new Step(op, bits, value, all[0], all[1], all[2]);
        if (folds && !(op.divides() && known[1] == 0)) {
            return constant(bits, step.apply(known[0], known[1], known[2]));
        }
        if (!numbers.containsKey(step) && depth <= MAX_DEPTH && (depth == 0 || steps.size() < MAX_STEPS)) {
            numbers.put(step, steps.size());
            steps.add(step);
            depths.add(depth);
        }
        return numbers.getOrDefault(step, UNKNOWN);
    }

    int select(int flag, int ifSet, int otherwise) {
        if (ifSet == ABSENT || otherwise == ABSENT || ifSet == otherwise) {
            return ifSet == ABSENT ? otherwise : ifSet;
        }
        if (flag == always || flag == never) {
            return flag == always ? ifSet : otherwise;
        }
        return ifSet < 0 ? UNKNOWN : of(Op.SELECT, steps.get(ifSet).bits(), 0, flag, ifSet, otherwise);
    }

    /** Returns a flag that is set if either may be. */
    int either(int one, int other) {
        int both = one == other ? one : select(one, always, other);
        return both < 0 ? always : both;
    }

    /** Returns a callee's term, in which an argument is the number of a parameter, as its caller sees it. */
    int substitute(int term, Arguments arguments, Map<Integer, Integer> done) {
        if (term < 0) {
            return term;
        }
        Integer result = done.get(term);
        if (result == null) {
            Step step = steps.get(term);
            int[] operands = new int[step.op().operands];
            for (int i = 0; i < operands.length; i++) {
                operands[i] = substitute(step.operand(i), arguments, done);
            }
            result = switch (step.op()) {
                case ARGUMENT -> arguments.term((int) step.value());
                case SELECT -> select(operands[0], operands[1], operands[2]);
                default -> of(step.op(), step.bits(), step.value(), operands);
            };
            done.put(term, result);
        }
        return result;
    }

    /** Adds a term's steps to a list that has only what is needed, and returns its number there. */
    int copy(int term, List<Step> to, Map<Integer, Integer> done) {
        if (!done.containsKey(term)) {
            Step step = steps.get(term);
            int[] operands = new int[3];
            for (int i = 0; i < step.op().operands; i++) {
                operands[i] = copy(step.operand(i), to, done);
            }
            done.put(term, to.size());
            to.add(new Step(step.op(), step.bits(), step.value(), operands[0], operands[1], operands[2]));
        }
        return done.getOrDefault(term, UNKNOWN);
    }
}
