package dev.kiln.runtime.code;

import dev.kiln.target.CompileException;
import dev.kiln.target.KilnException;
import dev.kiln.target.internal.Initializers;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A compile that nobody has to wait for. As many run at once as there are cores, in the order of asking. */
public final class Background<T> {
    private static final long IDLE_SECONDS = 5;
    private static final ThreadPoolExecutor POOL = newPool();

    private final FutureTask<T> task;

    public Background(Callable<T> compile) {
        task = new FutureTask<>(compile);
        // Another thread could not read the class's constants until its initialiser had ended, and that may wait for
        // this.
        if (Initializers.areRunning()) {
            task.run();
        } else {
            POOL.execute(task);
        }
    }

    /** Returns the result if there is one by now. */
    public @Nullable T now() {
        return task.state() == Future.State.SUCCESS ? task.resultNow() : null;
    }

    /** Waits for the result, or throws what the compile threw. An interrupt ends only the wait. */
    public T await() {
        try {
            return task.get();
        } catch (ExecutionException e) {
            throw switch (Objects.requireNonNull(e.getCause())) {
                case RuntimeException unchecked -> unchecked;
                case Error error -> throw error;
                default -> new KilnException("cannot compile a kernel: " + e.getMessage(), e);
            };
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CompileException("interrupted while waiting for a kernel, which goes on compiling", e);
        }
    }

    private static ThreadPoolExecutor newPool() {
        int cores = Runtime.getRuntime().availableProcessors();
        var pool = new ThreadPoolExecutor(
                cores, cores, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Background::newThread);
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    private static Thread newThread(Runnable work) {
        Thread thread = Thread.ofPlatform()
                .daemon()
                .name("kiln-background")
                .inheritInheritableThreadLocals(false)
                .unstarted(work);
        thread.setContextClassLoader(Background.class.getClassLoader());
        return thread;
    }
}
