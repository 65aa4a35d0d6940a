package dev.kiln.compiler.isolate;

import dev.kiln.compiler.job.Job;
import dev.kiln.compiler.job.Product;
import dev.kiln.compiler.job.Waiting;
import dev.kiln.compiler.plugin.Registry;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompilerCrashException;
import dev.kiln.target.spi.StepTimer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs each job in this process or, if that was asked for or has become unsafe, in a pooled child. */
public final class Isolation implements Function<Job, Product> {
    /** The count is the process's, because each fatal error parks one of its threads for good. */
    private static final AtomicInteger FATAL_ERRORS = new AtomicInteger();

    private static final int MAX_FATAL_ERRORS = 3;

    private final Registry registry;
    private final Semaphore places =
            new Semaphore(Math.max(2, Runtime.getRuntime().availableProcessors()), true);
    private final Deque<Child> idle = new ArrayDeque<>();
    private volatile boolean childrenFail;

    public Isolation(Registry registry) {
        this.registry = registry;
    }

    @Override
    public Product apply(Job job) {
        if (job.options().isolate() || (isUnsafeHere(job) && !childrenFail)) {
            try {
                return inChild(job);
            } catch (NoChildException e) {
                String message = "cannot start a child JVM to compile in: " + e.getMessage();
                if (job.options().isolate()) {
                    throw new CompileException(
                            message + "\nPut Kiln and its plug-ins on the class path, or ask for neither isolation nor"
                                    + " a timeout",
                            e);
                }
                // Nobody asked for isolation, and leaking threads is better than refusing good kernels.
                childrenFail = true;
                LoggerFactory.getLogger(Isolation.class).warn("{}. Compiles stay in this process", message);
            }
        }
        try {
            return job.run();
        } catch (CompilerCrashException e) {
            FATAL_ERRORS.incrementAndGet();
            throw e;
        }
    }

    /** LLVM's reader trusts bitcode, so one damaged bit can crash it, and nothing cheaper than a child can tell. */
    private static boolean isUnsafeHere(Job job) {
        return FATAL_ERRORS.get() >= MAX_FATAL_ERRORS
                || (!Boolean.getBoolean("kiln.trustBitcode") && Bitcode.isIn(job));
    }

    /** Ends the children that have no job. */
    public void trim() {
        for (Child child = takeIdle(); child != null; child = takeIdle()) {
            child.close();
        }
    }

    private Product inChild(Job job) {
        try {
            places.acquire();
        } catch (InterruptedException e) {
            throw Waiting.interrupted(e);
        }
        try {
            StepTimer timer = StepTimer.start(job.attribute(), job.options());
            Product product = inFitChild(job);
            timer.finished("isolate");
            return product;
        } finally {
            places.release();
        }
    }

    private Product inFitChild(Job job) {
        for (Child child = takeIdle(); child != null; child = takeIdle()) {
            try {
                if (child.isFit(job.options().memoryLimit())) {
                    return runAndGiveBack(child, job);
                }
                child.close();
            } catch (NoChildException diedWhileIdle) {
                break;
            }
        }
        return runAndGiveBack(new Child(registry), job);
    }

    private @Nullable Child takeIdle() {
        synchronized (idle) {
            return idle.pollFirst();
        }
    }

    private Product runAndGiveBack(Child child, Job job) {
        try {
            return child.run(job);
        } finally {
            if (child.isFit(Long.MAX_VALUE)) {
                synchronized (idle) {
                    idle.addFirst(child);
                }
            } else {
                child.close();
            }
        }
    }
}
