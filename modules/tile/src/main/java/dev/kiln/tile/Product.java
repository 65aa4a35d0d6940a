package dev.kiln.tile;

import dev.kiln.tile.form.Products;
import java.util.Iterator;
import dev.kiln.gpu.internal.TileIntrinsics;
import dev.kiln.tile.form.Stores;
import dev.kiln.tile.form.Cells;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Launch;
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
    static void queue(
            Stream stream,
            Buffer a,
            Buffer b,
            Buffer c,
            Tile.@Nullable Indexed onFloats,
            IntTile.@Nullable Indexed onInts) {
        boolean plain = onFloats == null && onInts == null;
        Launch launch = plain ? RecentLaunches.find(a, b, c) : null;
        if (launch != null) {
            launch.launch(stream);
            return;
        }
        var product = new Product(Matrix.of(a), Matrix.of(b), Matrix.of(c), onFloats, onInts);
        product.checkShapes(a, b, c);
        product.checkTypes(a.type(), b.type(), c.type());
        requireApart(c, a, b);
        if (c.length() > 0) {
            launch = (product.c.isTransposed() ? product.transposed() : product).prepare(c.device(), a.type());
            launch.launch(stream);
            if (plain) {
                RecentLaunches.keep(a, b, c, launch);
            }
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

    private Launch prepare(Device device, ElementType factors) {
        Tiling tiling = Tiling.of(device.info(), factors, c, onFloats != null || onInts != null);
        long tiles = tiling.tilesIn(c);
        if (tiles >= Order.MAX_TILES) {
            throw new IllegalArgumentException("the batch has " + tiles + " tiles, which is too many. Multiply it in parts");
        }
        var order = Order.of(c.planes(), Math.ceilDiv(c.rows(), tiling.rows()), Math.ceilDiv(c.columns(), tiling.columns()));
        long blocks = tiling.fillsMultiprocessor() ? Math.min(tiles, device.info().multiprocessors()) : tiles;
        return device.withConstant(1, tiling).kernel(Product::run).prepare(Grid.blocks(blocks), this, order);
    }

    /** A block may take several tiles. It starts the loads of each before it stores the one before, which hides their wait. */
    void run(Tiling tiling, Order order) {
        if (tiling.threads() > 0) {
            TileIntrinsics.blockThreads(tiling.threads());
        }
        Cells sums = new Cells(tiling.rows(), tiling.columns());
        Order.Place done = new Order.Place(-1, 0, 0);
        for (int tile = Gpu.blockIdX(); ; tile += Gpu.gridDimX()) {
            Order.Place place = order.placeOf(tile);
            Iterator<Walk.Step> steps = tile < order.tiles() ? walk(tiling, place).iterator() : null;
            if (done.plane() >= 0) {
                store(done, sums);
            }
            if (steps == null) {
                return;
            }
            sums = new Cells(tiling.rows(), tiling.columns());
            while (steps.hasNext()) {
                Walk.Step step = steps.next();
                sums = Products.add(sums, hasFloatSums(), step.first().operand(), step.second().operand());
            }
            sums = sums.settled().map(sum -> sum);
            done = place;
        }
    }

    private Walk walk(Tiling tiling, Order.Place place) {
        return Tiles.walk(
                inPlane(a, place.plane()).rows(place.row() * tiling.rows(), tiling.rows()),
                inPlane(b, place.plane()).columns(place.column() * tiling.columns(), tiling.columns()),
                tiling.depth()).withStages(tiling.stages());
    }

    private boolean hasFloatSums() {
        return a.region.element().isFloat();
    }

    private static Matrix inPlane(Matrix matrix, int plane) {
        return new Matrix(matrix.region.inPlane(matrix.planes() == 1 ? 0 : plane), matrix.isTransposed());
    }

    private void store(Order.Place place, Cells sums) {
        Tile.Indexed floats = onFloats;
        IntTile.Indexed ints = onInts;
        Cells.Indexed function = null;
        if (floats != null) {
            function = (i, j, bits) -> Float.floatToRawIntBits(floats.apply(i, j, Float.intBitsToFloat(bits)));
        } else if (ints != null) {
            function = ints::apply;
        }
        boolean converts = !hasFloatSums() && c.region.element().isFloat();
        Cells result = converts ? new IntTile(sums).toFloats().cells() : sums;
        Stores.store(c.region.inPlane(place.plane()), place.row() * sums.rows, place.column() * sums.columns, result, function);
    }
}
