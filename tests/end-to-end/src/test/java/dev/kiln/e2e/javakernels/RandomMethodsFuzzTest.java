package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import java.lang.reflect.Method;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random methods, given as class bytes made in memory, have the JVM's results. {@code kiln.fuzz.runs} counts them. */
class RandomMethodsFuzzTest extends OnDevice {
    private static final long[] EDGES = {0, 1, -1, 33, Integer.MIN_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};

    static LongStream seeds() {
        return LongStream.range(0, Math.ceilDiv(Integer.getInteger("kiln.fuzz.runs", 80), RandomMethods.METHODS));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theDeviceAgreesWithTheJvm(long seed) throws ReflectiveOperationException {
        byte[] bytes = RandomMethods.generate(seed);
        Method body = new Definer().define(bytes).getMethod("body", long.class, long.class, long[].class, int.class);
        body.setAccessible(true);
        var random = new Random(seed);
        LongStream reals = LongStream.concat(
                random.doubles(8, -100, 100).mapToLong(Double::doubleToRawLongBits),
                LongStream.of(bitsOf(1e18, 1e-42, Double.NEGATIVE_INFINITY)));
        long[] values = LongStream.concat(LongStream.of(EDGES), reals).toArray();
        var options = CompileOptions.defaults().withChecks(seed % 2 == 0).withCache(false);
        assertSameAsJvm(
                device.withOptions(options).kernel(KernelModule.of("class", "seed " + seed, bytes)),
                (a, b, out, at) ->
                        assertThatCode(() -> body.invoke(null, a, b, out, at)).doesNotThrowAnyException(),
                values);
    }

    private static final class Definer extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }
}
