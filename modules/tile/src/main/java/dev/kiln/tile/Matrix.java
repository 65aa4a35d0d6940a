package dev.kiln.tile;

import dev.kiln.gpu.View;
import dev.kiln.gpu.View2D;
import dev.kiln.gpu.View3D;
import dev.kiln.gpu.forms.TileIntrinsics;
import dev.kiln.runtime.Buffer;
import dev.kiln.tile.form.Loads;
import dev.kiln.tile.form.Region;
import dev.kiln.tile.form.Shapes;
import dev.kiln.tile.form.Stores;
import org.jspecify.annotations.Nullable;

/**
 * Rows and columns of f32, f16, bf16, i32 or i8 in device memory, from which a kernel loads tiles and to which it stores them.
 * A tile may hang over any edge: what lies beyond is loaded as zeros, and is not stored.
 *
 * <p>A kernel makes one of a view, or takes one that the host made. It owns no memory, so its buffer must be open
 * for each launch. Immutable, and any thread may use it. Each of its sizes is below 2^31.
 */
public final class Matrix {
    final Region region;

    /** Null unless this is the region's transpose. As a flag it would be an argument of the kernel, and no constant. */
    private final @Nullable String transposed;

    Matrix(Region region, boolean transposed) {
        this.region = region;
        this.transposed = transposed ? "" : null;
    }

    /** Returns a flat view as one row. */
    public static Matrix of(View view) {
        return dense(view, 1, 1, view.length(), 0, view.length());
    }

    /** Returns a view's rows and columns. */
    public static Matrix of(View2D<?> view) {
        return dense(TileIntrinsics.flat(view), 1, view.rows(), view.columns(), 0, TileIntrinsics.stride(view, 0));
    }

    /** Returns the first plane of a view. {@link #plane} gives the others. */
    public static Matrix of(View3D<?> view) {
        return dense(
                TileIntrinsics.flat(view),
                view.planes(),
                view.planes() == 0 ? 0 : view.rows(),
                view.columns(),
                TileIntrinsics.stride(view, 0),
                TileIntrinsics.stride(view, 1));
    }

    /**
     * On the host, returns a buffer of two dimensions, or the first plane of one of three, with any strides. It is fast if the
     * rows or the columns are adjacent, and no stride is negative.
     *
     * @throws IllegalArgumentException if it has other dimensions or elements
     */
    public static Matrix of(Buffer buffer) {
        return Buffers.matrix(buffer);
    }

    private static Matrix dense(View flat, long planes, long rows, long columns, long planeStride, long rowStride) {
        if ((planes | rows | columns) > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("each size of a matrix must be below 2^31. Use a view of a part");
        }
        var region = new Region(flat, 0, (int) planes, (int) rows, (int) columns, planeStride, rowStride, null, 0);
        return new Matrix(region, false);
    }

    /** Returns the number of rows. */
    public int rows() {
        return isTransposed() ? region.columns() : region.rows();
    }

    /** Returns the number of columns. */
    public int columns() {
        return isTransposed() ? region.rows() : region.columns();
    }

    /** Returns the number of planes in the view or the buffer that it is of: 1 if that has fewer than three dimensions. */
    public int planes() {
        return region.planes();
    }

    /**
     * Returns one of those planes.
     *
     * @throws IndexOutOfBoundsException if there is no such plane
     */
    public Matrix plane(int index) {
        if (index < 0 || index >= region.planes()) {
            throw new IndexOutOfBoundsException("the matrix has no such plane. Launch no more blocks than planes");
        }
        return new Matrix(region.inPlane(index), isTransposed());
    }

    /** Swaps the rows and the columns, and moves nothing. */
    public Matrix transposed() {
        return new Matrix(region, !isTransposed());
    }

    /** Returns some rows, for a walk. Their number is a constant multiple of 16, up to 256. */
    public Strip rows(int first, int count) {
        return new Strip(this, true, first, count);
    }

    /** Returns some columns, for a walk. Their number is a constant multiple of 16, up to 256. */
    public Strip columns(int first, int count) {
        return new Strip(this, false, first, count);
    }

    /** Loads the tile whose first element is at a row and a column. */
    public Tile load(int row, int column, int rows, int columns) {
        return region.element().isFloat()
                ? new Tile(Loads.load(region, isTransposed(), row, column, rows, columns))
                : loadInts(row, column, rows, columns).toFloats();
    }

    /** Likewise loads a tile of an i32 or i8 matrix. */
    public IntTile loadInts(int row, int column, int rows, int columns) {
        Shapes.require(!region.element().isFloat(), "this matrix holds no integers. Use load(...).toInts()");
        return new IntTile(Loads.load(region, isTransposed(), row, column, rows, columns));
    }

    /** Stores a tile to a floating-point matrix, rounding to the nearest even. All the block's threads then see it. */
    public void store(int row, int column, Tile tile) {
        Shapes.require(region.element().isFloat(), "this matrix holds integers. Store tile.toInts()");
        Stores.store(isTransposed() ? region.swapped() : region, row, column, tile.cells(), null);
    }

    /** Likewise stores a tile to an i32 matrix, or the low byte of each element to an i8 one. */
    public void store(int row, int column, IntTile tile) {
        Shapes.require(!region.element().isFloat(), "this matrix holds no integers. Store tile.toFloats()");
        Stores.store(isTransposed() ? region.swapped() : region, row, column, tile.cells(), null);
    }

    boolean isTransposed() {
        return transposed != null;
    }
}
