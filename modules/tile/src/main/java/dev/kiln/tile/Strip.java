package dev.kiln.tile;

import dev.kiln.tile.form.Leg;
import dev.kiln.tile.form.Shapes;

/**
 * Some adjacent rows of a matrix, which a {@link Walk} takes from left to right, or some columns, from top to bottom.
 * Immutable, and it owns no memory.
 */
public final class Strip {
    private final Matrix matrix;
    private final boolean ofRows;
    private final int first;
    private final int count;

    Strip(Matrix matrix, boolean ofRows, int first, int count) {
        this.matrix = matrix;
        this.ofRows = ofRows;
        this.first = first;
        this.count = count;
    }

    int length() {
        return ofRows ? matrix.columns() : matrix.rows();
    }

    Leg leg(int start, int depth) {
        Shapes.requireFactor(ofRows ? count : depth, ofRows ? depth : count);
        boolean transposed = matrix.isTransposed();
        return ofRows == transposed
                ? new Leg(matrix.region, start, first, depth, count, true, transposed)
                : new Leg(matrix.region, first, start, count, depth, false, transposed);
    }
}
