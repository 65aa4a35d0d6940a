package dev.kiln.e2e.cooperation;

import static dev.kiln.e2e.cooperation.Expressions.variable;

import dev.kiln.e2e.cooperation.Expressions.Expression;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.IntBinaryOperator;
import java.util.stream.Collectors;

/** The random body of one method, whose results do not depend on the order in which threads run. */
final class Statements {
    static final String RETURN = "return";

    /** Running it takes the threads that jump, or that fail, out of the active ones. */
    record Statement(String text, BiConsumer<Model, BitSet> meaning) {
        void run(Model model, BitSet active) {
            meaning.accept(model, active);
        }
    }

    /**
     * @param failing the thread of block 0 that may fail a check, or -1
     * @param retries whether threads may contend for a word
     */
    record Features(int failing, boolean shuffles, boolean retries) {}

    /** The loops that a jump may name, and whether every running thread of the block comes this way. */
    private record Place(int depth, List<String> loops, boolean uniform) {
        Place inside(boolean stillUniform) {
            return new Place(depth - 1, loops, uniform && stillUniform);
        }
    }

    private final Random random;
    private final Features features;
    private final Expressions expressions;
    private final List<Statement> helpers;
    private final boolean kernel;
    private int names;

    /** The method may call the helpers so far. */
    Statements(Random random, Features features, List<Statement> helpers, boolean kernel) {
        this.random = random;
        this.features = features;
        this.helpers = List.copyOf(helpers);
        this.kernel = kernel;
        expressions = new Expressions(random, features.shuffles);
    }

    Statement body() {
        return sequence(new Place(kernel ? 3 : 2, List.of(), kernel), kernel ? 4 : 2);
    }

