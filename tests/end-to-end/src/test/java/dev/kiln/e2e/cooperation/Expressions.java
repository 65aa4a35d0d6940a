package dev.kiln.e2e.cooperation;

import java.util.BitSet;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.IntBinaryOperator;

/** Random expressions, with ballots and shuffles anywhere, as Java and as what they give in the {@link Model}. */
final class Expressions {
    /** A condition gives 0 or 1. The values of threads that are not active mean nothing. */
    record Expression(String text, BiFunction<Model, BitSet, int[]> meaning) {
        int[] in(Model model, BitSet active) {
            return meaning.apply(model, active);
        }
    }

    private final Random random;
    private final boolean shuffles;

    Expressions(Random random, boolean shuffles) {
        this.random = random;
        this.shuffles = shuffles;
    }

    static String variable(int number) {
        return String.valueOf((char) ('a' + number));
    }

    Expression number(int depth) {
        return switch (depth <= 0 ? 0 : random.nextInt(10)) {
            case 0, 1 -> leaf();
            case 2 -> binary("(%s + %s)", number(depth - 1), number(depth - 1), Integer::sum);
            case 3 -> binary("(%s ^ %s >>> 2)", number(depth - 1), number(depth - 1), (x, y) -> x ^ (y >>> 2));
            case 4 -> load(number(depth - 1));
            case 5 -> choice(condition(depth - 1), number(depth - 1), number(depth - 1));
            default -> meeting(depth);
        };
    }

    Expression meeting(int depth) {
        return shuffles && random.nextBoolean() ? shuffle(number(depth - 1)) : ballot(condition(depth - 1));
    }

    /** Returns a number that is the same in a whole block, whether or not a compiler can see that. */
    Expression uniform() {
        int constant = random.nextInt(64);
        return switch (random.nextInt(3)) {
            case 0 -> new Expression("(in.length + " + constant + ")", (m, _) -> m.each(_ -> m.in.length + constant));
            case 1 -> new Expression("(Gpu.blockIdX() + " + constant + ")", (m, _) -> m.each(_ -> m.block + constant));
            default -> load(constant(constant));
        };
    }

    Expression condition(int depth) {
        int kind = random.nextInt(depth <= 0 ? 4 : 7);
        if (kind >= 5) {
            return shortCircuit(kind == 5, condition(depth - 1), condition(depth - 1));
        }
        return kind == 0
                ? binary("%s < %s", thread(), constant(random.nextInt(70)), (x, y) -> x < y ? 1 : 0)
                : sometimes(number(depth));
    }

    Expression sometimes(Expression value) {
        return binary("(%s & 7) < %s", value, constant(1 + random.nextInt(6)), (x, y) -> (x & 7) < y ? 1 : 0);
    }

    static Expression masked(Expression value, int mask) {
        return binary("(%s & %s)", value, constant(mask), (x, y) -> x & y);
    }

    private Expression leaf() {
        int number = random.nextInt(Model.VARIABLES);
        return switch (random.nextInt(8)) {
            case 0 -> uniform();
            case 1 -> thread();
            case 2 -> new Expression("Gpu.laneId()", (m, _) -> m.each(t -> t % m.width));
            default -> new Expression(variable(number), (m, _) -> m.variables[number].clone());
        };
    }

    private static Expression thread() {
        return new Expression("t", (m, _) -> m.each(t -> t));
    }

    private static Expression constant(int value) {
        return new Expression(Integer.toString(value), (m, _) -> m.each(_ -> value));
    }

    private static Expression load(Expression index) {
        return new Expression("in[" + index.text + " & 63]", (m, active) -> {
            int[] indices = index.in(m, active);
            return m.each(t -> m.in[indices[t] & 63]);
        });
    }

    private static Expression binary(String form, Expression left, Expression right, IntBinaryOperator operator) {
        return new Expression(form.formatted(left.text, right.text), (m, active) -> {
            int[] x = left.in(m, active);
            int[] y = right.in(m, active);
            return m.each(t -> operator.applyAsInt(x[t], y[t]));
        });
    }

    private static Expression choice(Expression test, Expression ifSo, Expression otherwise) {
        return new Expression("(" + test.text + " ? " + ifSo.text + " : " + otherwise.text + ")", (m, active) -> {
            BitSet chosen = Model.where(active, test.in(m, active));
            int[] x = ifSo.in(m, chosen);
            int[] y = otherwise.in(m, Model.without(active, chosen));
            return m.each(t -> chosen.get(t) ? x[t] : y[t]);
        });
    }

    private static Expression shortCircuit(boolean both, Expression first, Expression second) {
        Expression meaning = both ? choice(first, second, constant(0)) : choice(first, constant(1), second);
        return new Expression("(" + first.text + (both ? " && " : " || ") + second.text + ")", meaning.meaning);
    }

    private static Expression ballot(Expression vote) {
        return new Expression("mix(Gpu.ballot(" + vote.text + "))", (m, active) -> {
            BitSet voters = Model.where(active, vote.in(m, active));
            return m.each(t -> (int) ((m.ballot(t, voters) * 0x9E3779B97F4A7C15L) >>> 32));
        });
    }

    private Expression shuffle(Expression value) {
        Expression operand = random.nextBoolean() ? constant(1 << random.nextInt(7)) : masked(leaf(), 71);
        int mode = random.nextInt(4);
        String call = "Gpu.shuffle" + new String[] {"", "Up", "Down", "Xor"}[mode];
        String form = random.nextInt(4) == 0 ? "((int) (%s((long) %s << 20, %s) >> 20))" : "%s(%s, %s)";
        return new Expression(
                form.formatted(call, value.text, operand.text),
                (m, active) ->
                        m.shuffle(active, value.in(m, active), operand.in(m, active), (lane, by) -> switch (mode) {
                            case 0 -> by % m.width;
                            case 1 -> lane - by;
                            case 2 -> lane + by;
                            default -> lane ^ by;
                        }));
    }
}
