package dev.kiln.target.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.process.Cleanup;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * One run of an outside program: with no shell, in a scratch folder, under a time limit. Starting and waiting are
 * apart, so that a slow program can load while its input is still being made. The JVM's exit kills it. For one thread.
 */
public final class ToolRun implements AutoCloseable {
    private static final Duration DEFAULT_LIMIT = Duration.ofMinutes(5);
    private static final int MAX_LOG_BYTES = 32 * 1024;

    private final List<String> command;
    private final Process process;
    private final Path log;
    private final Cleanup<Process> kill;

    private ToolRun(List<String> command, Cleanup<Process> kill, Path log) {
        this.command = command;
        this.kill = kill;
        this.log = log;
        process = kill.value();
    }

    /**
     * Runs a program to its end with no input, and returns what it printed.
     *
     * @throws CompileException with the command, status and log, if it fails
     */
    public static String run(Path program, List<String> arguments, ScratchFolder folder, CompileOptions options) {
        try (ToolRun run = start(program, arguments, folder)) {
            run.await(options);
            return run.requireSuccess();
        }
    }

    /**
     * Starts a program in the folder. Its stdout and stderr go to one log there.
     *
     * @throws CompileException if it cannot start
     */
    public static ToolRun start(Path program, List<String> arguments, ScratchFolder folder) {
        List<String> command = new ArrayList<>(arguments);
        command.addFirst(program.toString());
        Path log = folder.path().resolve(program.getFileName() + ".log");
        try {
            var builder = new ProcessBuilder(command).directory(folder.path().toFile());
            builder.redirectErrorStream(true).redirectOutput(log.toFile());
            return new ToolRun(command, Cleanup.start(builder), log);
        } catch (IOException e) {
            throw new CompileException("cannot start " + program + ": " + e.getMessage(), e);
        }
    }

    /** Returns the program's stdin, which {@link #await} closes. */
    public OutputStream input() {
        return process.getOutputStream();
    }

    /**
     * Waits for the end, at most the options' timeout or else five minutes, and returns the exit status.
     *
     * @throws CompileException if time runs out or the thread is interrupted; the program is then killed
     */
    public int await(CompileOptions options) {
        Duration limit = options.timeout().orElse(DEFAULT_LIMIT);
        closeInput();
        try {
            if (process.waitFor(limit)) {
                kill.requireNotExited();
                return process.exitValue();
            }
            close();
            throw new CompileException(command.getFirst() + " did not finish in " + limit.toMillis() / 1000.0
                    + " s and was stopped. Simplify the kernel, or raise the timeout");
        } catch (InterruptedException e) {
            close();
            Thread.currentThread().interrupt();
            throw new CompileException("interrupted while waiting for " + command.getFirst(), e);
        }
    }

    /** Returns the first 32 KiB of what the program printed. */
    public String log() {
        try (InputStream in = Files.newInputStream(log)) {
            String text = new String(in.readNBytes(MAX_LOG_BYTES), UTF_8).strip();
            return in.read() < 0 ? text : text + "\n(the rest of the log is cut)";
        } catch (IOException e) {
            return "(the log cannot be read: " + SafeFiles.reason(e) + ")";
        }
    }

    /**
     * Returns the log of a program that has ended well.
     *
     * @throws CompileException with the command, status and log, if the status is not 0
     */
    public String requireSuccess() {
        if (process.exitValue() != 0) {
            throw new CompileException(Path.of(command.getFirst()).getFileName() + " failed with status "
                    + process.exitValue() + ":\n" + log() + "\nThe command was: " + String.join(" ", command));
        }
        return log();
    }

    /** Kills the program and its children, if they still run. */
    @Override
    public void close() {
        kill.run();
        closeInput();
    }

    private boolean closeInput() {
        try {
            process.getOutputStream().close();
            return true;
        } catch (IOException programEndedFirst) {
            // Its status and log say more than a broken pipe does.
            return false;
        }
    }
}
