package dev.kiln.host;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;

/**
 * A random kernel of branches, loops, early exits, subgroup operations and barriers, as IR and as a program for a machine
 * that runs a whole block in lockstep under a mask.
 */
final class RandomKernel {
    private static final int VARIABLES = 4;

    /** Takes the threads that reach a statement to those that go on after it. */
    private interface Step extends UnaryOperator<BitSet> {}

    private record Loop(String next, String exit, BitSet continued, BitSet left) {}

    private final Random random;
    private final int width;
    private final int threads;
    private final int[][] values;
    private final int[] shared;
    private final StringBuilder ir = new StringBuilder();
    private final StringBuilder allocas = new StringBuilder();
    private final Step program;
    private int names;

    RandomKernel(long seed, int width, int threads) {
        random = new Random(seed);
        this.width = width;
        this.threads = threads;
        values = new int[VARIABLES][threads];
        shared = new int[threads];
        for (int v = 0; v < VARIABLES; v++) {
            allocas.append("%v" + v + " = alloca i32\n");
            store(v, emit("mul i32 %x, " + (2 * v + 7)));
            for (int t = 0; t < threads; t++) {
                values[v][t] = t * (2 * v + 7);
            }
        }
        line("store i32 0, ptr addrspace(3) " + sharedAt("%t"));
        program = sequence(0, true, null);
        line("br label %end\nend:");
        String sum = "0";
        for (int v = 0; v < VARIABLES; v++) {
            sum = emit("add i32 " + emit("mul i32 " + sum + ", 31") + ", " + load(v));
        }
        line("store i32 " + sum + ", ptr %mine");
    }

    String body() {
        return allocas + ir.toString();
    }

    static String declarations() {
        return "@shared = external addrspace(3) global [0 x i32]";
    }

    int[] expected() {
        var all = new BitSet();
        all.set(0, threads);
        var _ = program.apply(all);
        return Host.each(threads, t -> {
            int sum = 0;
            for (int[] variable : values) {
                sum = 31 * sum + variable[t];
            }
            return sum;
        });
    }

    private Step sequence(int depth, boolean uniform, Loop loop) {
        List<Step> steps = new ArrayList<>();
        for (int i = depth == 0 ? 6 : 1 + random.nextInt(3); i > 0; i--) {
            steps.add(
                    switch (random.nextInt(depth < 3 ? 10 : 5)) {
                        case 0 -> arithmetic();
                        case 1 -> ballot();
                        case 2 -> shuffle();
                        case 3 -> uniform ? exchange() : arithmetic();
                        case 4 -> jump(loop);
                        case 7 -> repeat(uniform);
                        case 5, 6 -> branch(depth + 1, loop);
                        default -> loop(depth + 1, uniform && random.nextBoolean());
                    });
        }
        return active -> {
            for (Step step : steps) {
                active = step.apply(active);
            }
            return active;
        };
    }

    private Step arithmetic() {
        int from = variable();
        return mix(load(from), (active, t) -> values[from][t]);
    }

    private Step ballot() {
        List<IntPredicate> vote = new ArrayList<>();
        String mask = emit("call i64 @kiln.ballot(i1 " + condition(1, vote) + ")");
        String folded = emit("trunc i64 " + emit("urem i64 " + mask + ", 1000003") + " to i32");
        return mix(folded, (active, t) -> {
            long bits = 0;
            for (int lane = 0, first = t - t % width; lane < width; lane++) {
                bits |= active.get(first + lane) && vote.getFirst().test(first + lane) ? 1L << lane : 0;
            }
            return (int) Long.remainderUnsigned(bits, 1_000_003);
        });
    }

    private Step shuffle() {
        int from = variable();
        int flip = random.nextInt(width);
        return mix(
                emit("call i32 @kiln.shuffle.xor(i32 " + load(from) + ", i32 " + flip + ")"),
                (active, t) -> values[from][active.get(t ^ flip) ? t ^ flip : t]);
    }

    private Step exchange() {
        int from = variable();
        int shift = random.nextInt(threads);
        line("call void @kiln.barrier()");
        line("store i32 " + load(from) + ", ptr addrspace(3) " + sharedAt("%t"));
        line("call void @kiln.barrier()");
        String other = emit("urem i32 " + emit("add i32 %t, " + shift) + ", " + threads);
        Step read = mix(
                emit("load i32, ptr addrspace(3) " + sharedAt(other)), (active, t) -> shared[(t + shift) % threads]);
        return active -> {
            active.stream().forEach(t -> shared[t] = values[from][t]);
            return read.apply(active);
        };
    }

    private Step jump(Loop loop) {
        int kind = loop == null ? 0 : random.nextInt(3);
        List<IntPredicate> test = new ArrayList<>();
        String stay = name();
        String target = kind == 0 ? "end" : kind == 1 ? loop.next : loop.exit;
        line("br i1 " + condition(7, test) + ", label %" + target + ", label %" + stay + "\n" + stay + ":");
        return active -> {
            BitSet gone = where(active, test.getFirst());
            if (kind > 0) {
                (kind == 1 ? loop.continued : loop.left).or(gone);
            }
            return where(active, t -> !gone.get(t));
        };
    }

