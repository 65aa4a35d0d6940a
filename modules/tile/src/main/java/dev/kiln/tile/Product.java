package dev.kiln.tile;

import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import dev.kiln.tile.form.Element;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One call of {@link Matrices}, which is also its kernel. At most one of the functions is there. */
record Product(Matrix a, Matrix b, Matrix c, Tile.@Nullable Indexed onFloats, IntTile.@Nullable Indexed onInts) {
    /** Blocks go down so many rows of tiles before they go across, so that those running at once share their factors. */
    private static final int ROWS_TOGETHER = 16;

    static void queue(
            Stream stream,
            Buffer a,
            Buffer b,
            Buffer c,
            Tile.@Nullable Indexed onFloats,
            IntTile.@Nullable Indexed onInts) {
        var product = new Product(Matrix.of(a), Matrix.of(b), Matrix.of(c), onFloats, onInts);
        product.checkShapes(a, b, c);
        product.checkTypes(a.type(), b.type(), c.type());
        requireApart(c, a, b);
        if (c.length() > 0) {
            (product.c.isTransposed() ? product.transposed() : product).launch(stream, a.type());
        }
    }

    private void checkShapes(Buffer left, Buffer right, Buffer result) {
        long[] x = left.shape();
        long[] y = right.shape();
        long[] z = result.shape();
        boolean fits = x[x.length - 1] == y[y.length - 2]
                && x[x.length - 2] == z[z.length - 2]
                && y[y.length - 1] == z[z.length - 1];
        if (!fits || (a.planes() != 1 && a.planes() != c.planes()) || (b.planes() != 1 && b.planes() != c.planes())) {
            throw new IllegalArgumentException("cannot multiply " + Arrays.toString(x) + " by " + Arrays.toString(y)
                    + " into " + Arrays.toString(z) + ". The shapes must be [m, k], [k, n] and [m, n]"
                    + (fits
                            ? ", and a factor's batch must be the result's, or 1"
                            : ": reshape one, or use transposed()"));
        }
    }

    private void checkTypes(ElementType left, ElementType right, ElementType result) {
        String problem = null;
        if (left != right || left == ElementType.I32) {
            problem = "The factors must be both f16, both bf16, both f32 or both i8";
        } else if (left.isFloat() && !result.isFloat()) {
            problem = "The result of floating-point factors must be f32, f16 or bf16";
        } else if (onFloats != null && !result.isFloat()) {
            problem = "For a result of integers, pass the function to multiplyInts";
        } else if (onInts != null && result.isFloat()) {
            problem = "For a floating-point result, pass the function to multiply";
        }
        if (problem != null) {
            throw new IllegalArgumentException(
                    "cannot multiply " + left + " by " + right + " into " + result + ". " + problem);
        }
    }

    private static void requireApart(Buffer result, Buffer... factors) {
        if (Overlaps.withItself(result)) {
            throw new IllegalArgumentException("the result " + result
                    + " has elements that share an address. Give it strides that keep them apart");
        }
        for (Buffer factor : factors) {
            if (Overlaps.between(result, factor)) {
                throw new IllegalArgumentException("the result " + result + " overlaps the factor " + factor
                        + ", which it would overwrite while that is read. Multiply into another buffer");
            }
        }
    }

    /** Returns the product of the transposes, whose result has adjacent columns where this one's has adjacent rows. */
    private Product transposed() {
        Tile.Indexed floats = onFloats;
        IntTile.Indexed ints = onInts;
        return new Product(
                b.transposed(),
                a.transposed(),
                c.transposed(),
                floats == null ? null : (row, column, value) -> floats.apply(column, row, value),
                ints == null ? null : (row, column, value) -> ints.apply(column, row, value));
    }

    private void launch(Stream stream, ElementType factors) {
        Tiling tiling = Tiling.of(stream.device().info(), factors, c);
        stream.device()
                .withConstant(1, tiling)
                .kernel(Product::run)
                .launch(stream, Grid.blocks(tiling.blocks(c)), this);
    }

    private void run(Tiling tiling) {
        int down = (c.rows() - 1) / tiling.rows() + 1;
        int across = (c.columns() - 1) / tiling.columns() + 1;
        int plane = Gpu.blockIdX() / (down * across);
        int block = Gpu.blockIdX() % (down * across);
        int together = Math.min(ROWS_TOGETHER, down);
        int top = block / (together * across) * together;
        int height = Math.min(together, down - top);
        int within = block - top * across;
        int row = (top + within % height) * tiling.rows();
        int column = within / height * tiling.columns();
        Walk walk = Tiles.walk(
                inPlane(a, plane).rows(row, tiling.rows()),
                inPlane(b, plane).columns(column, tiling.columns()),
                tiling.depth());
        if (a.region.element() == Element.I8) {
            IntTile sums = IntTile.zeros(tiling.rows(), tiling.columns());
            for (Walk.Step step : walk) {
                sums = sums.addProduct(step.first(), step.second());
            }
            if (c.region.element().isFloat()) {
                store(plane, row, column, sums.toFloats());
            } else {
                store(plane, row, column, sums);
            }
        } else {
            Tile sums = Tile.zeros(tiling.rows(), tiling.columns());
            for (Walk.Step step : walk) {
                sums = sums.addProduct(step.first(), step.second());
            }
            store(plane, row, column, sums);
        }
    }

    private static Matrix inPlane(Matrix matrix, int plane) {
        return matrix.plane(matrix.planes() == 1 ? 0 : plane);
    }

    private void store(int plane, int row, int column, Tile sums) {
        Tile.Indexed function = onFloats;
        Tile result = function == null
                ? sums
                : sums.mapIndexed((i, j, sum) ->
                        c.region.has(row + i, column + j) ? function.apply(row + i, column + j, sum) : sum);
        c.plane(plane).store(row, column, result);
    }

    private void store(int plane, int row, int column, IntTile sums) {
        IntTile.Indexed function = onInts;
        IntTile result = function == null
                ? sums
                : sums.mapIndexed((i, j, sum) ->
                        c.region.has(row + i, column + j) ? function.apply(row + i, column + j, sum) : sum);
        c.plane(plane).store(row, column, result);
    }
}
