package dev.kiln.bench;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Inputs;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** The CPU as a device, beside plain Java. */
final class HostSpeed {
    private static final int LENGTH = 16 << 20;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private HostSpeed() {}

    static void saxpy(float a, float[] x, float[] y) {
        int i = Gpu.globalIdX();
        if (i < y.length) {
            y[i] += a * x[i];
        }
    }

    static void run() {
        try (var device = Kiln.device("host")) {
            compareSaxpy(device);
            blockSum(device, "portable-block-sum.ll");
            blockSum(device, "clang20-block-sum.ll");
        }
    }

    private static void compareSaxpy(Device device) {
        float[] xs = new float[LENGTH];
        float[] ys = new float[LENGTH];
        Arrays.fill(xs, 1f);
        try (var x = device.upload(xs);
                var y = device.upload(ys)) {
            Kernel kernel = device.kernel(HostSpeed::saxpy);
            Samples ours = Samples.of(30, 30, _ -> {
                kernel.launch(Grid.cover(LENGTH), 2f, x, y);
                device.synchronize();
            });
            // Whole ranges for each task, so that the JIT vectorises the inner loop.
            int chunk = 1 << 16;
            Samples theirs = Samples.of(
                    30,
                    30,
                    _ -> IntStream.range(0, LENGTH / chunk).parallel().forEach(part -> {
                        for (int i = part * chunk; i < (part + 1) * chunk; i++) {
                            ys[i] += 2f * xs[i];
                        }
                    }));
            if (!Arrays.equals(ys, y.toFloatArray())) {
                throw new AssertionError("the host and Java disagree");
            }
            ours.report("saxpy of 16M floats, checks on", "parallel Java", theirs);
        }
    }

    private static void blockSum(Device device, String file) {
        try (var x = device.allocate(ElementType.F32, LENGTH).fill(-1.0);
                var sums = device.allocate(ElementType.F32, LENGTH / 256).fill(0.0)) {
            Kernel kernel = device.kernel(KernelModule.of("ll", file, Inputs.text(file)));
            kernel.launch(Grid.blocks(64).withBlock(256), x, sums, LENGTH);
            device.synchronize();
            long before = Scaling.status("VmRSS");
            Samples times = Samples.of(1, 7, _ -> {
                kernel.launch(Grid.blocks(LENGTH / 256).withBlock(256), x, sums, LENGTH);
                device.synchronize();
            });
            if (sums.toFloatArray()[LENGTH / 256 - 1] != 256) {
                throw new AssertionError("wrong sum");
            }
            times.report(file + ", 16M threads");
            System.out.printf(
                    Locale.ROOT,
                    "    %.0f million threads a second on each core; RSS grew %d MiB from 64 blocks to 65,536%n",
                    LENGTH / times.median() / CORES / 1e6,
                    Scaling.status("VmRSS") - before);
        }
    }
}