    private Step branch(int depth, Loop loop) {
        List<IntPredicate> test = new ArrayList<>();
        String label = name();
        line("br i1 " + condition(1, test) + ", label %" + label + ".then, label %" + label + ".else");
        line(label + ".then:");
        Step then = sequence(depth, false, loop);
        line("br label %" + label + "\n" + label + ".else:");
        Step otherwise = sequence(depth, false, loop);
        line("br label %" + label + "\n" + label + ":");
        return active -> {
            BitSet taken = where(active, test.getFirst());
            BitSet rest = where(active, t -> !taken.get(t));
            BitSet after = where(then.apply(taken), t -> true);
            after.or(otherwise.apply(rest));
            return after;
        };
    }

    /** A uniform loop may hold barriers, so no thread leaves it but to return. */
    private Step loop(int depth, boolean uniform) {
        int from = variable();
        String label = name();
        var loop = new Loop(label + ".next", label + ".exit", new BitSet(), new BitSet());
        allocas.append("%" + label + ".left = alloca i32\n");
        String counter = ", ptr %" + label + ".left";
        line("store i32 " + (uniform ? "2" : emit("and i32 " + load(from) + ", 3")) + counter);
        line("br label %" + label + "\n" + label + ":");
        String left = emit("load i32" + counter);
        line("br i1 " + emit("icmp eq i32 " + left + ", 0") + ", label %" + loop.exit + ", label %" + label + ".body");
        line(label + ".body:");
        Step body = sequence(depth, uniform, uniform ? null : loop);
        line("br label %" + loop.next + "\n" + loop.next + ":");
        line("store i32 " + emit("sub i32 " + left + ", 1") + counter);
        line("br label %" + label + "\n" + loop.exit + ":");
        return active -> {
            int[] rounds = Host.each(threads, t -> uniform ? 2 : values[from][t] & 3);
            loop.left.clear();
            while (!active.isEmpty()) {
                BitSet done = where(active, t -> rounds[t]-- == 0);
                loop.left.or(done);
                loop.continued.clear();
                active = body.apply(where(active, t -> !done.get(t)));
                active.or(loop.continued);
            }
            return where(loop.left, t -> true);
        };
    }

    /** A loop of one basic block that is tested at its end. Its count is in memory that might be polled, or not. */
    private Step repeat(boolean uniform) {
        String label = name();
        String counter = ", ptr %" + label + ".left";
        allocas.append("%" + label + ".left = alloca i32\n");
        line("store i32 3" + counter + "\nbr label %" + label + "\n" + label + ":");
        Step body = uniform && random.nextBoolean() ? exchange() : random.nextBoolean() ? shuffle() : arithmetic();
        String left =
                emit("sub i32 " + emit((random.nextBoolean() ? "load volatile i32" : "load i32") + counter) + ", 1");
        line("store i32 " + left + counter);
        line("br i1 " + emit("icmp eq i32 " + left + ", 0") + ", label %" + label + ".exit, label %" + label);
        line(label + ".exit:");
        return active -> body.apply(body.apply(body.apply(active)));
    }

    private interface Source {
        int of(BitSet active, int thread);
    }

    /** Stirs a value into a variable. */
    private Step mix(String value, Source source) {
        int to = variable();
        String product = emit("mul i32 " + emit("add i32 " + load(to) + ", " + value) + ", 1664525");
        store(to, emit("xor i32 " + product + ", " + emit("lshr i32 " + product + ", 13")));
        IntBinaryOperator stir = (old, added) -> ((old + added) * 1664525) ^ (((old + added) * 1664525) >>> 13);
        return active -> {
            values[to] = Host.each(
                    threads, t -> active.get(t) ? stir.applyAsInt(values[to][t], source.of(active, t)) : values[to][t]);
            return active;
        };
    }

    /** Writes a test that some bits of a variable are 0, and adds its meaning to the list. */
    private String condition(int bits, List<IntPredicate> meaning) {
        int from = variable();
        int mask = bits << random.nextInt(5);
        meaning.add(t -> (values[from][t] & mask) == 0);
        return emit("icmp eq i32 " + emit("and i32 " + load(from) + ", " + mask) + ", 0");
    }

    private static BitSet where(BitSet active, IntPredicate test) {
        var chosen = new BitSet();
        active.stream().filter(test).forEach(chosen::set);
        return chosen;
    }

    private int variable() {
        return random.nextInt(VARIABLES);
    }

    private String sharedAt(String index) {
        return emit("getelementptr i32, ptr addrspace(3) @shared, i32 " + index);
    }

    private String load(int variable) {
        return emit("load i32, ptr %v" + variable);
    }

    private void store(int variable, String value) {
        line("store i32 " + value + ", ptr %v" + variable);
    }

    private String emit(String instruction) {
        String name = "%" + name();
        line(name + " = " + instruction);
        return name;
    }

    private String name() {
        return "n" + names++;
    }

    private void line(String text) {
        ir.append(text).append('\n');
    }
}
