package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import java.util.Arrays;
import java.util.Random;

/** Runs kernels as a GPU's pipeline tunes them, on slices that begin and end anywhere. */
abstract class SlicesOnDevice extends OnDevice {
    static final Grid ONE = Grid.blocks(1).withBlock(1);

    /** A kernel of one thread, as the JVM runs it. */
    interface Method {
        void run(int[] x, int[] y, int n) throws Throwable;
    }

    /** The host's own pipeline tunes little, so the host gets the IR that NVIDIA's has optimised for a chip with no dp4a. */
    Kernel tuned(KernelModule module) {
        if (!device.info().driver().equals("host")) {
            return device.kernel(module);
        }
        var ir = new StringBuilder();
        var options = CompileOptions.defaults()
                .withFormat(Format.ASSEMBLY)
                .withStageListener(Stage.OPTIMIZED, (_, _, text) -> ir.append(text));
        Kiln.compiler().compile(module, TargetAttribute.parse("sm_60"), options);
        return device.kernel(KernelModule.of("ll", module.name() + ".ll", ir.toString()));
    }

    /** Tries slices of each alignment, and lengths at which each access in turn is the first to fail. */
    void assertSameAsJvm(Kernel kernel, Method method, int... counts) {
        var random = new Random(1);
        int[] xs = random.ints(48).toArray();
        int[] ys = random.ints(48).toArray();
        Buffer x = own(device.upload(xs));
        Buffer y = own(device.upload(ys));
        for (int n : counts) {
            for (int trial = 0; trial < 60; trial++) {
                int fromX = random.nextBoolean() ? 0 : random.nextInt(4);
                int fromY = random.nextBoolean() ? 0 : random.nextInt(4);
                int[] ownX = Arrays.copyOfRange(xs, fromX, fromX + (trial % 3 == 1 ? trial / 3 : 40));
                int[] ownY = Arrays.copyOfRange(ys, fromY, fromY + (trial % 3 == 2 ? trial / 3 : 40));
                x.copyFrom(xs);
                y.copyFrom(ys);
                kernel.launch(ONE, x.slice(fromX, ownX.length), y.slice(fromY, ownY.length), n);
                Throwable onDevice = catchThrowable(device::synchronize);
                Throwable onJvm = catchThrowable(() -> method.run(ownX, ownY, n));
                assertThat(String.valueOf(onDevice)).startsWith(String.valueOf(onJvm));
                assertThat(x.toIntArray())
                        .as("x for n = %d, trial %d", n, trial)
                        .isEqualTo(with(xs, fromX, ownX));
                assertThat(y.toIntArray())
                        .as("y for n = %d, trial %d", n, trial)
                        .isEqualTo(with(ys, fromY, ownY));
            }
        }
    }

    private static int[] with(int[] whole, int from, int[] slice) {
        int[] changed = whole.clone();
        System.arraycopy(slice, 0, changed, from, slice.length);
        return changed;
    }
}
