package dev.kiln.host.sanitizer;

import dev.kiln.host.abi.Event;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which earlier accesses happen before each thread of a running block. A clock's key is a thread, a whole block, or an address
 * whose atomic writes are known. So a barrier costs one entry, and a kernel that has only barriers needs no clock at all.
 */
final class BlockOrder {
    private static final int WHOLE_BLOCK = 1 << Epoch.THREAD_BITS;
    private static final long ADDRESS = 1L << 61;

    private final Timeline timeline;
    private final @Nullable Clock[] known;
    private final Scope inBlock;
    private final Scope onDevice;
    private final Meetings meetings;

    long block;
    /** When the block began. */
    long start;

    private long turnStart;
    private long lastBarrier;
    /** What every thread knew at the last barrier, besides the block's own accesses before it. */
    private @Nullable Clock common;

    private boolean usesClocks;

    /** How fences and atomics of one scope pass knowledge on. */
    private static final class Scope {
        /** What each thread knew at its last releasing fence, which its atomic writes publish. */
        final @Nullable Clock[] released;
        /** What each thread's atomic reads have found, which its next acquiring fence makes known. */
        final @Nullable Clock[] found;

        final Map<Long, Clock> published;

        Scope(int threads, Map<Long, Clock> published) {
            released = new Clock[threads];
            found = new Clock[threads];
            this.published = published;
        }

        void read(int thread, long address) {
            if (!published.isEmpty()) {
                found[thread] = Clock.join(found[thread], published.get(address));
            }
        }

        void publish(long address, @Nullable Clock clock) {
            Clock joined = clock == null ? null : Clock.join(published.get(address), clock);
            if (joined != null) {
                published.put(address, joined);
            }
        }

        void clear() {
            Arrays.fill(released, null);
            Arrays.fill(found, null);
        }
    }

    /** @param published what the whole launch's atomic writes have published, by address */
    BlockOrder(Timeline timeline, int threads, Map<Long, Clock> published) {
        this.timeline = timeline;
        known = new Clock[threads];
        inBlock = new Scope(threads, new HashMap<>());
        onDevice = new Scope(threads, published);
        meetings = new Meetings(threads);
    }

    void begin(long number) {
        block = number;
        resume();
        start = turnStart;
        lastBarrier = start;
        common = null;
        if (usesClocks) {
            Arrays.fill(known, null);
            inBlock.clear();
            inBlock.published.clear();
            onDevice.clear();
            usesClocks = false;
        }
    }

    /** Notes that the block runs again, after others have. */
    void resume() {
        turnStart = timeline.giveTo(block);
    }

    long blockOf(long epoch) {
        long time = Epoch.time(epoch);
        return time >= turnStart ? block : timeline.blockAt(time);
    }

    /**
     * Returns whether an earlier access happens before a thread's next. An atomic access needs no acquiring fence, since
     * it cannot find a stale value in a cache.
     */
    boolean isBefore(long epoch, int thread, boolean atomic) {
        long time = Epoch.time(epoch);
        if (time < start && !usesClocks) {
            return false;
        }
        long other = blockOf(epoch);
        if (other == block && (time < lastBarrier || Epoch.thread(epoch) == thread)) {
            return true;
        }
        return usesClocks
                && (covers(known[thread], other, epoch)
                        || covers(common, other, epoch)
                        || (atomic
                                && (covers(onDevice.found[thread], other, epoch)
                                        || covers(inBlock.found[thread], other, epoch))));
    }

    /** Returns whether a thread is known to come after a read that saw an atomic write, or a later one at its address. */
    boolean hasSeen(long epoch, int thread, long address) {
        long key = ADDRESS | address >>> 3;
        return Epoch.time(epoch) < Math.max(Clock.get(known[thread], key), Clock.get(common, key));
    }

    private static boolean covers(@Nullable Clock clock, long block, long epoch) {
        long time = Epoch.time(epoch);
        return clock != null
                && (time < Clock.get(clock, key(block, WHOLE_BLOCK))
                        || time < Clock.get(clock, key(block, Epoch.thread(epoch))));
    }

