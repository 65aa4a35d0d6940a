package dev.kiln.bench;

import dev.kiln.Kiln;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.opentest4j.TestAbortedException;

/** What the benchmarks share: options, and the peers' programs. */
final class Bench {
    static final CompileOptions UNCACHED = CompileOptions.defaults().withCache(false);

    private Bench() {}

    static void requireGpu() {
        Needs.gpu(Kiln.devices().stream().anyMatch(device -> device.driver().equals("cuda")));
    }

    /** Returns numbers from 0 to 1. */
    static float[] floats(SplittableRandom random, int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextFloat();
        }
        return values;
    }

    static byte[] resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Bench.class.getResourceAsStream(name), name)) {
            return in.readAllBytes();
        }
    }

    /** Returns a stock JVM's command, with no tuning. */
    static List<Object> java(Class<?> main, Object... arguments) {
        List<Object> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        return command;
    }

    /** Prints a time for {@link #inFreshProcesses}. */
    static void printTimeSince(long nanoTime) {
        double seconds = (System.nanoTime() - nanoTime) / 1e9;
        System.out.println("time " + seconds);
    }

    /** Runs commands in turns, each with empty caches, and returns by name the times that they print. */
    static Map<String, Samples> inFreshProcesses(Map<String, List<Object>> commands, int rounds, ScratchFolder folder)
            throws IOException {
        Map<String, Samples> times = new LinkedHashMap<>();
        for (int round = 0; round < rounds; round++) {
            for (var command : commands.entrySet()) {
                var environment = new HashMap<>(cachesIn(Files.createTempDirectory(folder.path(), "caches")));
                environment.put("CUPY_CACHE_IN_MEMORY", "1");
                String output = Run.of(environment, command.getValue()).output();
                times.computeIfAbsent(command.getKey(), _ -> new Samples()).addFrom(output, "time");
                if (round == rounds - 1) {
                    output.lines()
                            .filter(line -> !line.startsWith("time "))
                            .forEach(line -> System.out.println("    " + command.getKey() + ", " + line));
                }
            }
        }
        return times;
    }

    /** Builds the C program that calls the driver API directly. */
    static Path driverPeer(ScratchFolder folder) throws IOException {
        Path program = folder.path().resolve("driver-peer");
        Path source = folder.write("driver-peer.c", resource("driver-peer.c"));
        Run.of(Needs.tool("nvcc"), "-O3", "-cudart", "none", "-o", program, source, "-lcuda")
                .output();
        return program;
    }

    /** Calls a library's function that returns a status. */
    static void call(String library, MethodHandle function, Object... arguments) {
        Object status;
        try {
            status = function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        if (!status.equals(0)) {
            throw new IllegalStateException(library + " gives the status " + status);
        }
    }

    /** Returns the command for a Python peer, whose first word is also the package that it needs. */
    static List<Object> pythonPeer(ScratchFolder folder, String library) throws IOException {
        return pythonPeer(folder, library, library + "_peer.py");
    }

    static List<Object> pythonPeer(ScratchFolder folder, String library, String script) throws IOException {
        Path python = Needs.tool("python3");
        if (Run.of(python, "-c", "import " + library).status() != 0) {
            throw new TestAbortedException("needs the Python package " + library);
        }
        return new ArrayList<>(List.of(python, folder.write(script, resource(script))));
    }

    /** Points every cache, Kiln's and the peers', into a folder, and turns the driver's off. */
    static Map<String, String> cachesIn(Path folder) {
        return Map.of(
                "KILN_CACHE_DIR", folder.resolve("kiln").toString(),
                "CUPY_CACHE_DIR", folder.resolve("cupy").toString(),
                "TRITON_CACHE_DIR", folder.resolve("triton").toString(),
                "CUDA_CACHE_DISABLE", "1");
    }
}
