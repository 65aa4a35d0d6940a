package dev.kiln.tile;

import dev.kiln.tile.form.Cells;
import dev.kiln.tile.form.Element;
import dev.kiln.tile.form.Operand;
import dev.kiln.tile.form.Products;
import dev.kiln.tile.form.Reductions;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** Like a {@link Tile}, but of {@code int}s, and under the same rules. */
public final class IntTile {
    private final Cells cells;

    /** A function of an element and its place. */
    @FunctionalInterface
    public interface Indexed {
        /** Returns the new element. */
        int apply(int row, int column, int value);
    }

    IntTile(Cells cells) {
        this.cells = cells;
    }

    Cells cells() {
        return cells.settled();
    }

    /** Creates a tile of zeros. */
    public static IntTile zeros(int rows, int columns) {
        return filled(rows, columns, 0);
    }

    /** Creates a tile of one value. */
    public static IntTile filled(int rows, int columns, int value) {
        return new IntTile(Cells.filled(rows, columns, value));
    }

    /** Returns the number of rows. */
    public int rows() {
        return cells.rows;
    }

    /** Returns the number of columns. */
    public int columns() {
        return cells.columns;
    }

    /** Returns this tile plus the matrix product of two i8 factors, whose depth is a multiple of 32. Sums wrap as Java's do. */
    public IntTile addProduct(Factor left, Factor right) {
        return new IntTile(Products.add(cells, false, left.operand(), right.operand()));
    }

    /** Applies a function to each element. */
    public IntTile map(IntUnaryOperator function) {
        return new IntTile(cells().map(function));
    }

    /** Applies a function to each element and its place in this tile, beyond a matrix's edge too. */
    public IntTile mapIndexed(Indexed function) {
        return new IntTile(cells().mapIndexed(function::apply));
    }

    /** Applies a function to the elements at each place in two tiles. A size of 1 in either is repeated to fit the other. */
    public IntTile combine(IntTile other, IntBinaryOperator function) {
        return new IntTile(cells().combine(other.cells(), function));
    }

    /** Folds each row to one element, in an order that the target chooses. The result has one column. */
    public IntTile reduceRows(IntBinaryOperator operator) {
        return new IntTile(Reductions.ofRows(cells(), operator));
    }

    /** Folds each column to one element, in an order that the target chooses. The result has one row. */
    public IntTile reduceColumns(IntBinaryOperator operator) {
        return new IntTile(Reductions.ofColumns(cells(), operator));
    }

    /** Converts each element as a cast does. */
    public Tile toFloats() {
        return new Tile(cells().map(value -> Float.floatToRawIntBits((float) value)));
    }

    /** Keeps the low byte of each element, as a cast does, for a product. */
    public Factor toI8() {
        return new Factor(Operand.of(cells(), Element.I8), null, 0);
    }
}
