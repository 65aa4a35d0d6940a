package dev.kiln.runtime.code;

import dev.kiln.target.CompileException;
import dev.kiln.target.internal.Initializers;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * A compile that nobody has to wait for. As many run at once as there are cores, in the order of asking, but
 * one that is waited for starts at once.
 */
public final class Background<T> {
    private static final long IDLE_SECONDS = 5;
    private static final ThreadPoolExecutor POOL = newPool();

    private final String name;
    private final Supplier<T> compile;
    private final Throwable origin;
    private final AtomicBoolean started = new AtomicBoolean();
    private final CompletableFuture<T> result = new CompletableFuture<>();

    public Background(String name, Supplier<T> compile) {
        this.name = name;
        this.compile = compile;
        origin = new Throwable(name + " was asked for here");
        if (Initializers.areRunning()) {
            runOnce();
        } else {
            POOL.execute(this::runOnce);
        }
    }

    /** Waits for the result, or throws what the compile threw. An interrupt ends only the wait. */
    public T await() {
        if (!result.isDone()) {
            hasten();
        }
        try {
            return result.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) Objects.requireNonNull(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CompileException("interrupted while waiting for " + name + ", which goes on compiling", e);
        }
    }

    private void hasten() {
        if (Initializers.areRunning()) {
            // The other thread may be waiting to read this very class's constants.
            started.set(true);
            run();
        } else if (!started.get()) {
            newThread(this::runOnce).start();
        }
    }

    private void runOnce() {
        if (started.compareAndSet(false, true)) {
            run();
        }
    }

    private void run() {
        try {
            result.complete(compile.get());
        } catch (RuntimeException | Error e) {
            e.addSuppressed(origin);
            result.completeExceptionally(e);
        }
    }

    /** Describes the result, or says why there is none. */
    @Override
    public String toString() {
        return switch (result.state()) {
            case SUCCESS -> String.valueOf(result.resultNow());
            case RUNNING -> name + ", which is not compiled yet";
            case FAILED, CANCELLED -> name + ", which did not compile";
        };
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