    private Statement sequence(Place place, int count) {
        List<Statement> all = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            all.add(statement(place));
        }
        return new Statement(
                all.stream().map(Statement::text).collect(Collectors.joining()),
                (m, active) -> all.forEach(statement -> statement.run(m, active)));
    }

    private Statement some(Place place) {
        return sequence(place, 1 + random.nextInt(2));
    }

    private Statement statement(Place place) {
        return switch (random.nextInt(place.depth <= 0 ? 9 : 20)) {
            case 0, 1, 2 -> assign(expressions.meeting(2));
            case 3 -> assign(expressions.number(2));
            case 4 -> atomic();
            case 5 -> features.retries ? retry() : atomic();
            case 6 -> features.failing >= 0 ? check() : assign(expressions.meeting(1));
            case 7 -> helpers.isEmpty() ? atomic() : call();
            case 8, 9 -> place.uniform ? exchange() : assign(expressions.meeting(1));
            case 10, 11, 12 -> branch(place);
            case 13 -> switchOn(place.inside(false));
            case 14, 15, 16 -> loop(place);
            default -> jump(place);
        };
    }

    private Statement assign(Expression value) {
        int number = random.nextInt(Model.VARIABLES);
        return new Statement(variable(number) + " = note(out, " + value.text() + ");\n", (m, active) -> {
            int[] values = value.in(m, active);
            active.stream().forEach(t -> m.variables[number][t] = note(m, t, values[t]));
        });
    }

    private static int note(Model m, int thread, int value) {
        int at = m.block * m.threads + thread;
        m.out[at] = m.out[at] * 31 + value;
        return m.out[at] ^ (m.out[at] >>> 9);
    }

    private Statement atomic() {
        return switch (random.nextInt(kernel ? 4 : 3)) {
            case 0 -> update("Gpu.atomicAdd(totals, 0, %1$s);\n", 0, Integer::sum);
            case 1 -> update("Gpu.atomicMax(totals, 1, %1$s);\n", 1, Math::max);
            case 2 -> update("Gpu.atomicXor(totals, 2, %1$s);\n", 2, (x, y) -> x ^ y);
            default -> {
                Expression value = expressions.number(1);
                yield new Statement("Gpu.atomicAdd(sum, 0, " + value.text() + ");\n", (m, active) -> {
                    int[] values = value.in(m, active);
                    m.sharedSum += active.stream().map(t -> values[t]).sum();
                });
            }
        };
    }

    /** Loops whose rounds depend on the schedule, and so hold no ballot. What follows them must not notice. */
    private Statement retry() {
        Statement check = features.failing >= 0 && random.nextBoolean() ? check() : new Statement("", (_, _) -> {});
        String critical =
                "Gpu.fence();\n" + check.text + "totals[4] += %1$s;\nGpu.fence();\nGpu.atomicExchange(totals, 5, 0);\n";
        String take = "Gpu.atomicCompareAndSet(totals, 5, 0, 1)";
        int kind = random.nextInt(5);
        if (kind == 0) {
            String swap = """
                    {
                    int old;
                    do {
                    old = Gpu.atomicAdd(totals, 3, 0);
                    } while (!Gpu.atomicCompareAndSet(totals, 3, old, old + %1$s));
                    }
                    """;
            return update(swap, 3, Integer::sum);
        } else if (kind == 1) {
            String swap = "for (int old = 0, seen; (seen = Gpu.atomicCompareAndExchange(totals, 3, old, old + %1$s))"
                    + " != old; ) {\nold = seen;\n}\n";
            return update(swap, 3, Integer::sum);
        }
        Statement locked = update(
                switch (kind) {
                    case 2 ->
                        "for (boolean done = false; !done; ) {\nif (" + take + ") {\n" + critical
                                + "done = true;\n}\n}\n";
                    case 3 -> "while (true) {\nif (" + take + ") {\n" + critical + "break;\n}\n}\n";
                    default -> "while (!" + take + ") {}\n" + critical;
                },
                4,
                Integer::sum);
        return new Statement(locked.text, locked.meaning.andThen(check.meaning));
    }

    /** The form takes the name of a variable that holds the operand. */
    private Statement update(String form, int total, IntBinaryOperator operator) {
        Expression value = expressions.number(1);
        String name = "v" + names++;
        return new Statement("int " + name + " = " + value.text() + ";\n" + form.formatted(name), (m, active) -> {
            int[] values = value.in(m, active);
            active.stream().forEach(t -> m.totals[total] = operator.applyAsInt(m.totals[total], values[t]));
        });
    }

    private Statement check() {
        int index = -1 - random.nextInt(1000);
        int thread = features.failing;
        String text = "note(out, in[t == " + thread + " && Gpu.blockIdX() == 0 ? " + index + " : 0]);\n";
        return new Statement(text, (m, active) -> {
            if (m.block == 0 && active.get(thread)) {
                m.failedIndex = index;
                active.clear(thread);
            }
            active.stream().forEach(t -> note(m, t, m.in[0]));
        });
    }

    private Statement call() {
        int helper = random.nextInt(helpers.size());
        return new Statement("a = helper" + helper + "(in, totals, out, t, a, b, c);\n", (m, active) -> {
            int[][] own = m.variables;
            var outer = new HashMap<>(m.jumped);
            m.jumped.clear();
            m.variables = new int[][] {own[0].clone(), own[1].clone(), own[2].clone()};
            helpers.get(helper).run(m, active);
            m.land(RETURN, active);
            active.stream().forEach(t -> own[0][t] = m.variables[0][t] + m.variables[1][t]);
            m.jumped.putAll(outer);
            m.variables = own;
        });
    }

    private Statement exchange() {
        int distance = random.nextInt(40);
        String text = "exchanged[t] = a;\nGpu.barrier();\nb = note(out, exchanged[(t + " + distance
                + ") % threads()] + sum[0]);\nGpu.barrier();\n";
        return new Statement(text, (m, active) -> {
            active.stream().forEach(t -> m.exchanged[t] = m.variables[0][t]);
            active.stream()
                    .forEach(t ->
                            m.variables[1][t] = note(m, t, m.exchanged[(t + distance) % m.threads] + m.sharedSum));
        });
    }

    private Statement branch(Place place) {
        boolean uniform = random.nextInt(4) == 0;
        Expression test = uniform ? expressions.sometimes(expressions.uniform()) : expressions.condition(1);
        Statement ifSo = some(place.inside(uniform));
        return branch(test, ifSo, sequence(place.inside(uniform), random.nextInt(2)));
    }

    private static Statement branch(Expression test, Statement ifSo, Statement otherwise) {
        String rest = otherwise.text.isEmpty() ? "" : " else {\n" + otherwise.text + "}";
        return new Statement("if (" + test.text() + ") {\n" + ifSo.text + "}" + rest + "\n", (m, active) -> {
            BitSet chosen = Model.where(active, test.in(m, active));
            active.andNot(chosen);
            ifSo.run(m, chosen);
            otherwise.run(m, active);
            active.or(chosen);
        });
    }

    private Statement switchOn(Place place) {
        Expression key = Expressions.masked(expressions.number(1), 3);
        Statement first = statement(place);
        Statement second = statement(place);
        Statement others = statement(place);
        String text = "switch (%s) {\ncase 0:\n%scase 1:\n%sbreak;\ndefault:\n%s}\n"
                .formatted(key.text(), first.text, second.text, others.text);
        return new Statement(text, (m, active) -> {
            int[] keys = key.in(m, active);
            BitSet falling = Model.where(active, m.each(t -> keys[t] == 0 ? 1 : 0));
            BitSet joining = Model.where(active, m.each(t -> keys[t] == 1 ? 1 : 0));
            active.andNot(falling);
            active.andNot(joining);
            first.run(m, falling);
            falling.or(joining);
            second.run(m, falling);
            others.run(m, active);
            active.or(falling);
        });
    }

    private Statement loop(Place place) {
        String label = "loop" + names++;
        // A barrier can be only in a loop that no thread jumps out of.
        boolean withBarriers = place.uniform && random.nextInt(3) == 0;
        boolean uniform = withBarriers || random.nextInt(4) == 0;
        Expression limit = Expressions.masked(uniform ? expressions.uniform() : expressions.number(1), 3);
        List<String> loops = new ArrayList<>(place.loops);
        if (!withBarriers) {
            loops.add(label);
        }
        Statement body = sequence(new Place(place.depth - 1, loops, withBarriers), 1 + random.nextInt(3));
        int form = random.nextInt(4);
        String text = switch (form) {
            case 0 -> "%1$s: for (; %1$sRound < %1$sLimit; %1$sRound++) {\n%2$s}\n";
            case 1 -> "%1$s: while (%1$sRound++ < %1$sLimit) {\n%2$s}\n";
            case 2 -> "%1$s: while (true) {\nint %1$sDone = %1$sRound++;\nif (%1$sDone >= %1$sLimit) break;\n%2$s}\n";
            default -> "%1$s: do {\n%2$s} while (%1$sRound++ < %1$sLimit);\n";
        };
        String start = "int " + label + "Limit = " + limit.text() + ", " + label + "Round = 0;\n";
        return new Statement(start + text.formatted(label, body.text), (m, active) -> {
            int[] limits = limit.in(m, active);
            for (int round = form == 3 ? -1 : 0; !active.isEmpty(); round++) {
                int done = round;
                BitSet finished = Model.where(active, m.each(t -> done >= limits[t] ? 1 : 0));
                active.andNot(finished);
                m.jump("break " + label, finished);
                body.run(m, active);
                m.land("continue " + label, active);
            }
            m.land("break " + label, active);
        });
    }

    private Statement jump(Place place) {
        boolean returns = place.loops.isEmpty() || random.nextInt(5) == 0;
        String target = returns
                ? RETURN
                : (random.nextBoolean() ? "break " : "continue ") + place.loops.get(random.nextInt(place.loops.size()));
        Statement before = sequence(place.inside(false), random.nextInt(2));
        String text = before.text + target + (returns && !kernel ? " a + b;\n" : ";\n");
        return branch(
                expressions.condition(1),
                new Statement(text, before.meaning.andThen((m, active) -> m.jump(target, active))),
                new Statement("", (_, _) -> {}));
    }
}
