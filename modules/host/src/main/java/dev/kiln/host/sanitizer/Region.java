package dev.kiln.host.sanitizer;

import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** One object in memory, which a kernel may use from its first byte to its last. */
final class Region {
    enum Kind {
        BUFFER,
        /** Memory that the device did not allocate. It may overlap or touch other such memory. */
        FOREIGN,
        MALLOC,
        VARIABLE,
        CONSTANT,
        ARGUMENTS,
        SHARED,
        DYNAMIC_SHARED,
        LOCAL
    }

    final Kind kind;
    /** A variable's name, or "". */
    final String name;

    final long start;
    final long size;
    volatile boolean freed;

    Region(Kind kind, String name, long start, long size) {
        this.kind = kind;
        this.name = name;
        this.start = start;
        this.size = size;
    }

    boolean isShared() {
        return kind == Kind.SHARED || kind == Kind.DYNAMIC_SHARED;
    }

    boolean isReadOnly() {
        return kind == Kind.CONSTANT || kind == Kind.ARGUMENTS;
    }

    /** With a length of 0, the address just past the end counts too. */
    boolean contains(long address, long length) {
        long offset = address - start;
        return offset >= 0 && length >= 0 && offset <= size - length;
    }

    /** Returns how far an address is from the region, which is 0 only inside it. */
    long distance(long address) {
        return address < start ? start - address : Math.max(0, address - (start + size) + 1);
    }

    static @Nullable Region nearest(NavigableMap<Long, Region> regions, long address) {
        Map.Entry<Long, Region> below = regions.floorEntry(address);
        Map.Entry<Long, Region> above = regions.higherEntry(address);
        return nearer(below == null ? null : below.getValue(), above == null ? null : above.getValue(), address);
    }

    /** Prefers the first of two that are as near. */
    static @Nullable Region nearer(@Nullable Region a, @Nullable Region b, long address) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        return Long.compareUnsigned(b.distance(address), a.distance(address)) < 0 ? b : a;
    }
}
