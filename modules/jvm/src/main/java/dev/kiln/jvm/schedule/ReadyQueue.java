package dev.kiln.jvm.schedule;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The threads of a block that can run. A seed makes it give them in a random order. */
final class ReadyQueue {
    private final GpuThread[] ring;
    private final @Nullable SplittableRandom random;
    private int head;
    private int size;
    private boolean picked;

    ReadyQueue(int capacity, @Nullable SplittableRandom random) {
        ring = new GpuThread[2 * Integer.highestOneBit(capacity)];
        this.random = random;
    }

    boolean isEmpty() {
        return size == 0;
    }

    void addFirst(GpuThread thread) {
        head = slot(-1);
        ring[head] = thread;
        size++;
    }

    void addLast(GpuThread thread) {
        ring[slot(size++)] = thread;
    }

    /** Returns the next thread. It stays the next until it is taken. */
    GpuThread peek() {
        if (random != null && !picked) {
            int chosen = slot(random.nextInt(size));
            GpuThread first = ring[head];
            ring[head] = ring[chosen];
            ring[chosen] = first;
        }
        picked = true;
        return ring[head];
    }

    GpuThread take() {
        GpuThread first = peek();
        picked = false;
        head = slot(1);
        size--;
        return first;
    }

    private int slot(int position) {
        return (head + position) & (ring.length - 1);
    }
}
