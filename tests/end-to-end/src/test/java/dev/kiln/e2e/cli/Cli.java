package dev.kiln.e2e.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.cli.Main;
import dev.kiln.target.tool.Platform;
import dev.kiln.testing.Run;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Runs the command line, in this JVM where it can, since starting another is slow. */
public final class Cli {
    private Cli() {}

    public static Run run(Object... arguments) {
        return run(false, arguments);
    }

    static Run onTerminal(Object... arguments) {
        return run(true, arguments);
    }

    /** Starts a JVM with Kiln on the class path. */
    public static Run fork(Map<String, String> environment, Object... arguments) {
        return Run.java(environment, Main.class, arguments);
    }

    /** Starts a JVM as an installation does, with more jars on the module path. */
    public static Run forkOnModulePath(Map<String, String> environment, List<Path> more, Object... arguments) {
        var path = new StringJoiner(File.pathSeparator);
        more.forEach(jar -> path.add(jar.toString()));
        for (Path entry : Platform.pathList(System.getProperty("java.class.path"))) {
            String name = moduleName(entry);
            if (name.matches(
                    "dev\\.kiln(?!\\.(conformance|testing|examples)).*|org\\.bytedeco.*|org\\.slf4j|info\\.picocli|.*juniversalchardet")) {
                path.add(entry.toString());
            }
        }
        List<Object> command = new ArrayList<>(Run.javaCommand());
        command.add(
                "--enable-native-access=org.bytedeco.javacpp,org.bytedeco.llvm,org.bytedeco.cuda,dev.kiln.runtime,dev.kiln.nvptx,dev.kiln.host,dev.kiln.cli");
        command.addAll(List.of("--module-path", path, "--module", "dev.kiln.cli/" + Main.class.getName()));
        command.addAll(List.of(arguments));
        return Run.of(environment, command);
    }

    /** Requires status 0 and nothing on stderr, and returns stdout. */
    public static String succeeds(Run run) {
        String out = run.output();
        assertThat(run.err()).isEmpty();
        return out;
    }

    /** Requires this status, nothing on stdout, and a message with no stack trace. */
    public static void fails(Run run, int status, String... message) {
        assertThat(run.err()).contains(message).doesNotContain("\tat ", "unexpected java", "Report this");
        assertThat(run.status()).as(run.err()).isEqualTo(status);
        assertThat(run.out()).isEmpty();
    }

    /** Splits at spaces, and puts the values in place of each {@code ?} in turn. */
    static Object[] line(String words, Object... values) {
        Iterator<Object> next = List.of(values).iterator();
        return Stream.of(words.split(" "))
                .map(word -> word.equals("?") ? next.next() : word)
                .toArray();
    }

    private static Run run(boolean terminal, Object[] arguments) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int status = Main.run(Stream.of(arguments).map(String::valueOf).toArray(String[]::new), out, err, terminal);
        return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    private static String moduleName(Path entry) {
        if (Files.isDirectory(entry) && !Files.exists(entry.resolve("module-info.class"))) {
            return "";
        }
        return ModuleFinder.of(entry).findAll().stream()
                .map(module -> module.descriptor().name())
                .findFirst()
                .orElse("");
    }
}
