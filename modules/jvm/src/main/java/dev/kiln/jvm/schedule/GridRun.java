package dev.kiln.jvm.schedule;

import dev.kiln.target.KilnException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Runs the blocks of one launch. A block runs to its end unless it seems to wait for another. Then it takes turns with the
 * others that have started, and a further one starts when none of those gets on.
 */
public final class GridRun {
    private static final int MOST_RESIDENT_THREADS = 1 << 16;

    /** A seed shuffles blocks within runs of this many, so that those which wait for earlier ones all fit at once. */
    private static final int WINDOW = 16;

    /** After this many rounds in which no block ends, another starts even if they seem busy. */
    private static final int PATIENCE = 64;

    /** So many reads of unchanged memory, with no thread ending and no atomic write between them, are a deadlock. */
    private static final long DEADLOCK_POLLS = 1 << 24;

    private static final long DEADLOCK_POLLS_PER_THREAD = 1 << 10;

    final Job job;
    final Carrier carrier = new Carrier();
    final @Nullable SplittableRandom random;
    final List<Triple> threadIds = new ArrayList<>();

    private final List<String> threadNames = new ArrayList<>();
    private final List<Block> resident = new ArrayList<>();
    private final List<Long> window = new ArrayList<>();
    private long started;
    private long progress;
    private long polls;
    private @Nullable Throwable failure;
    private boolean abandoned;

    public GridRun(Job job) {
        this.job = job;
        random = job.seed().isPresent() ? new SplittableRandom(job.seed().getAsLong()) : null;
        for (int i = 0; i < job.block().count(); i++) {
            threadIds.add(job.block().indexOf(i));
            threadNames.add("thread " + threadIds.get(i) + " of block ");
        }
    }

    /**
     * Runs every thread, and returns the first failure, if any. The caller is a platform thread.
     *
     * @throws IllegalArgumentException if the launch asks for shared arrays that cannot be
     */
    public @Nullable Throwable run() {
        try {
            for (int stalled = 0; !abandoned && (!resident.isEmpty() || startBlock()); ) {
                long before = progress;
                resident.forEach(Block::takeTurn);
                stalled = resident.removeIf(Block::hasEnded) ? 0 : stalled + 1;
                if (stalled > 0 && (progress == before || stalled % PATIENCE == 0)) {
                    startBlock();
                }
            }
        } finally {
            abandoned = true;
            resident.forEach(Block::unwind);
        }
        if (failure instanceof Unfit unfit) {
            throw new IllegalArgumentException(unfit.getMessage());
        }
        return failure;
    }

    private boolean startBlock() {
        if (started == job.grid().count() || residentThreads() >= MOST_RESIDENT_THREADS) {
            return false;
        }
        if (window.isEmpty()) {
            for (long i = started; i < Math.min(started + WINDOW, job.grid().count()); i++) {
                window.add(i);
            }
        }
        long number = window.remove(random == null ? 0 : random.nextInt(window.size()));
        resident.add(new Block(this, job.grid().indexOf(number)));
        started++;
        return true;
    }

    private long residentThreads() {
        return (long) resident.size() * threadIds.size();
    }

    String nameOf(int thread, String block) {
        return threadNames.get(thread).concat(block);
    }

    /** Hears that a thread has ended, or changed memory with an atomic operation. */
    void noteProgress() {
        progress++;
        polls = 0;
    }

    /** Hears that a thread has only looked at memory, and returns how often threads have since the last progress. */
    long notePoll() {
        return ++polls;
    }

    boolean isDeadlocked() {
        return polls > DEADLOCK_POLLS + DEADLOCK_POLLS_PER_THREAD * residentThreads();
    }

    /** Returns the error for a deadlock, which the calling thread has noticed. */
    KilnException deadlock() {
        List<GpuThread> threads = new ArrayList<>();
        resident.forEach(block -> threads.addAll(block.unfinished()));
        long waiting = job.grid().count() - started;
        return Failures.stuck(
                "the threads of " + job.kernel() + " are deadlocked: they have looked at memory " + polls
                        + " times, and none has ended or changed any with an atomic operation",
                threads,
                waiting > 0
                        ? waiting + " blocks cannot start before one of these ends. Let no block wait for a later one"
                        : "Let no thread wait for what another does only after a barrier, a ballot or a shuffle");
    }

    /**
     * Stops the launch: no thread starts any more, and each that has paused is unwound. They might otherwise wait for a thread
     * that has failed, or loop for ever on what it left unwritten.
     */
    void fail(Throwable thrown) {
        failure = failure == null ? thrown : failure;
        abandoned = true;
    }

    boolean isAbandoned() {
        return abandoned;
    }
}
