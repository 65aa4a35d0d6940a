package dev.kiln.frontend.java.ir;

import dev.kiln.frontend.java.ir.Operations.Binary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An {@code int} as a sum of terms with constant factors, found by following the instructions of one builder. */
public final class LinearSum {
    private static final int MAX_DEPTH = 8;

    private final Map<Operand, Instruction> definitions = new HashMap<>();
    private final Map<Object, Integer> factors = new HashMap<>();
    private int constant;

    private LinearSum(Builder ir) {
        for (BasicBlock block : ir.blocks()) {
            for (Instruction instruction : block.instructions) {
                if (instruction.form() == Instruction.Form.BINARY) {
                    definitions.put(instruction.result(), instruction);
                }
            }
        }
    }

    /** Returns the difference of two integers if it is constant, as that of {@code 4 * i + 4} and {@code 4 * i} is. */
    public static @Nullable Integer difference(Builder ir, Operand left, Operand right) {
        var sum = new LinearSum(ir);
        sum.add(left, 1, 0);
        sum.add(right, -1, 0);
        sum.factors.values().removeAll(Set.of(0));
        return sum.factors.isEmpty() ? sum.constant : null;
    }

    private void add(Operand operand, int factor, int depth) {
        Instruction definition = depth < MAX_DEPTH ? definitions.get(operand) : null;
        if (operand instanceof Constant known) {
            constant += factor * (int) known.bits();
            return;
        }
        if (definition == null) {
            factors.merge(operand, factor, Integer::sum);
            return;
        }
        Operand left = definition.operands().get(0);
        Operand right = definition.operands().get(1);
        Enum<?> operation = Objects.requireNonNull(definition.variant());
        if (operation == Binary.ADD || operation == Binary.SUB) {
            add(left, factor, depth + 1);
            add(right, operation == Binary.ADD ? factor : -factor, depth + 1);
        } else if (operation == Binary.MUL && left instanceof Constant known) {
            add(right, factor * (int) known.bits(), depth + 1);
        } else if (operation == Binary.MUL && right instanceof Constant known) {
            add(left, factor * (int) known.bits(), depth + 1);
        } else {
            factors.merge(List.of(operation, left, right), factor, Integer::sum);
        }
    }
}
