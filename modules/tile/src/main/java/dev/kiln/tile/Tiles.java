package dev.kiln.tile;

/** Starts {@link Walk}s, in a kernel. */
public final class Tiles {
    private Tiles() {}

    /**
     * Walks two strips side by side.
     *
     * @param depth how far each step goes along them: a constant multiple of 16, up to 256
     * @throws IllegalArgumentException if their lengths differ
     */
    public static Walk walk(Strip first, Strip second, int depth) {
        if (first.length() != second.length()) {
            throw new IllegalArgumentException(
                    "the two strips of a walk differ in length. For a product, give the first"
                            + " matrix as many columns as the second has rows");
        }
        return new Walk(first, second, depth, 0, Integer.MAX_VALUE, 0);
    }

    /** Walks one strip. */
    public static Walk walk(Strip strip, int depth) {
        return new Walk(strip, null, depth, 0, Integer.MAX_VALUE, 0);
    }
}
