package dev.kiln.rocdl;

import dev.kiln.llvm.LlvmTools;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.Format;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.tool.Platform;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolRun;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * One run of the linker. Nearly all of its time is start-up, so it starts in the background while LLVM works, and waits
 * for the object on stdin. It never outlives its compile: if the JVM dies, stdin closes. For one thread.
 */
final class Lld implements AutoCloseable {
    private static final String INPUT = "kernel.o";
    private static final String OUTPUT = "kernel.hsaco";

    private final CompileOptions options;
    private final ScratchFolder folder = ScratchFolder.create();
    /** Null on Windows, where stdin has no name. */
    private final @Nullable CompletableFuture<ToolRun> early;

    Lld(CompileOptions options) {
        this.options = options;
        early = Platform.isWindows()
                ? null
                : CompletableFuture.supplyAsync(() -> start("/dev/stdin"), Lld::inBackground);
    }

    /** Turns an object file into an hsaco. What the linker prints becomes a warning. */
    Serialized link(Serialized object) {
        try (ToolRun run = startWith(object.bytes())) {
            run.await(options);
            String log = run.requireSuccess();
            Serialized linked = object.withCode(Format.BINARY, folder.read(OUTPUT));
            return log.isEmpty() ? linked : linked.withWarnings(List.of(Diagnostic.warning(log)));
        }
    }

    private ToolRun startWith(byte[] object) {
        if (early == null) {
            folder.write(INPUT, object);
            return start(INPUT);
        }
        ToolRun run;
        try {
            run = early.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        // A write to a full pipe ignores interrupts, so another thread does it.
        var writing = new FutureTask<>(() -> {
            run.input().write(object);
            return true;
        });
        inBackground(writing);
        try {
            writing.get();
        } catch (ExecutionException endedEarly) {
            // Its status and log say why.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CompileException("interrupted while waiting for the linker", e);
        }
        return run;
    }

    private ToolRun start(String input) {
        List<String> arguments = new ArrayList<>(List.of("-shared", "--no-undefined", "--threads=1"));
        arguments.addAll(options.toolOptions());
        arguments.addAll(List.of(input, "-o", OUTPUT));
        return ToolRun.start(LlvmTools.lld(options), arguments, folder);
    }

    private static void inBackground(Runnable work) {
        Thread.ofPlatform().name("kiln-lld").daemon().start(work);
    }

    @Override
    public void close() {
        try {
            if (early != null) {
                early.join().close();
            }
        } catch (CompletionException neverStarted) {
            // Either link() has reported it, or the compile failed first for a reason that matters more.
        } finally {
            folder.close();
        }
    }
}
