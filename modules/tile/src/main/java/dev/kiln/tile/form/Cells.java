package dev.kiln.tile.form;

import dev.kiln.gpu.forms.TileIntrinsics;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** A thread's share of a tile, as {@code int}s or as the bits of {@code float}s. Only its maker writes to it. */
public final class Cells {
    public final Layout layout;
    public final int rows;
    public final int columns;

    /** The rows and the columns that the thread holds. */
    public final int height;

    public final int width;

    /** Row by row. */
    public final int[] bits;

    /** Whether the matrix unit may still be adding to it. Only a product may then take it as it is. */
    private final boolean inFlight;

    /** A function of an element and its place in the tile. */
    public interface Indexed {
        int apply(int row, int column, int bits);
    }

    /** Creates zeros. */
    public Cells(int rows, int columns) {
        this(rows, columns, false);
    }

    Cells(int rows, int columns, boolean inFlight) {
        this.inFlight = inFlight;
        Shapes.requireTile(rows, columns);
        layout = Form.ofTarget().layout(rows);
        this.rows = rows;
        this.columns = columns;
        height = layout.heldRows(rows);
        width = layout.heldColumns(columns);
        bits = new int[height * width];
    }

    /** Creates a tile of one value, to which products may be added. */
    public static Cells filled(int rows, int columns, int bits) {
        Form form = Form.ofTarget();
        return generate(rows, columns, (i, j) -> form.inOwnRegister(bits));
    }

    /** Creates a tile from a function of each row and column that the thread holds, numbered among those. */
    public static Cells generate(int rows, int columns, IntBinaryOperator held) {
        var cells = new Cells(rows, columns);
        for (int i = 0; i < cells.height; i++) {
            if (cells.layout.hasRow(i, rows)) {
                for (int j = 0; j < cells.width; j++) {
                    cells.bits[i * cells.width + j] = held.applyAsInt(i, j);
                }
            }
        }
        return cells;
    }

    /** Returns this, once its elements can be read. */
    public Cells settled() {
        if (!TileIntrinsics.isSurelyClear(inFlight)) {
            Form.ofTarget().awaitProducts(bits);
        }
        return this;
    }

    /** Takes any row of a tile that has only one, and likewise any column. */
    int at(int i, int j) {
        return bits[(rows == 1 ? 0 : i) * width + (columns == 1 ? 0 : j)];
    }

    public Cells map(IntUnaryOperator function) {
        return generate(rows, columns, (i, j) -> function.applyAsInt(at(i, j)));
    }

    public Cells mapIndexed(Indexed function) {
        return generate(
                rows, columns, (i, j) -> function.apply(layout.row(i, rows), layout.column(j, columns), at(i, j)));
    }

    public Cells combine(Cells other, IntBinaryOperator function) {
        Shapes.require(
                (rows == other.rows || rows == 1 || other.rows == 1)
                        && (columns == other.columns || columns == 1 || other.columns == 1),
                "a tile of %s by %s cannot be combined with one of %s by %s. Make each size the same in both, or 1 in one",
                rows,
                columns,
                other.rows,
                other.columns);
        return generate(
                Math.max(rows, other.rows),
                Math.max(columns, other.columns),
                (i, j) -> function.applyAsInt(at(i, j), other.at(i, j)));
    }
}
