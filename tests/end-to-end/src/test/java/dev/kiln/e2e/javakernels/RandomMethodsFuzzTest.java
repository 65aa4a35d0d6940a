package dev.kiln.e2e.javakernels;

import dev.kiln.Kiln;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random methods, given as class bytes made in memory, have the results that they do on {@code jvm}. {@code kiln.fuzz.runs} counts them. */
class RandomMethodsFuzzTest extends OnDevice {
    private static final long[] EDGES = {0, 1, -1, 33, Integer.MIN_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};

    static LongStream seeds() {
        return LongStream.range(0, Math.ceilDiv(Integer.getInteger("kiln.fuzz.runs", 80), RandomMethods.METHODS));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theDeviceAgreesWithTheJvm(long seed) {
        var module = KernelModule.of("class", "seed " + seed, RandomMethods.generate(seed));
        var random = new Random(seed);
        LongStream reals = LongStream.concat(
                random.doubles(8, -100, 100).mapToLong(Double::doubleToRawLongBits),
                LongStream.of(bitsOf(1e18, 1e-42, Double.NEGATIVE_INFINITY)));
        long[] values = LongStream.concat(LongStream.of(EDGES), reals).toArray();
        var options = CompileOptions.defaults().withChecks(seed % 2 == 0).withCache(false);
        Kernel kernel = device.withOptions(options).kernel(module);
        try (var jvm = Kiln.device("jvm")) {
            assertSameResults(kernel, runPairs(kernel, values), runPairs(jvm.kernel(module), values), values);
        }
    }
}
