package dev.kiln.host.sanitizer;

import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.SanitizerException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * One launch under the sanitizer. Only one of its workers runs at a time, so nothing here needs a lock, and a report is the same
 * in every run. The first worker takes the blocks in order. When one of them seems to wait for another, a further worker starts on
 * the next block, and they take turns.
 */
final class CheckedLaunch {
    private static final int MOST_WORKERS = Math.max(64, Runtime.getRuntime().availableProcessors());

    final CheckedKernel kernel;
    final LaunchShape shape;
    final Runnable entry;
    final Reports reports;
    final Timeline timeline = new Timeline();
    final TreeMap<Long, Region> variables = new TreeMap<>();
    final Map<Region, Shadow> shadows = new HashMap<>();
    final Map<Long, Clock> published = new HashMap<>();

    private final ArrayDeque<Worker> waiting = new ArrayDeque<>();
    private final Semaphore ended = new Semaphore(0);
    /** The rest of the heap is left to the program, whose threads go on running. */
    private long shadowRoom = Runtime.getRuntime().maxMemory() / 2;

    private long claimed;
    private boolean stopped;
    private @Nullable Throwable failure;

    CheckedLaunch(CheckedKernel kernel, LaunchShape shape, Runnable entry) {
        this.kernel = kernel;
        this.shape = shape;
        this.entry = entry;
        reports = new Reports(kernel, shape);
        addVariable(shape.arguments);
    }

    void run() {
        var first = new Worker(this);
        first.turn.release();
        first.run();
        ended.acquireUninterruptibly();
        if (failure instanceof SanitizerException) {
            // A check can only have failed after what is reported, and a launch has one failure.
            shape.forgetFailedCheck();
        }
        if (failure instanceof DriverException report) {
            throw report;
        } else if (failure != null) {
            throw failure instanceof OutOfMemoryError ? reports.outOfHeap() : reports.gaveUp(failure);
        }
    }

    void addVariable(Region variable) {
        if (variable.size > 0) {
            variables.putIfAbsent(variable.start, variable);
        }
    }

    /** What kernels allocate is not counted, since its shadow goes when they free it. */
    Shadow newShadow(Region region) {
        return new Shadow(region, bytes -> {
            shadowRoom -= region.kind == Region.Kind.MALLOC ? 0 : bytes;
            if (shadowRoom < 0) {
                throw reports.outOfHeap();
            }
        });
    }

    /** Returns the number of the block that the running worker has just claimed. */
    long claimBlock() {
        return claimed++;
    }

    /** Lets every other worker have a turn, and returns whether there was any. */
    boolean pass(Worker running) {
        if (claimed < shape.blocks && waiting.size() + 1 < MOST_WORKERS) {
            var another = new Worker(this);
            kernel.sanitizer.host.start(another);
            waiting.add(another);
        }
        if (waiting.isEmpty()) {
            return false;
        }
        waiting.add(running);
        waiting.remove().turn.release();
        running.turn.acquireUninterruptibly();
        return true;
    }

    /** Ends the running worker's last turn. */
    void leave() {
        (waiting.isEmpty() ? ended : waiting.remove().turn).release();
    }

    /** Has every worker stop at its next event. Only the first reason is kept. */
    void stop(@Nullable Throwable reason) {
        if (!stopped) {
            stopped = true;
            failure = reason;
        }
    }

    boolean isStopped() {
        return stopped;
    }
}
