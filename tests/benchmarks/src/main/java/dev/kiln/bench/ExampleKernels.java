package dev.kiln.bench;

import static dev.kiln.bench.HandWrittenKernels.BLOCK;

import dev.kiln.Kiln;
import dev.kiln.examples.Blur;
import dev.kiln.examples.MatrixMultiply;
import dev.kiln.examples.MonteCarlo;
import dev.kiln.examples.NBody;
import dev.kiln.examples.Saxpy;
import dev.kiln.gpu.BlockSize;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Times hand-written kernels beside the same algorithm from {@code nvcc -O3}, after checking that the two agree. */
final class ExampleKernels {
    private static final int ELEMENTS = 1 << 26;

    private final Device device;
    private final KernelModule peer;
    private final Map<String, CompileOptions> variants = new LinkedHashMap<>();
    private final List<Buffer> buffers = new ArrayList<>();
    private final SplittableRandom random = new SplittableRandom(1);

    /** One launch. The kernel has the same name on both sides. */
    private record Step(Class<?> owner, String kernel, Grid grid, List<Object> arguments) {
        Step(Class<?> owner, String kernel, Grid grid, Object... arguments) {
            this(owner, kernel, grid, List.of(arguments));
        }

        Method method() {
            return Arrays.stream(owner.getMethods())
                    .filter(method -> method.getName().equals(kernel))
                    .findFirst()
                    .orElseThrow();
        }

        /** Returns the grid with the block that the Java kernel states, if it states one. */
        Grid gridForPeer() {
            BlockSize stated = method().getAnnotation(BlockSize.class);
            int[] sizes = stated == null ? new int[0] : stated.value();
            return sizes.length == 0 ? grid : grid.withBlock(sizes[0], sizes.length > 1 ? sizes[1] : 1);
        }
    }

    private ExampleKernels(Device device, KernelModule peer) {
        this.device = device;
        this.peer = peer;
        CompileOptions unchecked = CompileOptions.defaults().withChecks(false);
        variants.put("checks off", unchecked.withAssembler("ptxas"));
        variants.put("checks on", CompileOptions.defaults().withAssembler("ptxas"));
        try {
            device.withOptions(unchecked.withAssembler("nvjitlink")).kernel(Saxpy::saxpy);
            variants.put("checks off, nvJitLink", unchecked.withAssembler("nvjitlink"));
        } catch (KilnException absent) {
            System.out.println("no column for nvJitLink: " + absent.getMessage());
        }
    }

    static void run() throws IOException {
        run("examples.cu", ExampleKernels::compareExamples);
    }

    static void subgroups() throws IOException {
        run("subgroups.cu", ExampleKernels::compareSubgroups);
    }

    private static void run(String peer, Consumer<ExampleKernels> rows) throws IOException {
        Bench.requireGpu();
        try (var device = Kiln.device("cuda")) {
            var kernels = new ExampleKernels(device, nvcc(peer, device.target().chip()));
            System.out.printf("%-16s %8s", "speed / nvcc's", "nvcc ms");
            kernels.variants.keySet().forEach(variant -> System.out.printf("%24s", variant));
            System.out.println();
            rows.accept(kernels);
            kernels.buffers.forEach(Buffer::close);
        }
    }

    private static KernelModule nvcc(String file, String chip) throws IOException {
        try (var folder = ScratchFolder.create()) {
            Path source = folder.write(file, Bench.resource(file));
            Path cubin = folder.path().resolve("examples.cubin");
            Run.of(Needs.tool("nvcc"), "-O3", "-cubin", "--fmad=false", "-arch=" + chip, "-o", cubin, source)
                    .output();
            return KernelModule.read(cubin);
        }
    }

    private void compareSubgroups() {
        Buffer x = keep(device.upload(Bench.floats(random, ELEMENTS)));
        Buffer y = keep(device.allocate(ElementType.F32, ELEMENTS));
        Buffer some = y.slice(0, 1 << 21);
        for (String kernel : List.of("together", "afterReturn")) {
            compare(kernel, some, x, 0, new Step(SubgroupKernels.class, kernel, Grid.cover(some.length()), x, some));
        }
        Buffer sums = y.slice(0, ELEMENTS / 100);
        compare("rows", sums, x, 0, new Step(SubgroupKernels.class, "rows", Grid.cover(1 << 20), x, sums));
        compare("inBranch", y, x, 0, new Step(SubgroupKernels.class, "inBranch", Grid.cover(ELEMENTS), x, y));
    }