    private static long key(long block, int thread) {
        return block << (Epoch.THREAD_BITS + 1) | thread;
    }

    /** A barrier also acquires, as NVIDIA's own samples assume. It releases nothing to other blocks. */
    void barrier() {
        lastBarrier = timeline.tick();
        for (int thread = 0; usesClocks && thread < known.length; thread++) {
            acquire(thread, true);
            common = Clock.join(common, known[thread]);
            known[thread] = null;
        }
    }

    void fence(long word, int thread) {
        usesClocks = true;
        boolean wide = !Event.has(word, Event.BLOCK_SCOPE);
        if (Event.has(word, Event.ACQUIRE)) {
            acquire(thread, wide);
        }
        if (Event.has(word, Event.RELEASE)) {
            inBlock.released[thread] = snapshot(thread);
            if (wide) {
                onDevice.released[thread] = inBlock.released[thread];
            }
        }
    }

    private void acquire(int thread, boolean wide) {
        known[thread] = Clock.join(known[thread], inBlock.found[thread]);
        inBlock.found[thread] = null;
        if (wide) {
            known[thread] = Clock.join(known[thread], onDevice.found[thread]);
            onDevice.found[thread] = null;
        }
    }

    private @Nullable Clock snapshot(int thread) {
        Clock all = Clock.with(Clock.join(common, known[thread]), key(block, WHOLE_BLOCK), lastBarrier);
        return Clock.with(all, key(block, thread), timeline.tick());
    }

    /** Takes in what was published where an atomic access reads. */
    void read(long word, int thread, long address, boolean shared) {
        usesClocks = true;
        boolean wide = !shared && !Event.has(word, Event.BLOCK_SCOPE);
        inBlock.read(thread, address);
        if (wide) {
            onDevice.read(thread, address);
        }
        if (Event.has(word, Event.ACQUIRE)) {
            acquire(thread, wide);
        }
    }

    /** Notes that a thread has learnt what the atomic writes to an address have made of it. */
    void observe(int thread, long address) {
        known[thread] = Clock.with(known[thread], ADDRESS | address >>> 3, timeline.tick());
    }

    /** Publishes what was released where an atomic access writes. */
    void write(long word, int thread, long address, boolean shared) {
        boolean releases = Event.has(word, Event.RELEASE);
        if (releases || usesClocks) {
            usesClocks = true;
            Clock now = releases ? snapshot(thread) : null;
            inBlock.publish(address, releases ? now : inBlock.released[thread]);
            if (!shared && !Event.has(word, Event.BLOCK_SCOPE)) {
                onDevice.publish(address, releases ? now : onDevice.released[thread]);
            }
        }
    }

    /**
     * Returns whether a ballot or a shuffle lies between an earlier read and a thread of its subgroup. It shows no lane another's
     * writes, but no lane goes on before all have their operands, so a later write cannot change what was read.
     */
    boolean haveMetSince(long read, int thread) {
        return Epoch.time(read) >= start
                && meetings.haveMetSince(Epoch.time(read), Epoch.thread(read), thread)
                && blockOf(read) == block;
    }

    void arrive(long word, int thread, long mask) {
        meetings.arrive(word, thread, mask);
    }

    /** The first lane to leave orders all that waited with it. A ballot or a shuffle does so only between two fences. */
    void leave(int thread) {
        long word = meetings.awaitedBy(thread);
        if (word == 0) {
            return;
        }
        long time = timeline.tick();
        int[] members = meetings.open(thread, time);
        if (Event.has(word, Event.RELEASE)) {
            usesClocks = true;
            Clock all = null;
            for (int member : members) {
                acquire(member, true);
                all = Clock.join(all, known[member]);
            }
            for (int member : members) {
                all = Clock.with(all, key(block, member), time);
            }
            for (int member : members) {
                known[member] = all;
            }
        } else if (usesClocks) {
            Clock released = null;
            for (int member : members) {
                released = Clock.join(released, inBlock.released[member]);
            }
            for (int member : members) {
                inBlock.found[member] = Clock.join(inBlock.found[member], released);
            }
        }
    }
}
