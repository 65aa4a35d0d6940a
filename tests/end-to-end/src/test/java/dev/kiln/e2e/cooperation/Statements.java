package dev.kiln.e2e.cooperation;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The random body of one method, whose results do not depend on the order in which threads run. */
final class Statements {
    /** The elements of the array {@code totals}. */
    static final int TOTALS = 6;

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
    private final int helpers;
    private final boolean kernel;
    private int names;

    /** The method may call this many helpers. */
    Statements(Random random, Features features, int helpers, boolean kernel) {
        this.random = random;
        this.features = features;
        this.helpers = helpers;
        this.kernel = kernel;
        expressions = new Expressions(random, features.shuffles);
    }

    String body() {
        return sequence(new Place(kernel ? 3 : 2, List.of(), kernel), kernel ? 4 : 2);
    }

    private String sequence(Place place, int count) {
        return IntStream.range(0, count).mapToObj(_ -> statement(place)).collect(Collectors.joining());
    }

    private String statement(Place place) {
        return switch (random.nextInt(place.depth <= 0 ? 9 : 20)) {
            case 0, 1, 2 -> assign(expressions.meeting(2));
            case 3 -> assign(expressions.number(2));
            case 4 -> atomic();
            case 5 -> features.retries ? retry() : atomic();
            case 6 -> features.failing >= 0 ? check() : assign(expressions.meeting(1));
            case 7 ->
                helpers == 0 ? atomic() : "a = helper" + random.nextInt(helpers) + "(in, totals, out, t, a, b, c);\n";
            case 8, 9 -> place.uniform ? exchange() : assign(expressions.meeting(1));
            case 10, 11, 12 -> branch(place);
            case 13 -> switchOn(place.inside(false));
            case 14, 15, 16 -> loop(place);
            default -> jump(place);
        };
    }

    private String assign(String value) {
        return expressions.variable() + " = note(out, " + value + ");\n";
    }

    private String atomic() {
        return switch (random.nextInt(kernel ? 4 : 3)) {
            case 0 -> update("Gpu.atomicAdd(totals, 0, %1$s);\n");
            case 1 -> update("Gpu.atomicMax(totals, 1, %1$s);\n");
            case 2 -> update("Gpu.atomicXor(totals, 2, %1$s);\n");
            default -> "Gpu.atomicAdd(sum, 0, " + expressions.number(1) + ");\n";
        };
    }

    /** Loops whose rounds depend on the schedule, and so hold no ballot. What follows them must not notice. */
    private String retry() {
        String check = features.failing >= 0 && random.nextBoolean() ? check() : "";
        String critical =
                "Gpu.fence();\n" + check + "totals[4] += %1$s;\nGpu.fence();\nGpu.atomicExchange(totals, 5, 0);\n";
        String take = "Gpu.atomicCompareAndSet(totals, 5, 0, 1)";
        return update(
                switch (random.nextInt(5)) {
                    case 0 -> """
                            {
                            int old;
                            do {
                            old = Gpu.atomicAdd(totals, 3, 0);
                            } while (!Gpu.atomicCompareAndSet(totals, 3, old, old + %1$s));
                            }
                            """;
                    case 1 ->
                        "for (int old = 0, seen; (seen = Gpu.atomicCompareAndExchange(totals, 3, old, old + %1$s))"
                                + " != old; ) {\nold = seen;\n}\n";
                    case 2 ->
                        "for (boolean done = false; !done; ) {\nif (" + take + ") {\n" + critical
                                + "done = true;\n}\n}\n";
                    case 3 -> "while (true) {\nif (" + take + ") {\n" + critical + "break;\n}\n}\n";
                    default -> "while (!" + take + ") {}\n" + critical;
                });
    }

    /** The form takes the name of a variable that holds the operand. */
    private String update(String form) {
        String name = "v" + names++;
        return "int " + name + " = " + expressions.number(1) + ";\n" + form.formatted(name);
    }

    private String check() {
        return "note(out, in[t == %d && Gpu.blockIdX() == 0 ? %d : 0]);\n"
                .formatted(features.failing, -1 - random.nextInt(1000));
    }

    private String exchange() {
        return "exchanged[t] = a;\nGpu.barrier();\nb = note(out, exchanged[(t + " + random.nextInt(40)
                + ") % threads()] + sum[0]);\nGpu.barrier();\n";
    }

    private String branch(Place place) {
        boolean uniform = random.nextInt(4) == 0;
        String test = uniform ? expressions.sometimes(expressions.uniform()) : expressions.condition(1);
        String ifSo = sequence(place.inside(uniform), 1 + random.nextInt(2));
        String otherwise = sequence(place.inside(uniform), random.nextInt(2));
        return "if (" + test + ") {\n" + ifSo + "}" + (otherwise.isEmpty() ? "" : " else {\n" + otherwise + "}") + "\n";
    }

    private String switchOn(Place place) {
        return "switch (%s) {\ncase 0:\n%scase 1:\n%sbreak;\ndefault:\n%s}\n"
                .formatted(
                        Expressions.masked(expressions.number(1), 3),
                        statement(place),
                        statement(place),
                        statement(place));
    }

    private String loop(Place place) {
        String label = "loop" + names++;
        // A barrier can be only in a loop that no thread jumps out of.
        boolean withBarriers = place.uniform && random.nextInt(3) == 0;
        boolean uniform = withBarriers || random.nextInt(4) == 0;
        String limit = Expressions.masked(uniform ? expressions.uniform() : expressions.number(1), 3);
        List<String> loops = new ArrayList<>(place.loops);
        if (!withBarriers) {
            loops.add(label);
        }
        String body = sequence(new Place(place.depth - 1, loops, withBarriers), 1 + random.nextInt(3));
        String form = switch (random.nextInt(4)) {
            case 0 -> "%1$s: for (; %1$sRound < %1$sLimit; %1$sRound++) {\n%2$s}\n";
            case 1 -> "%1$s: while (%1$sRound++ < %1$sLimit) {\n%2$s}\n";
            case 2 -> "%1$s: while (true) {\nint %1$sDone = %1$sRound++;\nif (%1$sDone >= %1$sLimit) break;\n%2$s}\n";
            default -> "%1$s: do {\n%2$s} while (%1$sRound++ < %1$sLimit);\n";
        };
        return "int " + label + "Limit = " + limit + ", " + label + "Round = 0;\n" + form.formatted(label, body);
    }

    private String jump(Place place) {
        boolean returns = place.loops.isEmpty() || random.nextInt(5) == 0;
        String target = returns
                ? (kernel ? "return" : "return a + b")
                : (random.nextBoolean() ? "break " : "continue ") + place.loops.get(random.nextInt(place.loops.size()));
        String before = sequence(place.inside(false), random.nextInt(2));
        return "if (" + expressions.condition(1) + ") {\n" + before + target + ";\n}\n";
    }
}
