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
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random cooperative kernels give the results that they do on the device {@code jvm}, which runs their bytecode and
 * shares nothing with the compiler. {@code kiln.fuzz.runs} counts them, from the seed {@code kiln.fuzz.first}.
 */
class RandomKernelsFuzzTest {
    private static final String SAME = "";

    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void theHostAgreesWithTheJvm(int subgroupSize) {
        try (var host = Kiln.device("host", DeviceOptions.defaults().withSubgroupSize(subgroupSize))) {
            forEachKernel(kernel -> judge(kernel, run(host, kernel, kernel.module(), kernel.options), subgroupSize));
        }
    }

    @Test
    void theSanitizerReportsNothing() {
        try (var host = Kiln.device("host", DeviceOptions.defaults().withSanitize(true))) {
            forEachKernel(kernel -> judge(kernel, run(host, kernel, kernel.module(), kernel.options), 32));
        }
    }

    @Test
    void noThreadSkipsABarrierOnATargetThatForbidsIt() {
        try (var host = Kiln.device("host")) {
            forEachKernel(kernel -> {
                KernelModule lowered = StrictTarget.lower(kernel.module(), kernel.options);
                return judge(kernel, run(host, kernel, lowered, kernel.options.withOptLevel(1)), 32);
            });
        }
    }

    @Test
    @Tag("gpu")
    void theGpuAgreesWithTheJvm() {
        Needs.gpu(Kiln.devices().stream().anyMatch(info -> !info.driver().equals("host")));
        String assembler = System.getProperty("kiln.fuzz.assembler", "auto");
        try (var gpu = Kiln.defaultDevice()) {
            forEachKernel(kernel -> judge(
                    kernel,
                    run(gpu, kernel, kernel.module(), kernel.options.withAssembler(assembler)),
                    gpu.info().subgroupSize()));
        }
    }

    /** Half of the kernels have their threads shuffled, which must change nothing. */
    static String judge(RandomKernel kernel, Outcome outcome, int subgroupSize) {
        var options = DeviceOptions.defaults().withSubgroupSize(subgroupSize);
        int seed = kernel.source.hashCode();
        try (var jvm = Kiln.device("jvm", seed % 2 == 0 ? options : options.withScheduleSeed(seed))) {
            Outcome expected = run(jvm, kernel, kernel.module(), kernel.options);
            if (!expected.failure().isEmpty() && !expected.out().isEmpty()) {
                // On jvm a failure ends the launch, and elsewhere the other threads go on.
                Outcome others = run(jvm, kernel, kernel.returningOnFailure(), kernel.options);
                expected = new Outcome(expected.failure(), others.totals(), others.out());
            }
            return outcome.equals(expected) ? SAME : "unlike the JVM";
        }
    }

    static Outcome run(Device device, RandomKernel kernel, KernelModule module, CompileOptions options) {
        try (var loaded = device.withOptions(options).load(module)) {
            return kernel.run(device, loaded.kernel("kernel"));
        }
    }

    private static void forEachKernel(Function<RandomKernel, String> verdict) {
        forEachKernel(24, _ -> true, verdict);
    }

    static void forEachKernel(int usualRuns, LongPredicate wanted, Function<RandomKernel, String> verdict) {
        long first = Long.getLong("kiln.fuzz.first", 0);
        Map<String, List<Long>> seeds = LongStream.range(first, first + Integer.getInteger("kiln.fuzz.runs", usualRuns))
                .filter(wanted)
                .parallel()
                .boxed()
                .collect(Collectors.groupingBy(seed -> {
                    var kernel = new RandomKernel(seed);
                    try {
                        return verdict.apply(kernel);
                    } catch (RuntimeException e) {
                        throw new AssertionError("seed " + seed + ":\n" + kernel.source, e);
                    }
                }));
        var report = new StringBuilder();
        seeds.forEach((difference, differing) -> {
            if (!difference.equals(SAME)) {
                report.append("%d kernels are %s, those of the seeds %s. The first is:%n%s"
                        .formatted(
                                differing.size(),
                                difference,
                                differing,
                                new RandomKernel(differing.getFirst()).source));
            }
        });
        assertThat(report).isEmpty();
    }
}
