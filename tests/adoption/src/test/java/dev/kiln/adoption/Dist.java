package dev.kiln.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.testing.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What {@code ./build dist} wrote from a copy of the checkout, which is then gone. All tests share the one. */
final class Dist {
    static final Path WORK = Path.of("target", "work").toAbsolutePath();
    static final Path FOLDER = WORK.resolve("the dist");
    static final Path REPOSITORY = FOLDER.resolve("repository");

    /** Keeps Maven, the kernel cache and the temporary files apart from the user's. */
    static final Map<String, String> ENVIRONMENT = Map.of(
            "JAVA_HOME",
            System.getProperty("java.home"),
            "PATH",
            Path.of(System.getProperty("maven.home"), "bin") + ":" + System.getenv("PATH"),
            "MAVEN_OPTS",
            System.getenv().getOrDefault("MAVEN_OPTS", "") + " -XX:TieredStopAtLevel=1 -Dmaven.repo.local="
                    + localRepository(),
            "KILN_CACHE_DIR",
            WORK.resolve("cache").toString());

    private static final Path COPY = WORK.resolve("checkout");

    /** What {@code ./kiln --version} gave in the copy, from another folder: before any build, and straight after. */
    static final List<Run> SCRIPT_RUNS = make();

    private Dist() {}

    private static List<Run> make() {
        Run.of("rm", "-rf", WORK).output();
        shell(Path.of("../.."), """
                mkdir -p "$1"
                find . \\( -name .git -o -name target ! -path '*/src/*' \\) -prune -o -type f -print |
                    tar -c -T - | tar -x -C "$1"
                """, COPY).output();
        List<Run> runs = List.of(shell(WORK, "checkout/kiln --version"), shell(WORK, "checkout/kiln --version"));
        // The folder holds an older installation, whose jars must go, and a file of the user's, which must stay.
        shell(
                        WORK,
                        "mkdir -p \"$1\"/{lib,libexec}; cd \"$1\"; touch lib/old.jar lib/mine; echo old.jar >libexec/kiln.jars",
                        FOLDER)
                .output();
        assertThat(shell(WORK, "checkout/build dist \"$1\" && rm -r checkout", FOLDER.getFileName())
                        .output())
                .isEmpty();
        return runs;
    }

    /** Runs a line of bash in a folder. Its arguments are $1 and so on. */
    static Run shell(Path folder, String line, Object... arguments) {
        List<Object> command = new ArrayList<>(List.of("bash", "-ec", "cd \"$0\"; " + line, folder));
        command.addAll(List.of(arguments));
        return Run.of(ENVIRONMENT, command);
    }

    /** Makes a local repository that links to all of the user's but Kiln: little is fetched, and nothing is stale. */
    static Path localRepository() {
        try {
            // Maven's launcher splits its options at spaces, which the checkout's path may have.
            Path own = Files.createTempDirectory("kiln-m2-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Run.of("rm", "-rf", own)));
            Path users = Path.of(System.getProperty("localRepository"));
            linkAllBut("dev", users, own);
            linkAllBut("kiln", users.resolve("dev"), Files.createDirectory(own.resolve("dev")));
            return own;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void linkAllBut(String name, Path from, Path to) throws IOException {
        for (String other : Files.isDirectory(from) ? names(from) : List.<String>of()) {
            if (!other.equals(name)) {
                Files.createSymbolicLink(to.resolve(other), from.resolve(other));
            }
        }
    }

    static List<String> names(Path folder) throws IOException {
        try (var files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    /** Returns the output of a run that must succeed and leave stderr empty. */
    static String quietly(Run run) {
        String output = run.output();
        assertThat(run.err()).isEmpty();
        return output.strip();
    }
}
