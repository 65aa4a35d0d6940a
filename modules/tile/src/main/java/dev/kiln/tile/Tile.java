package dev.kiln.tile;

import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;

import dev.kiln.parallel.function.FloatBinaryOperator;
import dev.kiln.parallel.function.FloatUnaryOperator;
import dev.kiln.tile.form.Cells;
import dev.kiln.tile.form.Element;
import dev.kiln.tile.form.Form;
import dev.kiln.tile.form.Operand;
import dev.kiln.tile.form.Products;
import dev.kiln.tile.form.Reductions;
import java.util.function.IntBinaryOperator;

/**
 * Rows and columns of {@code float}s that the threads of a block hold together. Each size is 1, or a multiple of 16 up to 256,
 * and there are at most 128 times 256 elements.
 *
 * <p>It exists only in a kernel, and never changes: each operation gives a new one. Every thread of the block must make each
 * call, with the same arguments.
 *
 * <p>A function may be called more than once for an element, and by any thread, so it should only compute its result.
 */
public final class Tile {
    private final Cells cells;

    /** A function of an element and its place. */
    @FunctionalInterface
    public interface Indexed {
        /** Returns the new element. */
        float apply(int row, int column, float value);
    }

    Tile(Cells cells) {
        this.cells = cells;
    }

    Cells cells() {
        return cells.settled();
    }

    /** Creates a tile of zeros. */
    public static Tile zeros(int rows, int columns) {
        return filled(rows, columns, 0);
    }

    /** Creates a tile of one value. */
    public static Tile filled(int rows, int columns, float value) {
        return new Tile(Cells.filled(rows, columns, floatToRawIntBits(value)));
    }

    /** Returns the number of rows. */
    public int rows() {
        return cells.rows;
    }

    /** Returns the number of columns. */
    public int columns() {
        return cells.columns;
    }

    /** Returns this tile plus the matrix product of two factors, which are both f16, both bf16 or both f32. */
    public Tile addProduct(Factor left, Factor right) {
        return new Tile(Products.add(cells, true, left.operand(), right.operand()));
    }

    /** Applies a function to each element. */
    public Tile map(FloatUnaryOperator function) {
        return new Tile(cells().map(bits -> floatToRawIntBits(function.applyAsFloat(intBitsToFloat(bits)))));
    }

    /** Applies a function to each element and its place in this tile, beyond a matrix's edge too. */
    public Tile mapIndexed(Indexed function) {
        return new Tile(cells().mapIndexed(
                        (row, column, bits) -> floatToRawIntBits(function.apply(row, column, intBitsToFloat(bits)))));
    }

    /** Applies a function to the elements at each place in two tiles. A size of 1 in either is repeated to fit the other. */
    public Tile combine(Tile other, FloatBinaryOperator function) {
        return new Tile(cells().combine(other.cells(), onBits(function)));
    }

    /** Folds each row to one element, in an order that the target chooses. The result has one column. */
    public Tile reduceRows(FloatBinaryOperator operator) {
        return new Tile(Reductions.ofRows(cells(), onBits(operator)));
    }

    /** Folds each column to one element, in an order that the target chooses. The result has one row. */
    public Tile reduceColumns(FloatBinaryOperator operator) {
        return new Tile(Reductions.ofColumns(cells(), onBits(operator)));
    }

    /**
     * Raises <i>e</i> to each element {@code x}, with the hardware's approximation where there is one. The relative error is at
     * most {@code (4 + 2|x|) * 2^-23}, and a result below {@link Float#MIN_NORMAL} may be 0.
     */
    public Tile exp() {
        return map(Form.ofTarget()::exp);
    }

    /** Converts each element as a cast does. */
    public IntTile toInts() {
        return new IntTile(cells().map(bits -> (int) intBitsToFloat(bits)));
    }

    /** Rounds each element to f16, for a product. */
    public Factor toF16() {
        return new Factor(Operand.of(cells(), Element.F16), null, 0);
    }

    /** Rounds each element to bf16, for a product. */
    public Factor toBf16() {
        return new Factor(Operand.of(cells(), Element.BF16), null, 0);
    }

    /** Returns the same elements, for a product. */
    public Factor toF32() {
        return new Factor(Operand.of(cells(), Element.F32), null, 0);
    }

    private static IntBinaryOperator onBits(FloatBinaryOperator function) {
        return (a, b) -> floatToRawIntBits(function.applyAsFloat(intBitsToFloat(a), intBitsToFloat(b)));
    }
}
