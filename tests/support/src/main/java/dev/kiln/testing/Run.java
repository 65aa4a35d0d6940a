package dev.kiln.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The outcome of a child process. */
public record Run(int status, String out, String err) {
    public static Run of(Object... command) {
        return of(Map.of(), List.of(command));
    }

    /** Runs a program with these variables added to the environment. */
    public static Run of(Map<String, String> environment, List<?> command) {
        try {
            Path out = Files.createTempFile("kiln-test", ".out");
            Path err = Files.createTempFile("kiln-test", ".err");
            try {
                var builder = new ProcessBuilder(
                                command.stream().map(String::valueOf).toList())
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile());
                builder.environment().putAll(environment);
                Process process = builder.start();
                process.getOutputStream().close();
                if (!process.waitFor(4, TimeUnit.MINUTES)) {
                    process.destroyForcibly();
                    fail("still running after 4 minutes: " + command);
                }
                return new Run(process.exitValue(), read(out), read(err));
            } finally {
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Runs a main class in a fresh JVM that has this JVM's class path. */
    public static Run java(Map<String, String> environment, Class<?> main, Object... arguments) {
        List<Object> command = new ArrayList<>(javaCommand());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return of(environment, command);
    }

    /** Returns the start of a command line for a short-lived JVM. */
    public static List<String> javaCommand() {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1");
    }

    /** Fails the test unless the status is 0, and returns stdout. */
    public String output() {
        assertEquals(0, status, () -> out + err);
        return out;
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }
}
