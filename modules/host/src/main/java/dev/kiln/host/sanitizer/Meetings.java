package dev.kiln.host.sanitizer;

import dev.kiln.host.abi.Event;
import java.util.Arrays;

/** Which of a block's threads take part in each subgroup operation. All of them arrive before the first one leaves. */
final class Meetings {
    /** The word of each thread's arrival, or 0 once its meeting has opened. */
    private final long[] waitingAt;

    private final long[] masks;
    private final long[] lastMet;
    private int lanes = 1;

    Meetings(int threads) {
        waitingAt = new long[threads];
        masks = new long[threads];
        lastMet = new long[threads];
    }

    void arrive(long word, int thread, long mask) {
        waitingAt[thread] = word;
        masks[thread] = mask;
    }

    long awaitedBy(int thread) {
        return waitingAt[thread];
    }

    /** Returns the threads that wait with one: those of its mask at any barrier, or else those at its site. */
    int[] open(int thread, long time) {
        long word = waitingAt[thread];
        lanes = Event.alignment(word);
        int first = thread & -lanes;
        int[] members = new int[lanes];
        int count = 0;
        for (int other = first; other < Math.min(first + lanes, waitingAt.length); other++) {
            boolean joins = (masks[thread] == 0 || other == thread)
                    ? waitingAt[other] == word
                    : Event.has(waitingAt[other], Event.RELEASE) && (masks[thread] >>> (other - first) & 1) != 0;
            if (joins) {
                members[count++] = other;
                waitingAt[other] = 0;
                lastMet[other] = time;
            }
        }
        return count == lanes ? members : Arrays.copyOf(members, count);
    }

    boolean haveMetSince(long time, int a, int b) {
        return (a ^ b) < lanes && Math.min(lastMet[a], lastMet[b]) > time;
    }
}
