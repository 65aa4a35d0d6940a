package dev.kiln.llvm.internal;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompilerCrashException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * The threads on which LLVM runs. They have a stack for its deep recursion, and can be given up: LLVM exits the process
 * if its fatal-error handler returns, so the handler fails the job and parks the thread for good.
 */
public final class LlvmThread extends Thread {
    private static final long STACK_BYTES = 512L << 20;

    private static final Executor POOL = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 2, TimeUnit.SECONDS, new SynchronousQueue<>(), new ThreadFactory() {
                @Override
                public Thread newThread(Runnable work) {
                    return new LlvmThread(work);
                }
            });

    private LlvmThread(Runnable work) {
        super(null, work, "kiln-llvm", STACK_BYTES, false);
        setDaemon(true);
        setContextClassLoader(LlvmThread.class.getClassLoader());
    }

    /** Loads LLVM and runs work on one of these threads. A fatal error is reported against {@code subject}. */
    public static <T> T call(String subject, Supplier<T> work) {
        if (currentThread() instanceof LlvmThread) {
            return work.get();
        }
        var job = new Job<>(subject, work);
        POOL.execute(job);
        try {
            return job.result.get();
        } catch (InterruptedException e) {
            // Native code cannot be stopped, but a tool that one of the target's hooks waits for can.
            job.work.cancel(true);
            currentThread().interrupt();
            throw new CompileException("interrupted while compiling " + subject, e);
        } catch (ExecutionException e) {
            switch (e.getCause()) {
                case RuntimeException unchecked -> throw unchecked;
                case Error error -> throw error;
                case null, default -> throw new CompileException("cannot compile " + subject, e);
            }
        }
    }

    /** Starts to load LLVM and to do the work, and waits for neither. The compile that follows reports a failure. */
    public static void start(Supplier<?> work) {
        POOL.execute(new Job<>("the warm-up", work));
    }

    /**
     * LLVM keeps one handler for the process, so this may run for another class loader's thread. The thread's own
     * exception handler is the way to its job that every loader shares.
     */
    static void abandon(String reason) {
        Thread thread = currentThread();
        thread.setName("kiln-llvm-abandoned");
        thread.getUncaughtExceptionHandler().uncaughtException(thread, new InternalError(reason));
        while (true) {
            LockSupport.park();
            Thread.interrupted();
        }
    }

    private static final class Job<T> implements Runnable, UncaughtExceptionHandler {
        private final CompletableFuture<T> result = new CompletableFuture<>();
        private final String subject;
        private final FutureTask<T> work;

        Job(String subject, Supplier<T> work) {
            this.subject = subject;
            this.work = new FutureTask<>(work::get);
        }

        @Override
        public void run() {
            currentThread().setUncaughtExceptionHandler(this);
            try {
                // An interrupt would break JavaCPP's file lock for good, so loading is no part of what is cancelled.
                Llvm.load();
                work.run();
                switch (work.state()) {
                    case SUCCESS -> result.complete(work.resultNow());
                    case FAILED -> result.completeExceptionally(work.exceptionNow());
                    case CANCELLED, RUNNING -> {}
                }
            } catch (RuntimeException | Error e) {
                result.completeExceptionally(e);
            } finally {
                currentThread().setUncaughtExceptionHandler(null);
            }
        }

        @Override
        public void uncaughtException(Thread thread, Throwable fatal) {
            String reason = Messages.shorten(String.valueOf(fatal.getMessage()));
            if (reason.contains("Undefined external symbol")
                    || reason.contains("unsupported libcall")
                    || reason.contains("Unsupported library call")) {
                reason += ". It needs a run-time library for some operation, such as arithmetic on fp128 or x86_fp80";
            }
            result.completeExceptionally(
                    new CompilerCrashException(
                            subject + ": LLVM gave up: " + reason
                                    + "\nThe module uses something that this target or chip cannot do. Remove it, or name a newer chip"));
        }
    }
}
