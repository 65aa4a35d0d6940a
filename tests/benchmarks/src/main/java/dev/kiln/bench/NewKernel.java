package dev.kiln.bench;

import dev.kiln.Kiln;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.KernelLoader;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.Format;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** From source that no process has seen to its result on the host, in a warm process. */
final class NewKernel {
    private static final String DEFAULT = "default";
    private static final int WARM_UPS = 200;
    private static final int COUNT = 50;

    private NewKernel() {}

    static void run() throws IOException {
        Bench.requireGpu();
        try (var folder = ScratchFolder.create()) {
            // Children, because the driver reads CUDA_CACHE_DISABLE only as it starts. Triton's cache has no switch.
            var environment = new HashMap<>(Bench.cachesIn(folder.path()));
            environment.put("CUPY_CACHE_IN_MEMORY", "1");
            Map<String, Samples> peers = new LinkedHashMap<>();
            for (String peer : List.of("cupy", "triton")) {
                peers.put(
                        peer,
                        new Samples()
                                .addFrom(
                                        Run.of(environment, Bench.pythonPeer(folder, peer))
                                                .output(),
                                        "new"));
            }
            for (String format : List.of(DEFAULT, "ptx")) {
                for (String source : List.of("IR", "Java")) {
                    List<Object> java = new ArrayList<>(Bench.java(NewKernel.class));
                    java.addAll(List.of(source, format));
                    String output = Run.of(environment, java).output();
                    String row = "new kernel from " + source + ", format " + format;
                    peers.forEach((peer, theirs) ->
                            new Samples().addFrom(output, "warm").report(row, peer, theirs));
                    new Samples().addFrom(output, "early").report("    the 11th to 40th kernels");
                    System.out.println("    " + output.lines().toList().getLast());
                }
            }
        }
    }

    /** Takes the source, "IR" or "Java", and the format. */
    public static void main(String[] arguments) throws IOException {
        boolean fromIr = arguments[0].equals("IR");
        byte[] template = Bench.resource("Gelu.class");
        var steps = new Steps();
        CompileOptions options = Bench.UNCACHED.withTimeListener(steps);
        try (var device = Kiln.device("cuda");
                var x = device.allocate(ElementType.F32, Gelu.LENGTH).fill(1.0);
                var y = device.allocate(ElementType.F32, Gelu.LENGTH)) {
            KernelLoader loader = device.withOptions(
                    arguments[1].equals(DEFAULT) ? options : options.withFormat(Format.parse(arguments[1])));
            Object[] values = fromIr ? new Object[] {(long) Gelu.LENGTH, x, y} : new Object[] {x, y};
            for (int i = 0; i < WARM_UPS + COUNT; i++) {
                float bias = i + 0.5f;
                KernelModule module = fromIr
                        ? ir(bias)
                        : KernelModule.of("class", "Gelu.class", withBias(template, bias))
                                .withKernel("gelu");
                long start = System.nanoTime();
                loader.kernel(module).launch(Grid.cover(Gelu.LENGTH), values);
                Gelu.check(y.toFloatArray()[0], bias);
                double time = (System.nanoTime() - start) / 1e9;
                if (i >= WARM_UPS || (i >= 10 && i < 40)) {
                    System.out.println((i < WARM_UPS ? "early " : "warm ") + time);
                }
            }
        }
        System.out.println(steps);
    }

    private static KernelModule ir(float bias) {
        String biased = "%biased = fadd float %37, " + bias + "\n  store float %biased";
        return KernelModule.of("ll", "gelu.ll", Inputs.text("mlir22-gelu.ll").replace("store float %37", biased))
                .withSignature("i64, memref<?xf32>, memref<?xf32>");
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
