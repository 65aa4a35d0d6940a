package dev.kiln.jvm.schedule;

/** A size or an index in three dimensions. */
public record Triple(int x, int y, int z) {
    int along(int axis) {
        return axis == 0 ? x : axis == 1 ? y : z;
    }

    long count() {
        return (long) x * y * z;
    }

    /** Returns the index with this number in a box of this size. */
    Triple indexOf(long number) {
        return new Triple((int) (number % x), (int) (number / x % y), (int) (number / x / y));
    }

    @Override
    public String toString() {
        return "(" + x + ", " + y + ", " + z + ")";
    }
}
