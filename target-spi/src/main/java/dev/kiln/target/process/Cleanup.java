package dev.kiln.target.process;

import dev.kiln.target.CompileException;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds something outside the JVM, and ends it when its owner is done or else when the JVM exits. Thread-safe. */
public final class Cleanup<T> {
    private static final Duration KILL_LIMIT = Duration.ofSeconds(5);

    /** How long the JVM is given to halt after the hook. If it has not, it is waiting for a hook of the program's. */
    private static final Duration HALT_LIMIT = Duration.ofSeconds(1);

    private static final Set<Cleanup<?>> PENDING = new LinkedHashSet<>();

    /** Shared while something is being made, so that the hook cannot miss what exists but is not yet pending. */
    private static final ReadWriteLock MAKING = new ReentrantReadWriteLock();

    /** Installed only while something is pending, since a hook keeps its class loader alive. */
    private static @Nullable Thread hook;

    /** The {@link System#nanoTime} at which the hook ended. Guarded by {@link #MAKING}. */
    private static @Nullable Long hookEnd;

    private final Consumer<T> end;
    private volatile @Nullable T value;
    private volatile boolean ranAtExit;

    /** Makes a file or a process. */
    public interface Maker<T> {
        /** Returns what it has made. */
        T make() throws IOException;
    }

    private Cleanup(Consumer<T> end) {
        this.end = end;
    }

    /** Makes something, which {@code end} must be able to end twice. */
    public static <T> Cleanup<T> of(Maker<T> maker, Consumer<T> end) throws IOException {
        var cleanup = new Cleanup<>(end);
        MAKING.readLock().lock();
        try {
            awaitHalt();
            add(cleanup);
            cleanup.value = maker.make();
            return cleanup;
        } finally {
            MAKING.readLock().unlock();
            if (cleanup.value == null) {
                remove(cleanup);
            }
        }
    }

    /** Starts a process, whose end is also that of all that it has started. */
    public static Cleanup<Process> start(ProcessBuilder process) throws IOException {
        return of(process::start, Cleanup::kill);
    }

    /** Returns what was made. */
    public T value() {
        return Objects.requireNonNull(value);
    }

    /** Throws if the JVM's exit has ended it, so that no tool is blamed for being killed. */
    public void requireNotExited() {
        if (ranAtExit) {
            throw stopped();
        }
    }

    /** Ends it now. */
    public void run() {
        T made = value;
        if (made != null) {
            end.accept(made);
        }
        remove(this);
    }

    private static CompileException stopped() {
        return new CompileException("the compile was stopped, since the JVM is exiting");
    }

    /** A batch whose tool the hook has killed goes on to its next file, and nothing would clean up after that one. */
    private static void awaitHalt() {
        if (hookEnd != null) {
            try {
                Thread.sleep(HALT_LIMIT.minusNanos(System.nanoTime() - hookEnd));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw stopped();
            }
        }
    }

    private static synchronized void add(Cleanup<?> cleanup) {
        if (hook == null) {
            var thread = new Thread(null, Cleanup::runPending, "kiln-cleanup", 0, false);
            try {
                Runtime.getRuntime().addShutdownHook(thread);
            } catch (IllegalStateException inAShutdownHook) {
                return;
            }
            hook = thread;
        }
        PENDING.add(cleanup);
    }

    private static synchronized void remove(Cleanup<?> cleanup) {
        if (PENDING.remove(cleanup) && PENDING.isEmpty() && hook != null) {
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
                hook = null;
            } catch (IllegalStateException theHookHasStarted) {
                // It will find nothing to do.
            }
        }
    }

    /** The newest goes first, so a tool is dead before its folder is removed. */
    private static void runPending() {
        MAKING.writeLock().lock();
        try {
            for (Cleanup<?> cleanup : pending().reversed()) {
                cleanup.ranAtExit = true;
                cleanup.run();
            }
            hookEnd = System.nanoTime();
        } finally {
            MAKING.writeLock().unlock();
        }
    }

    private static synchronized List<Cleanup<?>> pending() {
        return List.copyOf(PENDING);
    }

    private static void kill(Process process) {
        if (!process.isAlive()) {
            return;
        }
        // The parent goes first, or a script would start its next command. Once it is dead it has no descendants.
        List<ProcessHandle> descendants = process.descendants().toList();
        process.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        boolean interrupted = Thread.interrupted();
        try {
            // Until it is dead it may still write to its folder.
            process.waitFor(KILL_LIMIT);
        } catch (InterruptedException again) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
