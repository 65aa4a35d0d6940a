package com.example;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.tile.Matrices;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Takes the steps that its arguments name, and prints what each gave. */
@SpringBootApplication
public class Application implements CommandLineRunner {
    private static final KernelModule SUM = KernelModule.of("java", "Sum.java", """
            import dev.kiln.gpu.Gpu;
            import dev.kiln.parallel.Block;

            class Sum {
                static void sum(int[] x) {
                    x[Gpu.globalIdX()] = Block.reduce(x[Gpu.globalIdX()], Integer::sum);
                }
            }
            """);

    /** It calls a class of the application, and one of a library. */
    private static final KernelModule CALLER = KernelModule.of("java", "Caller.java", """
            class Caller {
                static void call(int[] x) {
                    int i = dev.kiln.gpu.Gpu.globalIdX();
                    x[i] = com.example.Kernels.cube(x[i]) + org.slf4j.spi.LocationAwareLogger.DEBUG_INT;
                }
            }
            """).withClassLoader(Application.class.getClassLoader());

    private static final KernelModule NEGATE =
            KernelModule.of("cu", "negate.cu", "extern \"C\" __global__ void negate(int* x) { x[threadIdx.x] *= -1; }");

    /** The prebuilt kernels have checks, so these options pass them over. */
    private static final CompileOptions UNCHECKED = CompileOptions.defaults().withChecks(false);

    private static final CompileOptions ISOLATED = UNCHECKED.withCache(false).withIsolate(true);

    public static void main(String[] args) {
        SpringApplication.run(Application.class, args);
    }

    @Override
    public void run(String... steps) {
        try (Device host = Kiln.device("host"); Device jvm = Kiln.device("jvm")) {
            for (String step : steps) {
                System.out.println(step + " " + take(step, host, jvm));
            }
        }
    }

    private static Object take(String step, Device host, Device jvm) {
        return switch (step) {
            case "cached" -> Kiln.compiler().diskCache().entries();
            case "prebuilt" -> launch(host, host.kernel(Kernels::cubes));
            case "method" -> launch(host, host.withOptions(UNCHECKED).kernel(Kernels::cubes));
            case "lambda" -> launch(host, host.withOptions(UNCHECKED).kernel((int[] x) -> { x[Gpu.globalIdX()] += 5; }));
            case "source" -> launch(host, host.kernel(SUM));
            case "caller" -> launch(host, host.kernel(CALLER));
            case "cuda" -> launch(host, host.kernel(NEGATE));
            case "pipeline" -> pipeline(host);
            case "tiles" -> product(host);
            case "jvm-method" -> launch(jvm, jvm.kernel(Kernels::cubes));
            case "jvm-source" -> launch(jvm, jvm.kernel(SUM));
            case "isolated-method" -> launch(host, host.withOptions(ISOLATED).kernel(Kernels::cubes));
            case "isolated-source" -> launch(host, host.withOptions(ISOLATED).kernel(SUM));
            case "isolated-cuda" -> launch(host, host.withOptions(ISOLATED).kernel(NEGATE));
            case "lines" -> sourceFile();
            default -> throw new IllegalArgumentException(step);
        };
    }

    private static String launch(Device device, Kernel kernel) {
        try (var x = device.upload(new int[] {1, 2, 3})) {
            kernel.launch(Grid.blocks(1).withBlock(3), x);
            return Arrays.toString(x.toIntArray());
        }
    }

    private static int pipeline(Device device) {
        try (var x = device.upload(new int[] {1, 2, 3})) {
            return Parallel.ints(x).filter(v -> v > 1).map(Kernels::cube).sum();
        }
    }

    private static String product(Device device) {
        try (var a = device.upload(new float[] {1, 2, 3, 4, 5, 6}); var c = device.allocate(ElementType.F32, 2, 2)) {
            Matrices.multiply(a.reshape(2, 3), a.reshape(2, 3).transposed(), c);
            return Arrays.toString(c.toFloatArray());
        }
    }

    /** Returns the file that a profiler would open. */
    private static String sourceFile() {
        var options = CompileOptions.defaults().withFormat(Format.ASSEMBLY).withLineInfo(true);
        var module = KernelModule.ofMethod(Kernels.class, "cubes", "([I)V");
        byte[] ptx = Kiln.compiler().compile(module, TargetAttribute.parse("sm_90"), options).objects().getFirst().bytes();
        return new String(ptx, StandardCharsets.UTF_8)
                .lines()
                .filter(line -> line.contains(".file") && line.contains("Kernels.java"))
                .findFirst()
                .orElseThrow()
                .split("\"")[1];
    }
}
