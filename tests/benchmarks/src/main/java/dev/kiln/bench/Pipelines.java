package dev.kiln.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.kiln.Kiln;
import dev.kiln.parallel.IntPipeline;
import dev.kiln.parallel.KeyedBuffers;
import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Graph;
import dev.kiln.target.ElementType;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

/** The pipelines, with the default options, beside CUB, CuPy and parallel Java streams. */
final class Pipelines {
    private static final int LENGTH = 1 << 26;
    private static final int HOST_LENGTH = 1 << 24;
    private static final int WARM_UPS = 30;

    /** Until the JIT has compiled it, queueing a pipeline takes longer than a sum runs. So a sum is timed twice. */
    private static final int LONG_WARM_UPS = 10_000;

    private static final int RUNS = 30;

    private Pipelines() {}

    /** CUB is given its scratch memory and its targets. Kiln's calls take the scratch from the pool, within the time. */
    static void besideCub() throws IOException {
        Bench.requireGpu();
        try (var device = Kiln.device("cuda");
                var x = device.upload(ints(1, LENGTH));
                var values = device.upload(ints(2, LENGTH));
                var ours = device.allocate(ElementType.I32, LENGTH).fill(0);
                var theirs = device.allocate(ElementType.I32, LENGTH).fill(0);
                var theirValues = device.allocate(ElementType.I32, LENGTH);
                var count = device.allocate(ElementType.I64, 1);
                var cub = new Cub(device, x, theirs, values, theirValues)) {
            IntPipeline ints = Parallel.ints(x);
            Buffer one = ours.slice(0, 1);
            Runnable reduce = cub.algorithm("reduce");
            Runnable sum = () -> ints.sumInto(one);
            compare(device, "sum, in a cold JVM", reduce, sum);
            requireEqualAndClear(ours, theirs);
            try (Graph graph = device.stream().capture(sum)) {
                compare(device, "the same as a graph", reduce, graph::launch);
            }
            requireEqualAndClear(ours, theirs);
            compare(device, "sum", LONG_WARM_UPS, reduce, sum);
            requireEqualAndClear(ours, theirs);
            compare(device, "reduce, in order", LONG_WARM_UPS, reduce, () -> ints.reduceInto(one, 0, Integer::sum));
            requireEqual(ours, theirs);
            Samples.of(0, RUNS, _ -> Parallel.ints(x).sumInto(one)).report("queueing a sum by now");
            compare(
                    device,
                    "scan",
                    LONG_WARM_UPS,
                    cub.algorithm("scan"),
                    () -> ints.scan(0, Integer::sum).into(ours));
            requireEqual(ours, theirs);
            IntPipeline even = ints.filter(v -> (v & 1) == 0);
            compare(
                    device,
                    "filter, keeping half",
                    LONG_WARM_UPS,
                    cub.algorithm("filter"),
                    () -> even.into(ours, count));
            requireEqual(ours, theirs);
            compare(
                    device,
                    "filter to a new buffer",
                    LONG_WARM_UPS,
                    cub.algorithm("filter"),
                    () -> even.toBuffer().close());
            try (Buffer kept = even.toBuffer()) {
                requireEqual(kept, theirs.slice(0, count.longs().get(0)));
            }
            compare(device, "sort", cub.algorithm("sort"), () -> ints.sorted().into(ours));
            requireEqual(ours, theirs);
            compare(
                    device,
                    "sort by key",
                    cub.algorithm("sortByKey"),
                    () -> Parallel.ints(values).sortByKey(ints).close());
            try (KeyedBuffers sorted = Parallel.ints(values).sortByKey(ints)) {
                requireEqual(sorted.keys(), theirs);
                requireEqual(sorted.values(), theirValues);
            }
        }
    }

    private static void compare(Device device, String row, Runnable cub, Runnable kiln) {
        compare(device, row, WARM_UPS, cub, kiln);
    }

    private static void compare(Device device, String row, int warmUps, Runnable cub, Runnable kiln) {
        for (int i = 0; i < warmUps; i++) {
            cub.run();
            kiln.run();
        }
        var turns = new Turns(device, List.of(cub, kiln));
        System.out.printf(
                "2^26 ints, %-24s %.4f ms, CUB %.4f, speed %s%n",
                row + ":", turns.milliseconds(1), turns.milliseconds(0), turns.speed(1, 1));
    }

    /** The next row gives the same number, which must not be left from this one. */
    private static void requireEqualAndClear(Buffer ours, Buffer theirs) {
        requireEqual(ours, theirs);
        ours.fill(0);
    }

    private static void requireEqual(Buffer ours, Buffer theirs) {
        if (!Arrays.equals(ours.toIntArray(), theirs.toIntArray())) {
            throw new AssertionError("Kiln and CUB disagree");
        }
    }

    /** Both sides are timed from the call to the number on the host. */
    static void besideCupy() throws IOException {
        Bench.requireGpu();
        int[] values = ints(1, LENGTH);
        try (var folder = ScratchFolder.create();
                var device = Kiln.device("cuda");
                var x = device.upload(values)) {
            List<Object> command = Bench.pythonPeer(folder, "cupy", "fused_peer.py");
            command.addAll(
                    List.of(folder.write("x", MemorySegment.ofArray(values).toArray(JAVA_BYTE)), WARM_UPS, RUNS));
            String output = Run.of(command.toArray()).output();
            LongSupplier fused = () ->
                    Parallel.ints(x).filter(v -> v > 0).mapToLong(v -> 3L * v).sum();
            Samples ours = time(fused);
            if (output.lines().noneMatch(("total " + fused.getAsLong())::equals)) {
                throw new AssertionError("Kiln and CuPy disagree");
            }
            ours.report("filter.map.sum of 2^26 ints", "CuPy", new Samples().addFrom(output, "fused"));
        }
    }

    static void besideStreams() {
        int[] values = ints(1, HOST_LENGTH);
        try (var device = Kiln.device("host");
                var x = device.upload(values)) {
            IntPipeline ints = Parallel.ints(x);
            compare("sum", ints::sum, () -> Arrays.stream(values).parallel().sum());
            compare(
                    "map.sum",
                    () -> ints.mapToLong(v -> 3L * v + 1).sum(),
                    () -> Arrays.stream(values)
                            .parallel()
                            .mapToLong(v -> 3L * v + 1)
                            .sum());
            LongSupplier streamMap =
                    () -> Arrays.stream(values).parallel().map(v -> 3 * v + 1).toArray()[HOST_LENGTH - 1];
            compare(
                    "map to a new buffer",
                    () -> {
                        try (Buffer mapped = ints.map(v -> 3 * v + 1).toBuffer()) {
                            return mapped.ints().get(HOST_LENGTH - 1);
                        }
                    },
                    streamMap);
            compare("map to a new array", () -> ints.map(v -> 3 * v + 1).toArray()[HOST_LENGTH - 1], streamMap);
        }
    }

    private static void compare(String row, LongSupplier kiln, LongSupplier stream) {
        if (kiln.getAsLong() != stream.getAsLong()) {
            throw new AssertionError("the host and Java disagree");
        }
        time(kiln).report("2^24 ints on the host, " + row, "parallel stream", time(stream));
    }

    private static Samples time(LongSupplier work) {
        long first = work.getAsLong();
        return Samples.of(WARM_UPS - 1, RUNS, _ -> {
            if (work.getAsLong() != first) {
                throw new AssertionError("two runs disagree");
            }
        });
    }

    private static int[] ints(long seed, int length) {
        return new SplittableRandom(seed).ints(length).toArray();
    }
}
