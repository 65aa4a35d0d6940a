package dev.kiln.bench;

import com.sun.management.ThreadMXBean;
import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.KernelLoader;
import dev.kiln.target.ElementType;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import java.util.function.Function;

/** The host under the sanitizer, beside the host without it. */
final class SanitizerCost {
    private static final int LENGTH = 1 << 20;
    private static final int BLOCK = 256;

    private SanitizerCost() {}

    static void add(float[] x, float[] y) {
        y[Gpu.globalIdX()] += x[Gpu.globalIdX()];
    }

    static void sumBlocks(float[] x, float[] y) {
        float[] sums = Gpu.sharedFloats(BLOCK);
        int t = Gpu.threadIdX();
        sums[t] = x[Gpu.globalIdX()];
        for (int step = BLOCK / 2; step > 0; step /= 2) {
            Gpu.barrier();
            if (t < step) {
                sums[t] += sums[t + step];
            }
        }
        Gpu.barrier();
        y[Gpu.globalIdX()] = sums[0];
    }

    static void iterate(float[] x, float[] y) {
        float value = x[Gpu.globalIdX()];
        for (int i = 0; i < 100; i++) {
            value = value * value + 0.1f;
        }
        y[Gpu.globalIdX()] = value;
    }

    static void run() {
        try (Device plain = Kiln.device("host");
                Device sanitized = Kiln.device("host", DeviceOptions.defaults().withSanitize(true))) {
            compare("adding vectors, 3 accesses a thread", plain, sanitized, on -> on.kernel(SanitizerCost::add));
            compare("summing blocks, 7 accesses a thread", plain, sanitized, on -> on.kernel(SanitizerCost::sumBlocks));
            compare("200 operations, 2 accesses a thread", plain, sanitized, on -> on.kernel(SanitizerCost::iterate));
        }
    }

    private static void compare(String row, Device plain, Device sanitized, Function<KernelLoader, Kernel> kernel) {
        Samples without = launches(plain, kernel.apply(plain), 1, 5);
        launches(sanitized, kernel.apply(sanitized), 3, 5).report(row + ", 1M threads", "plain", without);
        var threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long before = threads.getTotalThreadAllocatedBytes();
        launches(sanitized, kernel.apply(sanitized), 0, 1);
        double bytes = (double) (threads.getTotalThreadAllocatedBytes() - before) / (2L * LENGTH * Float.BYTES);
        System.out.printf(Locale.ROOT, "    %.1f bytes of Java heap for each byte of the buffers%n", bytes);
        compiles(sanitized, kernel).report("    compiling it", "plain", compiles(plain, kernel));
    }

    private static Samples launches(Device device, Kernel kernel, int warmUps, int count) {
        try (var x = device.allocate(ElementType.F32, LENGTH).fill(0.25);
                var y = device.allocate(ElementType.F32, LENGTH).fill(0.0)) {
            return Samples.of(warmUps, count, _ -> {
                kernel.launch(Grid.blocks(LENGTH / BLOCK).withBlock(BLOCK), x, y);
                device.synchronize();
            });
        }
    }

    private static Samples compiles(Device device, Function<KernelLoader, Kernel> kernel) {
        return Samples.of(2, 5, _ -> {
            var _ = kernel.apply(device.withOptions(Bench.UNCACHED));
        });
    }
}
