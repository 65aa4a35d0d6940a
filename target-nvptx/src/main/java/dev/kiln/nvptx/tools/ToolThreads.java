package dev.kiln.nvptx.tools;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.CompilerCrashException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Threads for NVIDIA's in-process assembler, which recurses as if it had a program's stack and not a Java thread's. */
final class ToolThreads {
    private static final long STACK_BYTES = 256L << 20;
    private static final Duration DEFAULT_LIMIT = Duration.ofMinutes(5);
    private static final ExecutorService POOL = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 5, TimeUnit.SECONDS, new SynchronousQueue<>(), ToolThreads::newThread);

    private ToolThreads() {}

    static void start(Runnable work) {
        POOL.execute(work);
    }

    /** Waits for the work, at most the options' timeout. Native code cannot be stopped, so it is then left behind. */
    static <T> T call(String tool, CompileOptions options, Callable<T> work) {
        return await(tool, options, POOL.submit(work));
    }

    /** Likewise, for work that has been started. */
    static <T> T await(String tool, CompileOptions options, Future<T> work) {
        Duration limit = options.timeout().orElse(DEFAULT_LIMIT);
        try {
            return work.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException own ? own : new CompileException(tool + " failed", e);
        } catch (TimeoutException e) {
            throw new CompilerCrashException(tool + " did not finish in " + limit.toMillis() / 1000.0
                    + " s. Simplify the kernel, or raise the timeout");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CompileException("interrupted while waiting for " + tool, e);
        }
    }

    private static Thread newThread(Runnable work) {
        var thread = new Thread(null, work, "kiln-nvjitlink", STACK_BYTES, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        return thread;
    }
}
