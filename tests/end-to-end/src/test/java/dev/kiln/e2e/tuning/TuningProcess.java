package dev.kiln.e2e.tuning;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kiln.Kiln;
import dev.kiln.compiler.DiskCache;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Choice;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Launch;
import dev.kiln.runtime.Tuning;
import dev.kiln.target.CompileOptions;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A program that tunes a kernel once for each of some scenes, each on a device that has just been opened. */
final class TuningProcess {
    private static final int SLOW = 1 << 23;
    private static final Path CACHE = DiskCache.defaults().folder();

    private TuningProcess() {}

    /** Runs it, and returns a line for each scene. */
    static List<String> start(Path cache, String device, String... names) {
        String out = Run.java(
                        Map.of("KILN_CACHE_DIR", cache.toString()),
                        TuningProcess.class,
                        device,
                        String.join(",", names))
                .output();
        // The kernel's own lines may overtake Java's, so they are counted by their number.
        List<String> scenes =
                out.lines().filter(line -> !line.startsWith("run ")).toList();
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < scenes.size(); i++) {
            long runs = out.lines().filter(("run " + i)::equals).count();
            lines.add(scenes.get(i) + (runs == 1 ? ", ran once" : runs > 1 ? ", ran often" : ""));
        }
        return lines;
    }

    static void announce(int rounds, int scene, int[] y) {
        Gpu.printf("run %d%n", scene);
        ChoicesCases.add(rounds, y, y);
    }

    public static void main(String[] args) throws Exception {
        List<String> lines = new ArrayList<>();
        for (String scene : args[1].split(",", -1)) {
            damage(scene);
            lines.add(scene + ": " + tune(args[0], scene, lines.size()));
        }
        lines.forEach(System.out::println);
    }

    private static String tune(String deviceName, String scene, int number) throws Exception {
        var compiles = new AtomicInteger();
        CompileOptions options = CompileOptions.defaults()
                .withCache(!scene.equals("uncached"))
                .withChecks(!scene.equals("unchecked"))
                .withTimeListener((step, _, _) -> compiles.addAndGet(step.equals("snapshot") ? 1 : 0));
        List<Choice> choices =
                Choice.constants(0, scene.equals("other-list") ? new Object[] {1, SLOW} : new Object[] {SLOW, 1});
        int length = scene.equals("larger") ? 5 : scene.equals("alike") ? 3 : 4;
        try (Device device = Kiln.device(deviceName);
                Buffer y = device.upload(new int[length]).fill(1)) {
            Launch launch = device.withOptions(options)
                    .withChoices(choices)
                    .kernel(method(scene))
                    .prepare(Grid.blocks(1), number, y);
            launch.launch();
            Tuning tuning = launch.tuning().orElseThrow();
            if (y.toIntArray()[0] != 4
                    || !tuning.choice().constant(0).equals(1)
                    || tuning.times().size() != 2) {
                throw new AssertionError(scene + " gave " + y.toIntArray()[0] + " with " + tuning);
            }
            return tuning.origin() + ", compiled " + compiles;
        }
    }

    /** A scene may name a folder beside the cache, which has a build of the class Edited. */
    private static Method method(String scene) throws ReflectiveOperationException, IOException {
        Path build = CACHE.resolveSibling(scene);
        Class<?> owner = Files.isDirectory(build)
                ? new URLClassLoader(new URL[] {build.toUri().toURL()}).loadClass("Edited")
                : TuningProcess.class;
        return owner.getDeclaredMethod("announce", int.class, int.class, int[].class);
    }

    private static void damage(String scene) throws IOException {
        if (scene.equals("cleared")) {
            DiskCache.defaults().clear();
        } else if (List.of("flipped", "truncated", "foreign").contains(scene)) {
            List<Path> records = entries(CACHE, true);
            byte[] foreign = Files.readAllBytes(entries(CACHE, false).getFirst());
            for (Path record : records) {
                byte[] bytes = Files.readAllBytes(record);
                // The last bytes are the checksum and a count, and before them is a time.
                bytes[bytes.length - 16] ^= (byte) (scene.equals("flipped") ? 1 : 0);
                int kept = scene.equals("truncated") ? bytes.length - 9 : bytes.length;
                Files.write(record, scene.equals("foreign") ? foreign : Arrays.copyOf(bytes, kept));
            }
        }
    }

    /** Returns the cache's records of tuning, or its other entries. */
    static List<Path> entries(Path cache, boolean ofTuning) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (Stream<Path> files = Files.list(cache.resolve("kernels"))) {
            for (Path file : files.filter(f -> f.toString().endsWith(".entry")).toList()) {
                if (Files.readString(file, ISO_8859_1).contains("dev.kiln.runtime.tune") == ofTuning) {
                    entries.add(file);
                }
            }
        }
        return entries;
    }
}
