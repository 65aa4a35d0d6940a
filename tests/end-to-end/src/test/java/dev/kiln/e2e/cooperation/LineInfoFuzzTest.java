package dev.kiln.e2e.cooperation;

import dev.kiln.e2e.javakernels.random.Batch;
import dev.kiln.e2e.javakernels.random.RandomSource;
import dev.kiln.e2e.lines.Listings;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random kernels get the same instructions with line information. {@code kiln.fuzz.runs} counts them. */
class LineInfoFuzzTest {
    static LongStream seeds() {
        return LongStream.range(0, Integer.getInteger("kiln.fuzz.runs", 3));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theInstructionsOfCooperativeKernelsAreTheSame(long seed, @TempDir Path folder) {
        var kernel = new RandomKernel(seed);
        Listings.of(folder, "sm_90", kernel.options).assertSameCode(kernel.module());
        Listings.of(folder, "gfx942", kernel.options).assertSameCode(kernel.module());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void soAreThoseOfMethodsWithObjects(long seed, @TempDir Path folder) {
        try (var batch = new Batch(List.of(RandomSource.generate(seed)), folder)) {
            Listings.of(folder, seed % 2 == 0 ? "sm_90" : "gfx942", CompileOptions.defaults())
                    .assertSameCode(KernelModule.ofMethod(batch.kernel()));
        }
    }
}
