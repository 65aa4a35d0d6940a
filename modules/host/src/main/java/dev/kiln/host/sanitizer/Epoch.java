package dev.kiln.host.sanitizer;

import dev.kiln.host.abi.Event;

/** An access in one long: its time, which also tells its block, its site, its scope and its thread. 0 is none. */
final class Epoch {
    static final int THREAD_BITS = 10;

    private static final long BLOCK_SCOPE = 1 << THREAD_BITS;
    private static final int SITE_SHIFT = THREAD_BITS + 1;
    private static final int TIME_SHIFT = SITE_SHIFT + Event.SITE_BITS;

    static final long LAST_TIME = -1L >>> TIME_SHIFT;

    private Epoch() {}

    static long of(long time, long word, int thread) {
        long scope = Event.has(word, Event.BLOCK_SCOPE) ? BLOCK_SCOPE : 0;
        return time << TIME_SHIFT | (long) Event.site(word) << SITE_SHIFT | scope | thread;
    }

    static long time(long epoch) {
        return epoch >>> TIME_SHIFT;
    }

    static int site(long epoch) {
        return (int) (epoch >>> SITE_SHIFT) & ((1 << Event.SITE_BITS) - 1);
    }

    static boolean hasBlockScope(long epoch) {
        return (epoch & BLOCK_SCOPE) != 0;
    }

    static int thread(long epoch) {
        return (int) epoch & ((1 << THREAD_BITS) - 1);
    }
}
