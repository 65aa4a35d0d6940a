package dev.kiln.tile;

/**
 * The order in which blocks take the tiles of a product. It goes down some rows of tiles before it goes across, so that the
 * blocks that run at once share their factors. The last such group of rows may have fewer.
 */
record Order(int tiles, int down, int across, Divisor inPlane, Divisor inGroup, Divisor lastHeight) {
    /** Leaves room for a block to count past the last tile. */
    static final int MAX_TILES = 1 << 30;

    private static final int HEIGHT = 4;

    /** A tile's plane, and its row and its column among the tiles. */
    record Place(int plane, int row, int column) {}

    /** Divides a number below 2^30 with one product. A GPU's division would keep the matrix units waiting. */
    record Divisor(int value, long factor, int shift) {
        static Divisor of(int value) {
            int shift = 30 + Integer.SIZE - Integer.numberOfLeadingZeros(value);
            return new Divisor(value, (1L << shift) / value + 1, shift);
        }

        int divide(int number) {
            return (int) ((number * factor) >>> shift);
        }
    }

    static Order of(int planes, int down, int across) {
        return new Order(
                planes * down * across,
                down,
                across,
                Divisor.of(down * across),
                Divisor.of(Math.min(HEIGHT, down) * across),
                Divisor.of((down - 1) % HEIGHT + 1));
    }

    Place placeOf(int tile) {
        int plane = inPlane.divide(tile);
        int rest = tile - plane * inPlane.value;
        int top = inGroup.divide(rest) * HEIGHT;
        int within = rest - top * across;
        boolean last = down - top <= HEIGHT;
        int column = last ? lastHeight.divide(within) : within / HEIGHT;
        return new Place(plane, top + within - column * (last ? lastHeight.value : HEIGHT), column);
    }
}
