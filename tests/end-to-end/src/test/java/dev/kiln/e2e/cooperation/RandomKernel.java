package dev.kiln.e2e.cooperation;

import dev.kiln.e2e.cooperation.Statements.Features;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A random Java kernel whose threads part and meet, with its launch. It is source, so its loops are javac's own. */
final class RandomKernel {
    private static final int BLOCKS = 2;
    private static final int[][] SHAPES = {{32, 1}, {64, 1}, {96, 1}, {50, 1}, {7, 1}, {10, 7}, {16, 4}, {33, 1}};

    /** What a launch did, as far as that is specified. */
    record Outcome(String failure, List<Integer> totals, List<Integer> out) {}

    final String source;
    final CompileOptions options;

    private final Features features;
    private final int[] shape;
    private final int[] in;

    RandomKernel(long seed) {
        var random = new Random(seed);
        random.nextLong();
        shape = SHAPES[random.nextInt(SHAPES.length)];
        in = random.ints(64).toArray();
        // With no shuffle from the failed lane and no loop that gives up on it, the others' results are specified.
        int kind = random.nextInt(6);
        features = new Features(kind < 2 ? random.nextInt(threads()) : -1, kind != 0, kind != 0);
        int helpers = random.nextInt(3);
        var helpersText = new StringBuilder();
        for (int i = 0; i < helpers; i++) {
            helpersText.append(helper(i, new Statements(random, features, i, false).body()));
        }
        source = source(helpersText.toString(), new Statements(random, features, helpers, true).body());
        options = CompileOptions.defaults()
                .withCache(false)
                .withChecks(kind < 4)
                .withOptLevel(random.nextInt(8) == 0 ? random.nextInt(3) : 3);
    }

    private static String source(String helpers, String body) {
        return """
            import dev.kiln.gpu.Gpu;
            class Generated {
            static int threads() { return Gpu.blockDimX() * Gpu.blockDimY(); }
            static int thread() { return Gpu.threadIdY() * Gpu.blockDimX() + Gpu.threadIdX(); }
            static int mix(long votes) { return (int) (votes * 0x9E3779B97F4A7C15L >>> 32); }
            static int note(int[] out, int value) {
            int at = Gpu.blockIdX() * threads() + thread();
            int noted = out[at] = out[at] * 31 + value;
            return noted ^ noted >>> 9;
            }
            %sstatic void kernel(int[] in, int[] totals, int[] out) {
            int t = thread(), a = in[t & 63], b = t * 5, c = in[t + 9 & 63];
            int[] exchanged = Gpu.sharedInts(128), sum = Gpu.sharedInts(1);
            exchanged[t] = sum[0] = 0;
            Gpu.barrier();
            %s}
            }
            """.formatted(helpers, body);
    }

    private static String helper(int number, String body) {
        return """
            static int helper%d(int[] in, int[] totals, int[] out, int t, int a, int b, int c) {
            %sreturn a + b;
            }
            """.formatted(number, body);
    }

    KernelModule module() {
        return KernelModule.of("java", "Generated.java", source);
    }

    /** Returns the kernel with a return in the place of a failure, which is what the other threads should see of one. */
    KernelModule returningOnFailure() {
        return KernelModule.of("java", "Generated.java", source.replace("static void kernel(", """
                static void kernel(int[] in, int[] totals, int[] out) {
                try { failing(in, totals, out); } catch (ArrayIndexOutOfBoundsException e) {}
                }
                static void failing("""));
    }

    Outcome run(Device device, Kernel kernel) {
        try (var input = device.upload(in);
                var totals = device.upload(new int[Statements.TOTALS]);
                var out = device.upload(new int[BLOCKS * threads()]);
                var stream = device.newStream()) {
            String failure = "";
            try {
                kernel.launch(stream, Grid.blocks(BLOCKS).withBlock(shape[0], shape[1]), input, totals, out);
                stream.synchronize();
            } catch (ArrayIndexOutOfBoundsException e) {
                failure = e.getMessage();
            }
            return outcome(failure, totals.toIntArray(), out.toIntArray());
        }
    }

    private Outcome outcome(String failure, int[] totals, int[] out) {
        return !failure.isEmpty() && features.shuffles()
                ? new Outcome(failure, List.of(), List.of())
                : new Outcome(
                        failure,
                        Arrays.stream(totals).boxed().toList(),
                        Arrays.stream(out).boxed().toList());
    }

    private int threads() {
        return shape[0] * shape[1];
    }
}
