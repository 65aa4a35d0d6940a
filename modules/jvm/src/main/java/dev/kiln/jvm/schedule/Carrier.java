package dev.kiln.jvm.schedule;

import dev.kiln.jvm.data.Instances;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs virtual threads on the one platform thread that calls it. A switch then wakes no other core, and the order is the
 * caller's alone, while a debugger still sees a thread of its own for each GPU thread.
 */
final class Carrier {
    private static final MethodHandle BUILDER = builderWithScheduler();

    private final BlockingQueue<Runnable> continuations = new LinkedBlockingQueue<>();
    private final ThreadFactory threads;
    private volatile @Nullable Thread running;

    Carrier() {
        try {
            Executor scheduler = continuations::add;
            threads = ((Thread.Builder) BUILDER.invoke(scheduler)).factory();
        } catch (Throwable e) {
            throw Instances.unchecked(e);
        }
    }

    private static MethodHandle builderWithScheduler() {
        try {
            return Instances.LOOKUP.findConstructor(
                    Thread.ofVirtual().getClass(), MethodType.methodType(void.class, Executor.class));
        } catch (ReflectiveOperationException e) {
            throw Instances.unchecked(e);
        }
    }

    /** Runs work on a new thread, until that pauses or ends. */
    void start(Runnable work) {
        Thread thread = threads.newThread(() -> {
            try {
                work.run();
            } finally {
                running = null;
            }
        });
        running = thread;
        thread.start();
        carry();
    }

    /** Runs a thread that has paused, until it pauses again or ends. */
    void resume(Thread thread) {
        running = thread;
        LockSupport.unpark(thread);
        carry();
    }

    /** The thread may also block meanwhile, as on the lock of {@code System.out}, and is then queued again. */
    private void carry() {
        while (running != null) {
            try {
                continuations.take().run();
            } catch (InterruptedException _) {
                // A launch cannot be cancelled.
            }
        }
    }

    /** Gives control back, from one of the virtual threads, until that is resumed. */
    @SuppressWarnings("ReferenceEquality") // Threads have only their identity.
    void pause() {
        running = null;
        while (running != Thread.currentThread()) {
            Thread.interrupted();
            LockSupport.park();
        }
    }
}
