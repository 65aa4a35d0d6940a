package dev.kiln.compiler.isolate;

import dev.kiln.compiler.job.Job;
import dev.kiln.compiler.job.Product;
import dev.kiln.compiler.job.Waiting;
import dev.kiln.compiler.plugin.Registry;
import dev.kiln.target.CompilerCrashException;
import dev.kiln.target.KilnException;
import dev.kiln.target.process.Cleanup;
import dev.kiln.target.process.ProcFiles;
import dev.kiln.target.tool.SafeFiles;
import dev.kiln.target.tool.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A child JVM as its parent sees it. One thread uses it at a time. */
final class Child {
    /** A child ends by itself after this long without work. Its parent stops using it well before. */
    static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

    private static final Duration DEFAULT_TIME_LIMIT = Duration.ofMinutes(2);
    private static final Duration START_LIMIT = Duration.ofMinutes(1);
    private static final long POLL_MILLIS = 20;
    /** Finding a process's descendants means reading all of {@code /proc}. */
    private static final int POLLS_PER_TOOL_SEARCH = 10;
    /** Each fatal error parks a thread in the child, with the memory that it held. */
    private static final int MAX_FATAL_ERRORS = 100;

    private static final long MAX_IDLE_BYTES = 1L << 30;
    private static final String CRASHED = "crashed the child process";

    private final ScratchFolder folder = ScratchFolder.create();
    private final Mailbox mailbox = new Mailbox(folder.path());
    private final ChildOutput output = new ChildOutput(mailbox.signal());
    private final Process process;
    private final Cleanup<Process> kill;
    private final Thread reader;
    private int fatalErrors;
    private volatile boolean ready;
    private long idleSince;

    Child(Registry registry) {
        try {
            kill = Cleanup.start(ChildCommand.of(registry, mailbox));
        } catch (IOException e) {
            folder.close();
            throw new NoChildException(SafeFiles.reason(e));
        }
        process = kill.value();
        reader =
                Thread.ofPlatform().daemon().name("kiln-child-" + process.pid()).start(this::read);
    }

    Product run(Job job) {
        ready = false;
        try {
            send(job);
            String fault = await(START_LIMIT, Long.MAX_VALUE, "ended before it was ready");
            if (fault != null) {
                throw new NoChildException("it " + fault + output.lastWords());
            }
            long memoryLimit = job.options().memoryLimit();
            fault = await(START_LIMIT, memoryLimit, CRASHED);
            if (fault == null) {
                fault = await(job.options().timeout().orElse(DEFAULT_TIME_LIMIT), memoryLimit, CRASHED);
            }
            return receive(job, fault);
        } catch (InterruptedException e) {
            throw Waiting.interrupted(e);
        }
    }

    /** Returns whether the child can take another job, under this memory limit. */
    boolean isFit(long memoryLimit) {
        return ready
                && process.isAlive()
                && fatalErrors < MAX_FATAL_ERRORS
                && System.nanoTime() - idleSince < IDLE_LIMIT.toNanos() * 2 / 3
                && residentBytes(process.toHandle()) < Math.min(memoryLimit / 4 * 3, MAX_IDLE_BYTES);
    }

    /** Ends the process, its tools and its reader thread, and removes its files. */
    void close() {
        kill.run();
        try {
            reader.join(Duration.ofSeconds(5));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        folder.close();
    }

    private void read() {
        output.drain(process.getInputStream());
        if (ready) {
            // It ended while idle, and the pool may not look at it again.
            kill.run();
            folder.close();
        }
    }

    private void send(Job job) {
        folder.write(String.valueOf(mailbox.request().getFileName()), Request.encode(job));
        try {
            process.getOutputStream().write(0);
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new NoChildException("it has ended" + output.lastWords());
        }
    }

    private Product receive(Job job, @Nullable String fault) {
        ready = fault == null;
        idleSince = System.nanoTime();
        if (!ready) {
            kill.requireNotExited();
            kill.run();
        }
        Product product;
        try {
            product = Reply.replay(Files.readAllBytes(mailbox.reply()), job.options());
        } catch (IOException removedByTheChild) {
            product = null;
        } catch (CompilerCrashException e) {
            fatalErrors++;
            throw e;
        } catch (KilnException e) {
            if (ready) {
                throw e;
            }
            // The child may have seen its tool being killed, and said so.
            product = null;
        }
        if (product == null || fault != null) {
            ready = false;
            throw new CompilerCrashException("compiling " + job + " "
                    + Objects.requireNonNullElse(fault, "gave no answer") + output.lastWords());
        }
        return product;
    }

    /** Waits for a signal. Returns null if it came, and otherwise what went wrong: {@code ended}, if the child did. */
    private @Nullable String await(Duration timeLimit, long memoryLimit, String ended) throws InterruptedException {
        long start = System.nanoTime();
        long limit = TimeUnit.NANOSECONDS.convert(timeLimit);
        List<ProcessHandle> tools = List.of();
        for (int polls = 1; ; polls++) {
            long resident = residentBytes(process.toHandle());
            for (ProcessHandle tool : tools) {
                resident += residentBytes(tool);
            }
            if (resident > memoryLimit) {
                return "needed more than the memory limit of " + (memoryLimit >> 20)
                        + " MiB and was stopped. Simplify the kernel, or raise the limit";
            }
            long left = limit - (System.nanoTime() - start);
            if (left <= 0) {
                return "timed out: it passed the time limit of " + timeLimit.toMillis() / 1000.0
                        + " s and was stopped. Simplify the kernel, or raise the timeout";
            }
            ChildOutput.Event event = output.next(Math.min(POLL_MILLIS, left / 1_000_000 + 1));
            if (event == ChildOutput.Event.SIGNAL) {
                return null;
            }
            if (event == ChildOutput.Event.END) {
                tools.forEach(ProcessHandle::destroyForcibly);
                return ended + (process.waitFor(5, TimeUnit.SECONDS) ? ", with status " + process.exitValue() : "");
            }
            if (polls % POLLS_PER_TOOL_SEARCH == 0) {
                tools = process.descendants().toList();
            }
        }
    }

    /** Returns 0 if the process has ended, or this is not Linux. */
    private static long residentBytes(ProcessHandle process) {
        return ProcFiles.bytes("/proc/" + process.pid() + "/status", "VmRSS");
    }
}
