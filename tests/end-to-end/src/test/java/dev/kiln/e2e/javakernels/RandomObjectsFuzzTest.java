package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;

import dev.kiln.Kiln;
import dev.kiln.e2e.javakernels.random.Batch;
import dev.kiln.e2e.javakernels.random.RandomSource;
import dev.kiln.e2e.javakernels.random.Shrinker;
import dev.kiln.e2e.javakernels.random.Syntax;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random Java with lambdas, objects and arrays has the results that it does on {@code jvm}, and throws the same. {@code kiln.fuzz.runs}
 * counts the methods, from the seed {@code kiln.fuzz.first}. One that fails is shrunk for {@code kiln.fuzz.shrink} steps.
 */
class RandomObjectsFuzzTest extends OnDevice {
    private static final int BATCH = 5;
    private static final long[] VALUES = {0, 1, 2, 3, 5, 6, 12, 31, -1, -6, 1_000_003, 0x9e3779b97f4a7c15L};

    @TempDir
    Path scratch;

    private record Input(long a, long b, Object expected) {}

    /** A program is shrunk only to those that fail with the same {@code kind}. */
    private record Failure(String kind, String detail) {}

    static LongStream firstSeeds() {
        return LongStream.range(0, Math.ceilDiv(Integer.getInteger("kiln.fuzz.runs", 40), BATCH))
                .map(batch -> Long.getLong("kiln.fuzz.first", 0) + batch * BATCH);
    }

    @ParameterizedTest
    @MethodSource("firstSeeds")
    void theDeviceAgreesWithTheJvm(long first) {
        long batch = first / BATCH;
        var options = CompileOptions.defaults().withCache(false).withChecks(batch % 4 != 3);
        assertAgrees(first, batch % 8 == 5 ? options.withOptLevel(0) : options);
    }

    /** One of these rotates objects whose fields start undefined, which ptxas 13.0 got wrong. */
    @Test
    void theSeedsThatOnceFailedOnAGpuAgree() {
        assertAgrees(3045, CompileOptions.defaults().withCache(false));
    }

    private void assertAgrees(long first, CompileOptions options) {
        List<Syntax> programs = LongStream.range(first, first + BATCH)
                .mapToObj(RandomSource::generate)
                .toList();
        check(programs, options).ifPresent(together -> {
            var report = new StringBuilder();
            for (int i = 0; i < BATCH; i++) {
                Syntax program = programs.get(i);
                String title = "seed " + (first + i) + ", checks " + options.checks() + ", O=" + options.optLevel();
                check(List.of(program), options)
                        .ifPresent(failure -> report.append(title + ": " + reproducer(program, options, failure)));
            }
            fail(report.isEmpty() ? "only in one kernel, from seed " + first + ": " + together : report.toString());
        });
    }

    private String reproducer(Syntax program, CompileOptions options, Failure failure) {
        Syntax small = Shrinker.shrink(program, Integer.getInteger("kiln.fuzz.shrink", 200), candidate -> {
            try {
                return check(List.of(candidate), options)
                        .filter(other -> other.kind.equals(failure.kind))
                        .isPresent();
            } catch (Batch.NotJavaException e) {
                return false;
            }
        });
        return check(List.of(small), options).orElse(failure).detail + "\n"
                + small.toString().replaceAll("\n *(?=\n)", "") + "\n";
    }

    private Optional<Failure> check(List<Syntax> programs, CompileOptions options) {
        try (var batch = new Batch(programs, scratch);
                var jvm = Kiln.device("jvm");
                var module = device.withOptions(options).load(KernelModule.ofMethod(batch.kernel()))) {
            Optional<Failure> failure = Optional.empty();
            for (int which = 0; which < programs.size() && failure.isEmpty(); which++) {
                failure =
                        compare(jvm.kernel(batch.kernel()), module.kernel("Programs#kernel"), which, options.checks());
            }
            return failure;
        } catch (CompileException e) {
            String reason = e.getMessage().lines().findFirst().orElse("").replaceAll("\\S*(\\d|\\.java)\\S*", "");
            return Optional.of(new Failure(reason, e.getMessage()));
        }
    }

    /** Launches the inputs that return all at once, and then one for each class of exception. */
    private Optional<Failure> compare(Kernel reference, Kernel kernel, int which, boolean checks) {
        List<Input> returning = new ArrayList<>();
        List<Input> throwing = new ArrayList<>();
        for (long a : VALUES) {
            for (long b : VALUES) {
                var input = new Input(a, b, outcome(reference, which, a, b));
                if (input.expected instanceof Long) {
                    returning.add(input);
                } else if (checks && throwing.stream().noneMatch(other -> other.expected.equals(input.expected))) {
                    throwing.add(input);
                }
            }
        }
        List<Long> results = new ArrayList<>();
        Throwable unexpected =
                returning.isEmpty() ? null : catchThrowable(() -> launch(kernel, which, returning, results));
        if (unexpected != null) {
            return Optional.of(new Failure("throws", "the JVM returns, and the device throws " + unexpected));
        }
        for (int i = 0; i < returning.size(); i++) {
            if (!results.get(i).equals(returning.get(i).expected)) {
                return Optional.of(
                        new Failure("differs", returning.get(i) + ", but the device gives " + results.get(i)));
            }
        }
        for (Input input : throwing) {
            Throwable thrown = catchThrowable(() -> launch(kernel, which, List.of(input), results));
            if (thrown == null || !thrown.getClass().equals(input.expected)) {
                return Optional.of(new Failure("does not throw", input + ", but the device throws " + thrown));
            }
        }
        return Optional.empty();
    }

    /** Returns the {@code Long} that a program gives, or the class of what it throws. */
    private static Object outcome(Kernel kernel, int which, long a, long b) {
        List<Long> results = new ArrayList<>();
        Throwable thrown = catchThrowable(() -> launch(kernel, which, List.of(new Input(a, b, "")), results));
        return thrown == null ? results.getFirst() : thrown.getClass();
    }

    private static void launch(Kernel kernel, int which, List<Input> inputs, List<Long> results) {
        Device device = kernel.device();
        try (var a = device.upload(inputs.stream().mapToLong(Input::a).toArray());
                var b = device.upload(inputs.stream().mapToLong(Input::b).toArray());
                var out = device.upload(new long[inputs.size()])) {
            kernel.launch(Grid.blocks(1).withBlock(inputs.size()), which, a, b, out);
            LongStream.of(out.toLongArray()).forEach(results::add);
        }
    }
}
