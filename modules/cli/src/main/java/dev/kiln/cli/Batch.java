package dev.kiln.cli;

import dev.kiln.target.GpuBinary;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Compiles many files, a few at a time. One failure does not stop the rest. */
final class Batch {
    private final Terminal terminal;
    private final Map<Path, Path> inputsByOutput;
    private int done;
    private int failed;
    private int status;

    Batch(Terminal terminal, Map<Path, Path> inputsByOutput) {
        this.terminal = terminal;
        this.inputsByOutput = inputsByOutput;
    }

    /** Returns the exit status, which is 2 only if every failure was the command line's fault. */
    int run(int jobs, Function<Path, GpuBinary> compile) {
        try (ExecutorService threads = Executors.newFixedThreadPool(
                jobs, Thread.ofPlatform().daemon().name("kiln-batch-", 0).factory())) {
            inputsByOutput.forEach((output, input) -> threads.execute(() -> {
                try {
                    compile.apply(input).write(output);
                    finished(0);
                } catch (RuntimeException | Error e) {
                    finished(terminal.fail(e, input.toString()));
                }
            }));
        }
        terminal.progress("");
        if (failed > 0) {
            terminal.note("kiln: " + failed + " of " + done + " files failed");
        }
        return status;
    }

    private synchronized void finished(int fileStatus) {
        done++;
        if (fileStatus != 0) {
            failed++;
            status = status == Terminal.FAILURE ? status : fileStatus;
        }
        terminal.progress(
                "compiled " + done + " of " + inputsByOutput.size() + (failed == 0 ? "" : ", " + failed + " failed"));
    }
}
