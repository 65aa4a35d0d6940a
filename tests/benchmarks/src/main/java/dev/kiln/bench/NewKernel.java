package dev.kiln.bench;

import dev.kiln.Kiln;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.KernelLoader;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.instruction.ConstantInstruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** From source that no process has seen to its result on the host, in a warm process. */
final class NewKernel {
    private static final int WARM_UPS = 100;
    private static final int COUNT = 50;

    private NewKernel() {}

    static void run() throws IOException {
        Bench.requireGpu();
        try (var folder = ScratchFolder.create()) {
            // A child, because the driver reads CUDA_CACHE_DISABLE only as it starts.
            List<Object> java = new ArrayList<>(Bench.java(NewKernel.class));
            String ours = Run.of(Bench.cachesIn(folder.path()), java).output();
            ours.lines().filter(line -> line.startsWith(" ")).forEach(System.out::println);
            // Triton's disk cache cannot be turned off.
            var environment = new HashMap<>(Bench.cachesIn(folder.path()));
            environment.put("CUPY_CACHE_IN_MEMORY", "1");
            new Samples().addFrom(ours, "early-ir").report("the 11th to 40th kernels, from IR");
            new Samples().addFrom(ours, "early-java").report("the 11th to 40th kernels, from Java");
            for (String peer : List.of("cupy", "triton")) {
                String output =
                        Run.of(environment, Bench.pythonPeer(folder, peer)).output();
                Samples theirs = new Samples().addFrom(output, "new");
                new Samples().addFrom(ours, "ir").report("new kernel to result, from IR", peer, theirs);
                new Samples().addFrom(ours, "java").report("new kernel to result, from Java", peer, theirs);
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        String ir = Inputs.text("mlir22-gelu.ll");
        byte[] template = Bench.resource("Gelu.class");
        try (var device = Kiln.device("cuda");
                var x = device.allocate(ElementType.F32, Gelu.LENGTH).fill(1.0);
                var y = device.allocate(ElementType.F32, Gelu.LENGTH)) {
            var irSteps = new Steps();
            var javaSteps = new Steps();
            KernelLoader forIr = device.withOptions(Bench.UNCACHED.withTimeListener(irSteps));
            KernelLoader forJava = device.withOptions(Bench.UNCACHED.withTimeListener(javaSteps));
            for (int i = 0; i < WARM_UPS + COUNT; i++) {
                var fromIr = KernelModule.of(
                                "ll",
                                "gelu.ll",
                                ir.replace(
                                        "store float %37",
                                        "%biased = fadd float %37, " + i + ".0\n  store float %biased"))
                        .withSignature("i64, memref<?xf32>, memref<?xf32>");
                var fromJava = KernelModule.of("class", "Gelu.class", withBias(template, i + 0.5f))
                        .withKernel("gelu");
                long start = System.nanoTime();
                forIr.kernel(fromIr).launch(Grid.cover(Gelu.LENGTH), (long) Gelu.LENGTH, x, y);
                Gelu.check(y.toFloatArray()[0], (float) i);
                long middle = System.nanoTime();
                forJava.kernel(fromJava).launch(Grid.cover(Gelu.LENGTH), x, y);
                Gelu.check(y.toFloatArray()[0], i + 0.5f);
                long end = System.nanoTime();
                if (i >= WARM_UPS || (i >= 10 && i < 40)) {
                    String when = i < WARM_UPS ? "early-" : "";
                    System.out.println(when + "ir " + (middle - start) / 1e9);
                    System.out.println(when + "java " + (end - middle) / 1e9);
                }
            }
            System.out.println("    from IR, " + irSteps + "\n    from Java, " + javaSteps);
        }
    }

    private static byte[] withBias(byte[] template, float bias) {
        return ClassFile.of()
                .transformClass(
                        ClassFile.of().parse(template), ClassTransform.transformingMethodBodies((code, element) -> {
                            if (element instanceof ConstantInstruction constant
                                    && constant.constantValue().equals(Gelu.BIAS)) {
                                code.loadConstant(bias);
                            } else {
                                code.with(element);
                            }
                        }));
    }
}
