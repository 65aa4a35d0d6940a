package dev.kiln.conformance;

import dev.kiln.gpu.Gpu;

/** The kernels of {@link CooperationCases}. In each, lanes have had a reason to drift apart before they meet. */
final class CooperationKernels {
    private CooperationKernels() {}

    /** Every lane of a whole subgroup gets the sum. */
    private static int sum(int own) {
        int value = own;
        for (int distance = Gpu.subgroupSize() / 2; distance > 0; distance /= 2) {
            value += Gpu.shuffleXor(value, distance);
        }
        return value;
    }

    static void sumAfterARaggedLoop(int n, int[] values, int[] total) {
        int value = 0;
        for (int i = Gpu.globalIdX(); i < n; i += Gpu.globalSizeX()) {
            value += values[i];
        }
        for (int distance = Gpu.subgroupSize() / 2; distance > 0; distance /= 2) {
            value += Gpu.shuffleDown(value, distance);
        }
        if (Gpu.laneId() == 0) {
            Gpu.atomicAdd(total, 0, value);
        }
    }

    static void takeTickets(int[] next, int[] taken) {
        int first = 0;
        if (Gpu.laneId() == 0) {
            first = Gpu.atomicAdd(next, 0, Gpu.subgroupSize());
        }
        taken[Gpu.shuffle(first, 0) + Gpu.laneId()] = 1;
    }

    static void sumAfterRetrying(int[] words, int[] sums) {
        int old;
        do {
            old = Gpu.atomicAdd(words, 0, 0);
        } while (!Gpu.atomicCompareAndSet(words, 0, old, old + 1));
        sums[Gpu.globalIdX()] = sum(1);
    }

    static void sumAfterInserting(int[] words, int[] sums) {
        int slot = Gpu.globalIdX() % 7;
        while (!Gpu.atomicCompareAndSet(words, slot, 0, 1)) {
            slot++;
        }
        sums[Gpu.globalIdX()] = sum(1);
    }

    static void sumAfterLocking(int[] words, int[] sums) {
        while (!Gpu.atomicCompareAndSet(words, 1, 0, 1)) {
            Gpu.fence();
        }
        Gpu.fence();
        words[0]++;
        Gpu.fence();
        Gpu.atomicExchange(words, 1, 0);
        sums[Gpu.globalIdX()] = sum(1);
    }

    static void sumAfterLockingTwice(int[] words, int[] sums) {
        int first = 1 + Gpu.globalIdX() % 3;
        while (!Gpu.atomicCompareAndSet(words, first, 0, 1)) {
            Gpu.fence();
        }
        while (!Gpu.atomicCompareAndSet(words, first + 1, 0, 1)) {
            Gpu.fence();
        }
        Gpu.atomicAdd(words, 0, 1);
        Gpu.atomicExchange(words, first + 1, 0);
        Gpu.atomicExchange(words, first, 0);
        sums[Gpu.globalIdX()] = sum(1);
    }

    /** The lanes with the first one's key leave together, and the others go round again. */
    static void countPeers(int[] counts) {
        int key = Gpu.laneId() % 3;
        while (true) {
            if (Gpu.shuffle(key, Long.numberOfTrailingZeros(Gpu.ballot(true))) == key) {
                counts[Gpu.threadIdX()] = Long.bitCount(Gpu.ballot(true));
                break;
            }
        }
    }

    static void padAndReturn(int[] values) {
        int[] shared = Gpu.sharedInts(128);
        int t = Gpu.threadIdX();
        shared[t] = 0;
        Gpu.barrier();
        if (t % 2 == 1) {
            shared[t] = 7;
            return;
        }
        Gpu.barrier();
        values[t / 2] = shared[t + 1];
    }

    static void failBeforeMeeting(int[] counts) {
        int t = Gpu.threadIdX();
        for (int round = 0; round <= t % 3; round++) {
            counts[t == 5 && round == 1 ? -1 : t] = 0;
        }
        Gpu.barrier();
        counts[t] = Long.bitCount(Gpu.ballot(true));
    }

    static void waitForTheFailedThread(int[] data) {
        boolean[] done = Gpu.sharedBooleans(1);
        done[0] = false;
        Gpu.barrier();
        if (Gpu.threadIdX() == 0) {
            done[0] = data[data.length] == 0;
        }
        do {
            Gpu.barrier();
        } while (!done[0]);
    }

    static void failHoldingALock(int[] data) {
        for (boolean finished = false; !finished; ) {
            if (Gpu.atomicCompareAndSet(data, 0, 0, 1)) {
                data[data.length]++;
                Gpu.atomicExchange(data, 0, 0);
                finished = true;
            }
        }
    }

    /** The loop looks as if it counted, but only the failed thread could have ended it. */
    static void circleForTheFailedThread(int[] data) {
        if (Gpu.threadIdX() == 0) {
            Gpu.atomicExchange(data, 3, data[data.length] + 1);
        }
        for (int slot = 0; slot < 16; slot = (slot + 1) % 16) {
            if (Gpu.atomicAdd(data, slot, 0) != 0) {
                break;
            }
        }
    }

    /** The second thread fails too, but only because the first did. */
    static void failInTurn(int[] data) {
        int[] divisors = Gpu.sharedInts(96);
        int t = Gpu.threadIdX();
        divisors[t] = 0;
        divisors[t] = data[t == 5 ? data.length : t] + 1;
        Gpu.barrier();
        data[t] = 100 / divisors[t ^ 1];
    }

    /** All would take the same barrier, had the first thread told the others which. */
    static void partBecauseAThreadFailed(int[] data) {
        int[] ways = Gpu.sharedInts(96);
        ways[Gpu.threadIdX()] = Gpu.threadIdX() % 2;
        Gpu.barrier();
        for (int i = 0; Gpu.threadIdX() == 0 && i < ways.length; i++) {
            ways[i] = data[data.length];
        }
        Gpu.barrier();
        if (ways[Gpu.threadIdX()] == 0) {
            Gpu.barrier();
            data[Gpu.threadIdX()] = Gpu.shuffleXor(1, 1);
        } else {
            data[Gpu.threadIdX()] = Gpu.shuffleXor(2, 1);
            Gpu.barrier();
        }
    }

    /** No loop here waits, but with the stride that the failed thread never set, one would not end. */
    static void stepByWhatTheFailedThreadLeft(int[] data) {
        int[] stride = Gpu.sharedInts(1);
        stride[0] = 0;
        Gpu.barrier();
        if (Gpu.threadIdX() == 0) {
            stride[0] = data[data.length] + 1;
        }
        Gpu.barrier();
        int step = stride[0];
        for (int i = 0; i < data.length; i += step) {
            Gpu.atomicAdd(data, i, 1);
        }
    }
}
