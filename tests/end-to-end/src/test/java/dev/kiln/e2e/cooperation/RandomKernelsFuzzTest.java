package dev.kiln.e2e.cooperation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.e2e.cooperation.RandomKernel.Outcome;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Needs;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random cooperative kernels give the results of the {@link Model}. {@code kiln.fuzz.runs} counts them, from the seed
 * {@code kiln.fuzz.first}.
 */
class RandomKernelsFuzzTest {
    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void theHostAgreesWithTheModel(int subgroupSize) {
        try (var host = Kiln.device("host", DeviceOptions.defaults().withSubgroupSize(subgroupSize))) {
            forEachKernel(
                    kernel -> run(host, kernel, kernel.module(), kernel.options).equals(kernel.expected(subgroupSize)));
        }
    }

    @Test
    void noThreadSkipsABarrierOnATargetThatForbidsIt() {
        try (var host = Kiln.device("host")) {
            forEachKernel(kernel -> {
                KernelModule lowered = StrictTarget.lower(kernel.module(), kernel.options);
                return run(host, kernel, lowered, kernel.options.withOptLevel(1))
                        .equals(kernel.expected(32));
            });
        }
    }

    @Test
    @Tag("gpu")
    void theGpuAgreesWithTheHostAndTheModel() {
        Needs.gpu(Kiln.devices().stream().anyMatch(info -> !info.driver().equals("host")));
        try (var gpu = Kiln.defaultDevice()) {
            int subgroupSize = gpu.info().subgroupSize();
            try (var host = Kiln.device("host", DeviceOptions.defaults().withSubgroupSize(subgroupSize))) {
                forEachKernel(kernel -> {
                    Outcome onGpu = run(gpu, kernel, kernel.module(), kernel.options);
                    return onGpu.equals(run(host, kernel, kernel.module(), kernel.options.withOptLevel(1)))
                            && onGpu.equals(kernel.expected(subgroupSize));
                });
            }
        }
    }

    private static Outcome run(Device device, RandomKernel kernel, KernelModule module, CompileOptions options) {
        try (var loaded = device.withOptions(options).load(module)) {
            return kernel.run(device, loaded.kernel("kernel"));
        }
    }

    private static void forEachKernel(Predicate<RandomKernel> agrees) {
        long first = Long.getLong("kiln.fuzz.first", 0);
        List<Long> differing = LongStream.range(first, first + Integer.getInteger("kiln.fuzz.runs", 24))
                .parallel()
                .filter(seed -> {
                    var kernel = new RandomKernel(seed);
                    try {
                        return !agrees.test(kernel);
                    } catch (RuntimeException e) {
                        throw new AssertionError("seed " + seed + ":\n" + kernel.source, e);
                    }
                })
                .boxed()
                .toList();
        assertThat(differing)
                .as(() -> differing.size() + " seeds differ. The first is:\n"
                        + new RandomKernel(differing.getFirst()).source)
                .isEmpty();
    }
}
