package dev.kiln.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kiln.Kiln;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.KernelLoader;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Inputs;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ObjIntConsumer;
import javax.tools.ToolProvider;

/** From source that no process has seen to its result on the host. Each side's warm-up is its process's first kernel. */
final class NewKernel {
    private static final int PROCESSES = 3;
    private static final int IN_TURN = 30;
    private static final int TOGETHER = 20;
    private static final List<String> SOURCES = List.of("IR", "Java");
    private static final String CLASS = "NewKernels";

    private NewKernel() {}

    static void inTurn() throws IOException {
        Map<String, Samples> times = measure("each", List.of(List.of("cupy", "each"), List.of("triton", "each")));
        for (String source : SOURCES) {
            for (String peer : List.of("cupy", "triton")) {
                of(times, source).report("the 2nd to 31st kernel, from " + source, peer, of(times, peer + " each"));
            }
        }
    }

    static void together() throws IOException {
        Map<String, Samples> times = measure("all", List.of(List.of("cupy", "all"), List.of("cupy", "threads")));
        String row = TOGETHER + " kernels on " + Runtime.getRuntime().availableProcessors() + " cores, from ";
        for (String source : SOURCES) {
            of(times, source).report(row + source, "cupy", of(times, "cupy all"));
            of(times, source).report(row + source, "cupy on threads", of(times, "cupy threads"));
        }
    }

    private static Samples of(Map<String, Samples> times, String side) {
        return requireNonNull(times.get(side));
    }

    /** The sides take turns, each in a fresh process. A peer is a library and its script's argument. */
    private static Map<String, Samples> measure(String mode, List<List<String>> peers) throws IOException {
        Bench.requireGpu();
        try (var folder = ScratchFolder.create()) {
            Map<String, List<Object>> commands = new LinkedHashMap<>();
            for (List<String> peer : peers) {
                List<Object> command = Bench.pythonPeer(folder, peer.getFirst());
                command.add(peer.getLast());
                commands.put(String.join(" ", peer), command);
            }
            writeJavaKernels(folder);
            for (String source : SOURCES) {
                commands.put(source, Bench.java(NewKernel.class, source, mode, folder.path()));
            }
            return Bench.inFreshProcesses(commands, PROCESSES, folder);
        }
    }

    /** Compiles a class with a method for each kernel, and a method reference to each, as a program has them. */
    private static void writeJavaKernels(ScratchFolder folder) {
        var methods = new StringBuilder();
        var cases = new StringBuilder();
        for (int i = 0; i <= IN_TURN; i++) {
            methods.append("""
                    static void gelu%1$d(float[] x, float[] y) {
                        int i = Gpu.globalIdX();
                        if (i < y.length) y[i] = x[i] * Gpu.exp(Gpu.tanh(x[i])) + %1$d.5f;
                    }
                    """.formatted(i));
            cases.append("case %1$d -> loader.kernel(%2$s::gelu%1$d);".formatted(i, CLASS));
        }
        String source = """
                import dev.kiln.gpu.Gpu;
                import dev.kiln.runtime.*;
                public class %s implements java.util.function.BiFunction<KernelLoader, Integer, Kernel> {
                    %s
                    public Kernel apply(KernelLoader loader, Integer which) {
                        return switch (which) { %s default -> null; };
                    }
                }
                """.formatted(CLASS, methods, cases);
        Path file = folder.write(CLASS + ".java", source.getBytes(UTF_8));
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, file.toString()) != 0) {
            throw new IllegalStateException("the benchmark's kernels do not compile");
        }
    }

    /** Takes the source, "each" or "all", and the folder of the Java kernels. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        boolean fromIr = arguments[0].equals("IR");
        BiFunction<KernelLoader, Integer, Kernel> kernels = fromIr ? irKernels() : javaKernels(Path.of(arguments[2]));
        var steps = new Steps();
        try (var device = Kiln.device("cuda");
                var x = device.allocate(ElementType.F32, Gelu.LENGTH).fill(1.0);
                var y = device.allocate(ElementType.F32, Gelu.LENGTH)) {
            KernelLoader loader = device.withOptions(Bench.UNCACHED.withTimeListener(steps));
            Object[] values = fromIr ? new Object[] {(long) Gelu.LENGTH, x, y} : new Object[] {x, y};
            ObjIntConsumer<Kernel> toResult = (kernel, i) -> {
                kernel.launch(Grid.cover(Gelu.LENGTH), values);
                Gelu.check(y.toFloatArray()[0], i + 0.5f);
            };
            toResult.accept(kernels.apply(loader, 0), 0);
            if (arguments[1].equals("each")) {
                for (int i = 1; i <= IN_TURN; i++) {
                    long start = System.nanoTime();
                    toResult.accept(kernels.apply(loader, i), i);
                    Bench.printTimeSince(start);
                }
            } else {
                long start = System.nanoTime();
                List<Kernel> asked = new ArrayList<>();
                for (int i = 1; i <= TOGETHER; i++) {
                    asked.add(kernels.apply(loader.inBackground(), i));
                }
                for (int i = 1; i <= TOGETHER; i++) {
                    toResult.accept(asked.get(i - 1), i);
                }
                Bench.printTimeSince(start);
            }
        }
        System.out.println(steps);
    }

    private static BiFunction<KernelLoader, Integer, Kernel> irKernels() {
        String template = Inputs.text("mlir22-gelu.ll");
        return (loader, i) -> {
            String biased = "%biased = fadd float %37, " + i + ".5\n  store float %biased";
            return loader.kernel(KernelModule.of("ll", "gelu.ll", template.replace("store float %37", biased))
                    .withSignature("i64, memref<?xf32>, memref<?xf32>"));
        };
    }

    @SuppressWarnings("unchecked")
    private static BiFunction<KernelLoader, Integer, Kernel> javaKernels(Path folder)
            throws IOException, ReflectiveOperationException {
        var classes = new URLClassLoader(new URL[] {folder.toUri().toURL()});
        return (BiFunction<KernelLoader, Integer, Kernel>)
                classes.loadClass(CLASS).getConstructor().newInstance();
    }
}
