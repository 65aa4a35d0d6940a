package dev.kiln.tile.form;

import dev.kiln.gpu.forms.TileIntrinsics;

/** The rules on the shapes of tiles. Breaking one is a compile error at the user's line. */
public final class Shapes {
    /** Every size is a multiple of this, which is what each vendor's instructions take. */
    public static final int UNIT = 16;

    private static final int MAX_SIZE = 256;
    private static final int MAX_ELEMENTS = 128 * 256;

    private Shapes() {}

    public static void require(boolean holds, String problem) {
        TileIntrinsics.require(holds, problem, 0, 0, 0, 0);
    }

    public static void require(boolean holds, String problem, int first, int second) {
        TileIntrinsics.require(holds, problem, first, second, 0, 0);
    }

    public static void require(boolean holds, String problem, int first, int second, int third, int fourth) {
        TileIntrinsics.require(holds, problem, first, second, third, fourth);
    }

    private static boolean isSize(int size) {
        return size > 0 && size <= MAX_SIZE && size % UNIT == 0;
    }

    static void requireTile(int rows, int columns) {
        require(
                (rows == 1 || isSize(rows)) && (columns == 1 || isSize(columns)),
                "a tile cannot be %s by %s. Make each size 1, or a multiple of 16 up to 256. It may hang over a"
                        + " matrix's edge",
                rows,
                columns);
        require(
                rows * columns <= MAX_ELEMENTS,
                "a tile of %s by %s does not fit in a block's registers, which hold 128 by 256. Use smaller tiles",
                rows,
                columns);
    }

    public static void requireFactor(int rows, int columns) {
        require(
                isSize(rows) && isSize(columns),
                "a factor cannot be %s by %s. Make each size a multiple of 16 up to 256. It may hang over a"
                        + " matrix's edge",
                rows,
                columns);
    }

    static void requireProduct(Cells sums, boolean floats, Operand left, Operand right) {
        require(
                left.columns() == right.rows(),
                "a factor of %s by %s cannot multiply one of %s by %s. The first needs as many columns as the second has"
                        + " rows: change a size, or use transposed()",
                left.rows(),
                left.columns(),
                right.rows(),
                right.columns());
        require(
                left.rows() == sums.rows && right.columns() == sums.columns,
                "a product of %s by %s cannot be added to a tile of %s by %s. Give them the same sizes",
                left.rows(),
                right.columns(),
                sums.rows,
                sums.columns);
        require(
                left.element == right.element,
                "the factors of a product must have the same type of element. Convert one, as in"
                        + " factor.toFloats().toBf16()");
        require(left.element != Element.I32, "there is no product of i32 factors. Convert them to i8 or to floats");
        require(left.element.isFloat() || !floats, "the sums of i8 factors are ints. Add them to an IntTile");
        require(!left.element.isFloat() || floats, "the sums of floating-point factors are floats. Add them to a Tile");
        require(
                left.element != Element.I8 || left.columns() % (2 * UNIT) == 0,
                "a product of i8 factors cannot be %s deep. Make that a multiple of %s",
                left.columns(),
                2 * UNIT);
    }
}
