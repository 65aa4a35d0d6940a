package dev.kiln.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kiln.Kiln;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.tool.ScratchFolder;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.ToolProvider;

/** How long new Java kernels take to compile for the host: small ones beside a GPU, and long ones beside shorter. */
final class HostCompile {
    private static final int PROCESSES = 5;
    private static final String CLASS = "HostKernels";
    private static final String GPU = "gfx942";
    private static final int SMALL_KERNELS = 30;
    private static final int LONG_KERNELS = 3;
    private static final int FEW = 30;
    private static final int MANY = 300;

    private HostCompile() {}

    static void run() throws IOException {
        try (var folder = ScratchFolder.create()) {
            writeKernels(folder);
            Map<String, List<Object>> commands = new LinkedHashMap<>();
            for (String target : List.of("host", GPU)) {
                commands.put(target, Bench.java(HostCompile.class, folder.path(), target));
            }
            for (int statements : List.of(MANY, FEW)) {
                commands.put(
                        statements + " statements", Bench.java(HostCompile.class, folder.path(), "host", statements));
            }
            Map<String, Samples> times = Bench.inFreshProcesses(commands, PROCESSES, folder);
            compare(times, "the 2nd to 31st small kernel for the host", "host", GPU);
            compare(times, MANY + " checked statements for the host", MANY + " statements", FEW + " statements");
        }
    }

    private static void compare(Map<String, Samples> times, String row, String side, String peer) {
        Samples ours = requireNonNull(times.get(side));
        Samples theirs = requireNonNull(times.get(peer));
        ours.report(row, peer, theirs);
        System.out.printf(Locale.ROOT, "    %.2f times as long%n", ours.median() / theirs.median());
    }

    private static void writeKernels(ScratchFolder folder) {
        var source = new StringBuilder("import dev.kiln.gpu.Gpu;\nclass " + CLASS + " {\n");
        for (int i = 0; i <= SMALL_KERNELS; i++) {
            source.append(
                    kernel("small" + i, "if (i < y.length) y[i] = x[i] * Gpu.exp(Gpu.tanh(x[i])) + " + i + ".5f;"));
        }
        for (int i = 0; i < LONG_KERNELS; i++) {
            source.append(kernel("warm" + i, statements(FEW, LONG_KERNELS + i)));
            source.append(kernel("long" + FEW + "_" + i, statements(FEW, i)));
            source.append(kernel("long" + MANY + "_" + i, statements(MANY, i)));
        }
        Path file = folder.write(CLASS + ".java", source.append('}').toString().getBytes(UTF_8));
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, file.toString()) != 0) {
            throw new IllegalStateException("the benchmark's kernels do not compile");
        }
    }

    private static String kernel(String name, String body) {
        return "static void " + name + "(float[] x, float[] y) {\nint i = Gpu.globalIdX();\n" + body + "}\n";
    }

    private static String statements(int count, int variant) {
        var body = new StringBuilder();
        for (int k = 0; k < count; k++) {
            body.append("y[i + %d] += x[i + %d] * %d.5f;\n".formatted(k, 2 * k, k + variant));
        }
        return body.toString();
    }

    /** Takes the folder of the kernels, the target and, for long kernels, their number of statements. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        try (var classes =
                new URLClassLoader(new URL[] {Path.of(arguments[0]).toUri().toURL()})) {
            Class<?> kernels = classes.loadClass(CLASS);
            var target = TargetAttribute.parse(arguments[1]);
            var steps = new Steps();
            CompileOptions timed = Bench.UNCACHED.withTimeListener(steps);
            compile(kernels, "small0", target, Bench.UNCACHED);
            boolean small = arguments.length == 2;
            // A cold JVM would slow the shorter kernels most, and so flatter the ratio.
            for (int i = 0; !small && i < LONG_KERNELS; i++) {
                compile(kernels, "warm" + i, target, Bench.UNCACHED);
            }
            for (int i = 0; i < (small ? SMALL_KERNELS : LONG_KERNELS); i++) {
                String name = small ? "small" + (i + 1) : "long" + arguments[2] + "_" + i;
                long start = System.nanoTime();
                compile(kernels, name, target, timed);
                Bench.printTimeSince(start);
            }
            System.out.println(steps);
        }
    }

    private static void compile(Class<?> kernels, String name, TargetAttribute target, CompileOptions options) {
        Kiln.compiler().compile(KernelModule.ofMethod(kernels, name, "([F[F)V"), target, options);
    }
}
