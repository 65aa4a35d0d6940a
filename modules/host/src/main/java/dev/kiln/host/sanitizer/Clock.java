package dev.kiln.host.sanitizer;

import org.jspecify.annotations.Nullable;

/**
 * A sparse vector clock: for some keys, the time before which their accesses are known. Null is the empty one. It is an
 * immutable Patricia tree, so the clocks of a million threads that take one lock in turn share nearly all their nodes, and
 * joining two costs only as much as they differ.
 */
@SuppressWarnings("ReferenceEquality") // Shared nodes are what makes a join quick.
final class Clock {
    /** A leaf's key, or the bits above {@link #bit} that a branch's keys share. Keys are not negative. */
    private final long prefix;
    /** The highest bit in which a branch's keys differ, or 0 in a leaf. */
    private final long bit;

    private final long time;
    private final @Nullable Clock low;
    private final @Nullable Clock high;

    private Clock(long prefix, long bit, long time, @Nullable Clock low, @Nullable Clock high) {
        this.prefix = prefix;
        this.bit = bit;
        this.time = time;
        this.low = low;
        this.high = high;
    }

    /** Returns a key's time, or 0. */
    static long get(@Nullable Clock clock, long key) {
        Clock node = clock;
        while (node != null && node.bit != 0) {
            node = (key & node.bit) == 0 ? node.low : node.high;
        }
        return node != null && node.prefix == key ? node.time : 0;
    }

    static @Nullable Clock with(@Nullable Clock clock, long key, long time) {
        return join(clock, new Clock(key, 0, time, null, null));
    }

    /** Returns the later time for each key. That is one of the two itself wherever it can be. */
    static @Nullable Clock join(@Nullable Clock a, @Nullable Clock b) {
        if (a == null || b == null || a == b) {
            return a == null ? b : a;
        }
        if (a.bit < b.bit) {
            return join(b, a);
        }
        long differing = Long.highestOneBit(a.prefix ^ b.prefix);
        if (differing > a.bit) {
            long shared = a.prefix & -(differing << 1);
            return a.prefix < b.prefix ? new Clock(shared, differing, 0, a, b) : new Clock(shared, differing, 0, b, a);
        }
        if (a.bit == 0) {
            return a.time >= b.time ? a : b;
        }
        if (a.bit > b.bit) {
            return (b.prefix & a.bit) == 0 ? a.withSides(join(a.low, b), a.high) : a.withSides(a.low, join(a.high, b));
        }
        Clock low = join(a.low, b.low);
        Clock high = join(a.high, b.high);
        return low == b.low && high == b.high ? b : a.withSides(low, high);
    }

    private Clock withSides(@Nullable Clock newLow, @Nullable Clock newHigh) {
        return newLow == low && newHigh == high ? this : new Clock(prefix, bit, 0, newLow, newHigh);
    }
}
