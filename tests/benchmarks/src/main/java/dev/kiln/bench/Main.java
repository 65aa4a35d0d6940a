package dev.kiln.bench;

import dev.kiln.Kiln;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.opentest4j.TestAbortedException;

/** Runs the named benchmarks, or all of them. One that lacks a tool or a GPU says so and is passed over. */
public final class Main {
    private interface Benchmark {
        void run() throws Exception;
    }

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        Map<String, Benchmark> all = new LinkedHashMap<>();
        all.put("compile", CompileSpeed::run);
        all.put("parallel", Scaling::parallel);
        all.put("size", Scaling::size);
        all.put("cache", CacheHits::run);
        all.put("memory", Scaling::memory);
        all.put("subgroups", ExampleKernels::subgroups);
        all.put("streams", ManyStreams::run);
        all.put("host", HostSpeed::run);
        all.put("host-compile", HostCompile::run);
        all.put("sanitizer", SanitizerCost::run);
        all.put("new-kernel", NewKernel::inTurn);
        all.put("together", NewKernel::together);
        all.put("first", FirstUse::run);
        all.put("cold", ColdStart::run);
        all.put("launch", LaunchCost::run);
        all.put("graph", GraphCost::run);
        all.put("bare", LaunchCost::barePointers);
        all.put("copy", CopyRate::run);
        all.put("jit", DriverJit::run);
        all.put("examples", ExampleKernels::run);
        all.put("matrix", TunedKernels::matrixProduct);
        all.put("q8", TunedKernels::quantizedProduct);
        all.put("abstraction", TunedKernels::abstraction);
        all.put("pipelines", Pipelines::besideCub);
        all.put("fused", Pipelines::besideCupy);
        all.put("host-pipelines", Pipelines::besideStreams);
        all.put("tiles", TileSpeed::run);
        List<String> wanted = arguments.length == 0 ? List.copyOf(all.keySet()) : List.of(arguments);
        if (!all.keySet().containsAll(wanted)) {
            System.err.println("The benchmarks are: " + String.join(" ", all.keySet()));
            System.exit(2);
        }
        System.out.println("Kiln " + Kiln.version() + " on " + Kiln.devices());
        System.out.println("Each figure is a median, then the 10th and 90th percentiles.");
        for (String name : wanted) {
            System.out.println("\n== " + name);
            try {
                Objects.requireNonNull(all.get(name)).run();
            } catch (TestAbortedException lacking) {
                System.out.println("skipped: " + lacking.getMessage());
            }
        }
    }
}