    private void compareExamples() {
        Buffer floats = keep(device.upload(Bench.floats(random, ELEMENTS)));
        Buffer ints = keep(device.upload(random.ints(ELEMENTS, 0, 1 << 24).toArray()));
        Buffer floatsOut = keep(device.allocate(ElementType.F32, ELEMENTS));
        Buffer intsOut = keep(device.allocate(ElementType.I32, ELEMENTS));

        compare(
                "saxpy",
                floatsOut,
                floats,
                0,
                new Step(Saxpy.class, "saxpy", Grid.cover(ELEMENTS), 2f, floats, floatsOut));

        Grid strided = Grid.blocks(2048);
        Buffer total = floatsOut.slice(0, 1);
        compare("reduction", total, floats, 1e-4, new Step(HandWrittenKernels.class, "sum", strided, floats, total));

        compare("prefix sum", intsOut, ints, 0, scan(intsOut).toArray(new Step[0]));

        Buffer bytes = ints.as(ElementType.I8);
        Buffer counts = intsOut.slice(0, BLOCK);
        compare("histogram", counts, ints, 0, new Step(HandWrittenKernels.class, "count", strided, bytes, counts));

        int side = 2048;
        int cells = side * side;
        Buffer product = floatsOut.slice(0, cells);
        compare(
                "matrix multiply",
                product,
                floats,
                0,
                new Step(
                        MatrixMultiply.class,
                        "multiply",
                        MatrixMultiply.grid(side),
                        side,
                        floats.slice(0, cells),
                        floats.slice(cells, cells),
                        product));

        int bodies = 1 << 17;
        Buffer pulls = floatsOut.slice(0, 3L * bodies);
        compare(
                "n-body",
                pulls,
                floats,
                0,
                new Step(NBody.class, "accelerate", NBody.grid(bodies), floats.slice(0, 4L * bodies), pulls));

        Buffer sums = floatsOut.slice(0, 1 << 20);
        var option = new MonteCarlo.Option(100, 100, 0.05f, 0.2f, 1);
        compare(
                "Monte Carlo",
                sums,
                floats,
                1e-4,
                new Step(HandWrittenKernels.class, "simulate", Grid.cover(sums.length()), option, 42L, 256, sums));

        compare(
                "blur",
                intsOut,
                ints,
                0,
                new Step(Blur.class, "blur", Blur.grid(8192, 8192), 8192, 8192, ints, intsOut));
    }

    private Buffer keep(Buffer buffer) {
        buffers.add(buffer);
        return buffer;
    }

    private List<Step> scan(Buffer values) {
        long blocks = Math.ceilDiv(values.length(), BLOCK);
        Grid grid = Grid.blocks(blocks).withBlock(BLOCK);
        Buffer totals = keep(device.allocate(ElementType.I32, blocks));
        List<Step> steps =
                new ArrayList<>(List.of(new Step(HandWrittenKernels.class, "scanBlocks", grid, values, totals)));
        if (blocks > 1) {
            steps.addAll(scan(totals));
            steps.add(new Step(HandWrittenKernels.class, "addTotals", grid, values, totals));
        }
        return steps;
    }

    private void compare(String name, Buffer output, Buffer start, double tolerance, Step... steps) {
        List<List<Launch>> sides = new ArrayList<>();
        sides.add(Arrays.stream(steps).map(this::inCuda).toList());
        for (CompileOptions options : variants.values()) {
            sides.add(Arrays.stream(steps).map(step -> inJava(step, options)).toList());
        }
        int[] expected = result(sides.getFirst(), output, start);
        for (List<Launch> side : sides.subList(1, sides.size())) {
            requireClose(name, expected, result(side, output, start), tolerance);
        }
        var turns = new Turns(
                device,
                sides.stream()
                        .<Runnable>map(side -> () -> side.forEach(Launch::launch))
                        .toList());
        System.out.printf("%-16s %8.3f", name, turns.milliseconds(0));
        for (int side = 1; side < sides.size(); side++) {
            System.out.printf("%24s", turns.speed(side, 1));
        }
        System.out.println();
    }

    private static int[] result(List<Launch> launches, Buffer output, Buffer start) {
        output.copyFrom(start.slice(0, output.length()));
        launches.forEach(Launch::launch);
        return output.as(ElementType.I32).toIntArray();
    }

    /** With no tolerance the bits must be equal; with one, they are floats. */
    private static void requireClose(String name, int[] expected, int[] actual, double tolerance) {
        for (int i = 0; i < expected.length; i++) {
            float wanted = Float.intBitsToFloat(expected[i]);
            boolean close = Math.abs(wanted - Float.intBitsToFloat(actual[i])) < tolerance * Math.abs(wanted);
            if (expected[i] != actual[i] && !close) {
                throw new IllegalStateException("%s differs at element %d: nvcc gives the bits 0x%x and Java 0x%x"
                        .formatted(name, i, expected[i], actual[i]));
            }
        }
    }

    private Launch inJava(Step step, CompileOptions options) {
        Kernel kernel = device.withOptions(options).kernel(step.method());
        return kernel.prepare(step.grid(), step.arguments().toArray());
    }

    private Launch inCuda(Step step) {
        List<Object> arguments = new ArrayList<>();
        for (Object argument : step.arguments()) {
            arguments.addAll(
                    switch (argument) {
                        case Buffer buffer -> List.of(buffer, Math.toIntExact(buffer.length()));
                        case MonteCarlo.Option o -> List.of(o.spot(), o.strike(), o.rate(), o.volatility(), o.years());
                        default -> List.of(argument);
                    });
        }
        return device.kernel(peer, step.kernel()).prepare(step.gridForPeer(), arguments.toArray());
    }
}
