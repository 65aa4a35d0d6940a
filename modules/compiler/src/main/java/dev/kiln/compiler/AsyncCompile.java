package dev.kiln.compiler;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * A future that interrupts its work once the result is no longer wanted, which a plain one does not. It does so before any
 * callback runs, since one may wait for the work by closing the compiler.
 */
final class AsyncCompile<T> extends CompletableFuture<T> {
    private final FutureTask<T> task;

    private AsyncCompile(Supplier<T> work) {
        // Callbacks run after the task has ended, where no cancel can interrupt them.
        task = new FutureTask<>(work::get) {
            @Override
            protected void done() {
                report();
            }
        };
    }

    static <T> CompletableFuture<T> start(Supplier<T> work, Executor threads) {
        var future = new AsyncCompile<>(work);
        // Some ways to complete a future, such as completeAsync, call none of the methods below.
        var _ = future.whenComplete((_, _) -> future.task.cancel(true));
        threads.execute(future.task);
        return future;
    }

    @Override
    public boolean complete(T value) {
        task.cancel(true);
        return super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        task.cancel(true);
        return super.completeExceptionally(failure);
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        task.cancel(true);
        return super.cancel(mayInterruptIfRunning);
    }

    private void report() {
        switch (task.state()) {
            case SUCCESS -> complete(task.resultNow());
            case FAILED -> completeExceptionally(new CompletionException(task.exceptionNow()));
            case CANCELLED, RUNNING -> {}
        }
    }
}
