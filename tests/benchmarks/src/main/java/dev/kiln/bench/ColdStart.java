package dev.kiln.bench;

import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** A whole process, from its start to its exit, that compiles one kernel and checks its result. */
final class ColdStart {
    private static final int ROUNDS = 7;

    private ColdStart() {}

    static void run() throws IOException {
        Bench.requireGpu();
        try (var folder = ScratchFolder.create()) {
            List<Object> cupy = Bench.pythonPeer(folder, "cupy");
            cupy.add("once");
            List<Object> stock = Bench.java(Gelu.class);
            List<Object> trained = new ArrayList<>(stock);
            Path cache = folder.path().resolve("gelu.aot");
            trained.add(1, "-XX:AOTCacheOutput=" + cache);
            time(trained, folder.path().resolve("training"));
            trained.set(1, "-XX:AOTCache=" + cache);
            compare("cold process, disk cache warm", List.of(stock, trained, cupy), folder.path(), false);
            compare("cold process, disk cache empty", List.of(stock, trained, cupy), folder.path(), true);
        }
    }

    private static void compare(String row, List<List<Object>> commands, Path folder, boolean empty) {
        List<Samples> times = List.of(new Samples(), new Samples(), new Samples());
        for (int round = empty ? 0 : -1; round < ROUNDS; round++) {
            for (int i = 0; i < commands.size(); i++) {
                double time = time(commands.get(i), folder.resolve(empty ? "empty-" + round + "-" + i : "warm"));
                if (round >= 0) {
                    times.get(i).add(time);
                }
            }
        }
        times.get(0).report(row, "cupy", times.get(2));
        times.get(1).report(row + ", AOT cache", "cupy", times.get(2));
    }

    private static double time(List<Object> command, Path caches) {
        var environment = new HashMap<>(Bench.cachesIn(caches));
        environment.put("KILN_DEVICE", "cuda");
        long start = System.nanoTime();
        Run.of(environment, command).output();
        return (System.nanoTime() - start) / 1e9;
    }
}
