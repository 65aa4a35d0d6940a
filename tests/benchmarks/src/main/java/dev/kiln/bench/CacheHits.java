package dev.kiln.bench;

import dev.kiln.Kiln;
import dev.kiln.compiler.Compiler;
import dev.kiln.compiler.DiskCache;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Inputs;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The cost of a hit in each cache, under JMH. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(value = 1, jvmArgsAppend = "--sun-misc-unsafe-memory-access=allow")
public class CacheHits {
    private static final TargetAttribute SM_90 = TargetAttribute.parse("sm_90");

    private final KernelModule module = KernelModule.of("ll", "sum.ll", Inputs.text("clang20-block-sum.ll"));
    private final ScratchFolder folder = ScratchFolder.create();
    private final Compiler compiler = newCompiler();
    private final Device device = Kiln.device("host");

    public CacheHits() {}

    static void run() throws RunnerException {
        var options = new OptionsBuilder()
                .include(CacheHits.class.getName())
                .verbosity(VerboseMode.SILENT)
                .shouldFailOnError(true);
        for (RunResult result : new Runner(options.build()).run()) {
            var samples = new Samples();
            result.getAggregatedResult()
                    .getIterationResults()
                    .forEach(one -> samples.add(one.getPrimaryResult().getScore() / 1e9));
            samples.report(result.getPrimaryResult().getLabel());
        }
    }

    /** A compiler with a disk cache of its own starts with nothing in memory. */
    private Compiler newCompiler() {
        return Compiler.create(CacheHits.class.getClassLoader(), DiskCache.in(folder.path()));
    }

    @Benchmark
    public GpuBinary diskHit() {
        try (Compiler fresh = newCompiler()) {
            return fresh.compile(module, SM_90);
        }
    }

    @Benchmark
    public GpuBinary memoryHit() {
        return compiler.compile(module, SM_90);
    }

    @Benchmark
    public Kernel loadedJavaKernel() {
        return device.kernel(Gelu::gelu);
    }

    @TearDown
    public void close() {
        device.close();
        folder.close();
    }
}
