package dev.kiln.frontend.java.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A point in a function, as a path of numbers: an instruction's index, then which of its inlined calls, then an index in
 * that method, and so on. Their order is that of the source with the calls written out.
 */
public final class Position implements Comparable<Position> {
    public static final Position ROOT = new Position(new int[0]);

    private final int[] path;

    private Position(int[] path) {
        this.path = path;
    }

    /** Returns a point within this one, which is after it and before whatever else is. */
    public Position then(int step) {
        int[] longer = Arrays.copyOf(path, path.length + 1);
        longer[path.length] = step;
        return new Position(longer);
    }

    public int length() {
        return path.length;
    }

    @Override
    public int compareTo(Position other) {
        return Arrays.compare(path, other.path);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Position that && Arrays.equals(path, that.path);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(path);
    }
}
