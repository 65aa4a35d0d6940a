package dev.kiln.bench;

import static java.util.Objects.requireNonNull;

import dev.kiln.Kiln;
import dev.kiln.gpu.BFloat16;
import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Device;
import dev.kiln.target.ElementType;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import dev.kiln.tile.Matrices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A process's first sort and first tile product, from the call to the result, with every cache empty. */
final class FirstUse {
    private static final int PROCESSES = 3;
    private static final int KEYS = 1 << 24;
    private static final int SIZE = 4096;

    private FirstUse() {}

    static void run() throws IOException {
        Bench.requireGpu();
        try (var folder = ScratchFolder.create()) {
            Path source = folder.write("cub-sort.cu", Bench.resource("cub-sort.cu"));
            Path object = folder.path().resolve("cub-sort.o");
            Samples nvcc = Samples.of(
                    0,
                    PROCESSES,
                    _ -> Run.of(Needs.tool("nvcc"), "-O3", "-arch=native", "-c", "-o", object, source)
                            .output());
            Map<String, List<Object>> commands = new LinkedHashMap<>();
            commands.put("sort", Bench.java(FirstUse.class, "sort"));
            for (String mode : List.of("first", "second")) {
                commands.put("product " + mode, Bench.java(FirstUse.class, mode));
                List<Object> triton = Bench.pythonPeer(folder, "triton");
                triton.add(mode);
                commands.put("triton " + mode, triton);
            }
            Map<String, Samples> times = Bench.inFreshProcesses(commands, PROCESSES, folder);
            requireNonNull(times.get("sort")).report("the first sort", "nvcc alone", nvcc);
            requireNonNull(times.get("product first"))
                    .report("the first tile product", "triton", requireNonNull(times.get("triton first")));
            requireNonNull(times.get("product second"))
                    .report("the same, after one small kernel", "triton", requireNonNull(times.get("triton second")));
        }
    }

    /** Takes "sort", or whether the product is the process's "first" or "second" kernel. */
    public static void main(String[] arguments) {
        try (var device = Kiln.device("cuda")) {
            if (arguments[0].equals("sort")) {
                sort(device);
                return;
            }
            if (arguments[0].equals("second")) {
                Gelu.runOn(device);
            }
            multiply(device);
        }
    }

    private static void sort(Device device) {
        int[] keys = new SplittableRandom(1).ints(KEYS).toArray();
        try (var in = device.upload(keys)) {
            long start = System.nanoTime();
            try (var out = Parallel.ints(in).sorted().toBuffer()) {
                device.synchronize();
                Bench.printTimeSince(start);
                Arrays.parallelSort(keys);
                if (!Arrays.equals(out.toIntArray(), keys)) {
                    throw new AssertionError("the keys are not in order");
                }
            }
        }
    }

    private static void multiply(Device device) {
        try (var a = device.allocate(ElementType.BF16, SIZE, SIZE).fill(1.0);
                var b = device.allocate(ElementType.BF16, SIZE, SIZE).fill(1.0);
                var c = device.allocate(ElementType.BF16, SIZE, SIZE)) {
            long start = System.nanoTime();
            Matrices.multiply(a, b, c);
            device.synchronize();
            Bench.printTimeSince(start);
            for (short element : c.toShortArray()) {
                if (new BFloat16(element).toFloat() != SIZE) {
                    throw new AssertionError("the product is wrong");
                }
            }
        }
    }
}
