package dev.kiln.tile;

import dev.kiln.gpu.Gpu;
import dev.kiln.tile.form.Cells;
import dev.kiln.tile.form.Products;
import dev.kiln.tile.form.Stores;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The kernel of {@link Matrices}.
 *
 * @param swapped null, unless this is the transpose of the product that was asked for
 */
record ProductKernel(Matrix a, Matrix b, Matrix c, @Nullable String swapped) {
    /** Returns the product of the transposes, whose result has adjacent columns where this one's has adjacent rows. */
    ProductKernel transposed() {
        return new ProductKernel(b.transposed(), a.transposed(), c.transposed(), "");
    }

    void run(Tiling tiling, Order order, Finish finish) {
        Order.Place place = order.placeOf(Gpu.blockIdX());
        if (!tiling.persistent()) {
            store(place, sum(tiling, walk(tiling, place).iterator()), finish);
            return;
        }
        // The loads of each tile start before the one before is stored, which hides their wait.
        var sums = new Cells(tiling.rows(), tiling.columns());
        for (int tile = Gpu.blockIdX(); ; tile += Gpu.gridDimX()) {
            boolean more = tile < order.tiles();
            Order.Place next = order.placeOf(more ? tile : 0);
            Iterator<Walk.Step> steps =
                    walk(tiling, next).steps(0, more ? Integer.MAX_VALUE : 0).iterator();
            if (tile != Gpu.blockIdX()) {
                store(place, sums, finish);
            }
            if (!more) {
                Gpu.barrier(); // Shows the compiler that the block leaves together.
                return;
            }
            sums = sum(tiling, steps).map(settled -> settled);
            place = next;
        }
    }

    private Walk walk(Tiling tiling, Order.Place place) {
        return Tiles.walk(
                        inPlane(a, place.plane()).rows(place.row() * tiling.rows(), tiling.rows()),
                        inPlane(b, place.plane()).columns(place.column() * tiling.columns(), tiling.columns()),
                        tiling.depth())
                .withStages(tiling.stages());
    }

    private static Matrix inPlane(Matrix matrix, int plane) {
        return new Matrix(matrix.region.inPlane(matrix.planes() == 1 ? 0 : plane), matrix.isTransposed());
    }

    private Cells sum(Tiling tiling, Iterator<Walk.Step> steps) {
        Cells sums = Cells.filled(tiling.rows(), tiling.columns(), 0);
        while (steps.hasNext()) {
            Walk.Step step = steps.next();
            sums = Products.add(
                    sums, hasFloatSums(), step.first().operand(), step.second().operand());
        }
        return sums.settled();
    }

    private boolean hasFloatSums() {
        return a.region.element().isFloat();
    }

    private void store(Order.Place place, Cells sums, Finish finish) {
        Cells.Indexed function = finish.onBits();
        boolean converts = !hasFloatSums() && c.region.element().isFloat();
        Stores.store(
                c.region.inPlane(place.plane()),
                place.row() * sums.rows,
                place.column() * sums.columns,
                converts ? new IntTile(sums).toFloats().cells() : sums,
                function == null || swapped == null ? function : (i, j, bits) -> function.apply(j, i, bits));
    }
}
