package dev.kiln.jvm.schedule;

import java.util.ArrayList;
import java.util.List;

/** The threads of a block that has started. Each runs until it has to wait, or has had its turn. */
final class Block {
    final GridRun run;
    final Triple id;
    final SharedArrays shared;

    /** The end of its threads' names. */
    final String name;

    private final List<GpuThread> threads = new ArrayList<>();
    private final ReadyQueue ready;
    private int unfinished;
    private int atBarrier;

    /** How many more threads may use up their turns before another block gets one. */
    private int turns;

    Block(GridRun run, Triple id) {
        this.run = run;
        this.id = id;
        name = id + " in " + run.job.kernel();
        shared = new SharedArrays(run.job);
        unfinished = run.threadIds.size();
        ready = new ReadyQueue(unfinished, run.random);
        while (threads.size() < unfinished) {
            var subgroup = new Subgroup(ready);
            for (int lane = 0; lane < run.job.subgroupSize() && threads.size() < unfinished; lane++) {
                threads.add(new GpuThread(this, subgroup, threads.size(), lane));
                subgroup.add(threads.getLast());
                ready.addLast(threads.getLast());
            }
        }
    }

    void takeTurn() {
        turns = threads.size();
        while (mayGoOn()) {
            GpuThread next = ready.take();
            if (next.hasStarted()) {
                next.resume();
            } else {
                run.carrier.start(() -> work(next));
            }
        }
    }

    private boolean mayGoOn() {
        return turns > 0 && !ready.isEmpty() && !run.isAbandoned();
    }

    /** A virtual thread whose GPU thread has ended takes on the next, so threads that never wait are a plain loop. */
    private void work(GpuThread first) {
        first.run();
        while (mayGoOn() && !ready.peek().hasStarted()) {
            ready.take().run();
        }
    }

    boolean hasEnded() {
        return unfinished == 0;
    }

    void endTurn() {
        turns--;
    }

    void requeue(GpuThread thread) {
        ready.addLast(thread);
    }

    void arriveAtBarrier() {
        atBarrier++;
        openBarrier();
    }

    void noteEnd() {
        unfinished--;
        openBarrier();
    }

    private void openBarrier() {
        if (atBarrier == 0 || atBarrier < unfinished || run.isAbandoned()) {
            return;
        }
        List<GpuThread> waiting = unfinished();
        for (GpuThread thread : waiting) {
            if (!thread.path().hasPlacesOf(waiting.getFirst().path())) {
                run.fail(
                        Failures.stuck(
                                "the threads of block " + name + " wait at different barriers, which may share a line",
                                waiting,
                                "Every thread of a block that has not returned must reach the same one: move it out of the branch"));
                return;
            }
        }
        atBarrier = 0;
        for (GpuThread thread : waiting) {
            thread.become(GpuThread.State.READY);
            ready.addLast(thread);
        }
    }

    List<GpuThread> unfinished() {
        List<GpuThread> found = new ArrayList<>(unfinished);
        for (GpuThread thread : threads) {
            if (thread.state() != GpuThread.State.ENDED) {
                found.add(thread);
            }
        }
        return found;
    }

    /** Ends the virtual threads of a launch that was abandoned. The JDK would keep them for ever. */
    void unwind() {
        for (GpuThread thread : unfinished()) {
            if (thread.hasStarted()) {
                thread.resume();
            }
        }
    }
}
