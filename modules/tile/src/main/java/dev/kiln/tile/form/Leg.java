package dev.kiln.tile.form;

/**
 * The tiles that a walk takes from one matrix, as they lie in memory.
 *
 * @param row where the first step starts
 * @param down whether each step lies below the one before, and not to its right
 * @param transposed whether the user sees the transpose of each
 */
public record Leg(Region region, int row, int column, int rows, int columns, boolean down, boolean transposed) {
    public int rowAt(int step) {
        return down ? row + step * rows : row;
    }

    public int columnAt(int step) {
        return down ? column : column + step * columns;
    }

    public int bytes() {
        return rows * columns * region.element().bytes();
    }
}
