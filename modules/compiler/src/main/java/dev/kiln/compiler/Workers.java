package dev.kiln.compiler;

import dev.kiln.compiler.job.Waiting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One compiler's threads. They start when needed, and end when idle or closed. */
final class Workers {
    private static final long IDLE_SECONDS = 5;

    private final Set<Thread> threads = new HashSet<>();
    private @Nullable ThreadPoolExecutor pool;
    private boolean closed;

    synchronized void requireOpen() {
        if (closed) {
            throw new IllegalStateException("this compiler is closed. Create another");
        }
    }

    synchronized <T> CompletableFuture<T> submit(Supplier<T> work) {
        requireOpen();
        return AsyncCompile.start(work, pool());
    }

    /**
     * Runs all the work to its end, and returns the results or throws the first failure, in the order given. An
     * interrupt is passed on to the work on other threads.
     */
    <T> List<T> runAll(List<Callable<T>> work) {
        List<FutureTask<T>> tasks = work.stream().map(FutureTask::new).toList();
        offer(tasks.subList(1, tasks.size()));
        // A task runs once, on whichever thread comes first. So a full pool cannot deadlock a caller inside it.
        tasks.forEach(FutureTask::run);
        List<T> results = new ArrayList<>();
        RuntimeException failure = null;
        for (FutureTask<T> task : tasks) {
            try {
                results.add(Waiting.result(task));
            } catch (RuntimeException e) {
                // It is still running only if the wait was interrupted.
                task.cancel(true);
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return results;
    }

    /** Lets the work that was accepted finish, and waits for the threads to end. */
    void close() {
        ThreadPoolExecutor closing;
        synchronized (this) {
            closed = true;
            closing = pool;
        }
        if (closing == null) {
            return;
        }
        closing.shutdown();
        try {
            // A future's callback may close the compiler, and its thread cannot wait for itself.
            if (!threads().contains(Thread.currentThread())) {
                closing.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
                for (Thread thread : threads()) {
                    thread.join();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void offer(List<? extends Runnable> tasks) {
        if (!closed) {
            tasks.forEach(pool()::execute);
        }
    }

    private synchronized ThreadPoolExecutor pool() {
        if (pool == null) {
            int cores = Runtime.getRuntime().availableProcessors();
            pool = new ThreadPoolExecutor(
                    cores, cores, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), this::newThread);
            pool.allowCoreThreadTimeOut(true);
        }
        return pool;
    }

    private synchronized Thread newThread(Runnable body) {
        threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
        Thread thread = Thread.ofPlatform().daemon().name("kiln-compiler").unstarted(body);
        threads.add(thread);
        return thread;
    }

    private synchronized List<Thread> threads() {
        return List.copyOf(threads);
    }
}
