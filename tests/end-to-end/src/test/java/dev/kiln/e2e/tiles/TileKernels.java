package dev.kiln.e2e.tiles;

import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.IntView;
import dev.kiln.tile.Activations;
import dev.kiln.tile.Factor;
import dev.kiln.tile.IntTile;
import dev.kiln.tile.Matrix;
import dev.kiln.tile.Tile;
import dev.kiln.tile.Tiles;
import dev.kiln.tile.Walk;

/** The kernels of {@link KernelCases}. */
final class TileKernels {
    private TileKernels() {}

    /** A tile's sizes, which are fixed. */
    record Size(int rows, int columns, int depth) {}

    /** The tile starts above and to the left of the matrix. */
    static void elementwise(Size size, Matrix in, Matrix bias, Matrix out, Matrix rowTops, Matrix columnSums) {
        Tile tile = in.load(-1, -3, size.rows(), size.columns());
        Tile tops = tile.reduceRows(Math::max);
        Tile sums = tile.map(v -> v * v).reduceColumns(Float::sum);
        rowTops.store(-1, 0, tops);
        columnSums.store(0, -3, sums);
        Tile shifted = tile.combine(tops, (v, top) -> v - top).exp();
        Tile added = bias.load(0, -3, 1, size.columns()).combine(shifted, (b, v) -> v - b);
        out.store(-1, -3, added.mapIndexed((row, column, v) -> v + row - 2 * column));
    }

    /** Some of its subgroups have fewer bands than others, and its own threads read what a tile stored. */
    @BlockSize(128)
    static void besideThreads(Matrix in, Matrix out, int[] stored, int[] total) {
        IntTile tile = in.loadInts(0, 0, 80, 32);
        out.store(0, 0, tile.combine(IntTile.filled(80, 1, 3), (v, three) -> v * three));
        for (int i = Gpu.threadIdX(); i < stored.length; i += Gpu.blockDimX()) {
            Gpu.atomicAdd(total, 0, stored[i]);
        }
        Gpu.barrier();
        out.store(0, 0, tile.reduceColumns(Math::min).reduceRows(Integer::sum));
    }

    /** Multiplies held factors, each way round, and feeds that product into another. */
    static void held(Size size, Matrix a, Matrix b, Matrix first, Matrix second) {
        Factor left = a.load(0, 0, size.rows(), size.depth()).toF16();
        Factor right = b.load(0, 0, size.depth(), size.columns()).toF16();
        Tile product = Tile.zeros(size.rows(), size.columns()).addProduct(left, right);
        first.store(0, 0, product);
        Factor rounded = product.map(Math::signum).toF16();
        Tile back = Tile.filled(size.columns(), size.depth(), 1).addProduct(rounded.transposed(), left);
        second.store(0, 0, back.combine(right.transposed().toFloats(), Float::sum));
    }

    static void heldBytesAndFloats(Matrix a, Matrix b, Matrix ints, Matrix floats) {
        IntTile left = a.loadInts(0, 0, 64, 32);
        IntTile right = b.loadInts(0, 0, 48, 32);
        ints.store(
                0, 0, IntTile.zeros(64, 48).addProduct(left.toI8(), right.toI8().transposed()));
        Factor wide = right.toFloats().toF32().transposed();
        floats.store(0, 0, Tile.zeros(64, 48).addProduct(left.toFloats().toF32(), wide));
    }

    /** Each round leaves its walk early, with loads on their way. Then another walk, of other sizes, takes that memory. */
    static void walks(Size size, Matrix a, Matrix b, Matrix product, Matrix rowSums, int from, int to) {
        Tile sum = Tile.zeros(size.rows(), size.columns());
        for (int round = from; round < to; round += 2) {
            Walk walk = Tiles.walk(a.rows(0, size.rows()), b.columns(0, size.columns()), size.depth());
            for (var step : walk.steps(round, Integer.MAX_VALUE)) {
                if (step.start() >= Math.min(round + 2, to) * size.depth()) {
                    break;
                }
                sum = sum.addProduct(step.first(), step.second());
            }
        }
        product.store(0, 0, sum);
        Tile total = Tile.zeros(size.rows(), 1);
        for (var step : Tiles.walk(a.rows(-2, size.rows()), 16).withStages(2)) {
            total = total.combine(step.first().toFloats().reduceRows(Float::sum), Float::sum);
        }
        rowSums.store(-2, 0, total);
    }

    /** One element's index is out of bounds in one step, so one thread fails while the rest go on to a product. */
    static void failsInAWalk(Matrix a, Matrix b, Matrix c, int[] table, int badStep, int badRow) {
        Tile sum = Tile.zeros(128, 64);
        for (var step : Tiles.walk(a.rows(0, 128), b.columns(0, 64), 64)) {
            boolean bad = step.start() == 64 * badStep;
            sum = sum.mapIndexed((row, column, v) -> v + table[bad && (row == badRow || row / 16 == -badRow) ? 9 : 0]);
            sum = sum.addProduct(step.first(), step.second());
        }
        c.store(0, 0, sum.combine(sum.reduceRows(Math::max), Math::min));
    }

    /** Likewise, but nothing reads the sums meanwhile, and the check may fail after the last product too. */
    static void failsBesideAProduct(Matrix a, Matrix b, Matrix c, int[] table, int badStep, int badRow) {
        Tile sum = Tile.zeros(128, 64);
        boolean mine = badRow < 0 ? Gpu.threadIdX() / 32 == -badRow % 4 : Gpu.threadIdX() == badRow;
        int index = mine || Gpu.blockDimX() == 1 ? 9 : 0;
        for (var step : Tiles.walk(a.rows(0, 128), b.columns(0, 64), 64)) {
            sum = sum.addProduct(step.first(), step.second());
            table[step.start() == 64 * badStep ? index : 0] = 0;
        }
        c.store(0, 0, sum);
    }

    /** Two sums take turns, and the value of one from before its last product is kept. */
    static void keepsOlderSums(Matrix a, Matrix b, Matrix even, Matrix older) {
        Tile first = Tile.zeros(64, 32);
        Tile second = first;
        Tile before = first;
        for (var step : Tiles.walk(a.rows(0, 64), b.columns(0, 32), 32)) {
            if (step.start() % 96 == 0) {
                first = first.addProduct(step.first(), step.second());
            } else if (step.start() % 96 == 32) {
                before = second;
                second = second.addProduct(step.first(), step.second());
            }
        }
        even.store(0, 0, first.combine(second, Float::sum));
        older.store(0, 0, before);
    }

    /** The walk is there so that Hopper's form writes these operations out. */
    static void dividesAndTakesRoots(Matrix x, Matrix y, Matrix quotients, Matrix roots) {
        for (var step : Tiles.walk(x.rows(0, 64), y.rows(0, 64), 32)) {
            Tile left = step.first().toFloats();
            quotients.store(0, step.start(), left.combine(step.second().toFloats(), (a, b) -> a / b));
            roots.store(0, step.start(), left.map(a -> 1 / Gpu.sqrt(a)));
        }
    }

    static void approximates(Matrix x, Matrix powers, Matrix sigmoids, Matrix gelus) {
        Tile wide = x.load(0, 0, 64, 64).map(v -> v * v * v);
        powers.store(0, 0, wide.exp());
        sigmoids.store(0, 0, wide.map(Activations::sigmoid));
        gelus.store(0, 0, wide.map(Activations::gelu));
    }

    /** Each step makes a new left factor in the registers of the one before. */
    static void dequantises(Matrix a, Matrix b, Matrix c) {
        Tile sum = Tile.zeros(128, 128);
        for (var step : Tiles.walk(a.rows(0, 128), b.columns(0, 128), 32)) {
            sum = sum.addProduct(step.first().toFloats().map(v -> v * 0.25f).toBf16(), step.second());
        }
        c.store(0, 0, sum);
    }

    /** Its first factor lasts the whole walk, and the second product has one of the same size. */
    static void twoLayers(Matrix x, Matrix first, float[] bias, Matrix second, Matrix y) {
        Factor in = x.load(0, 0, 128, 64).toF16();
        Tile out = Tile.zeros(128, 64);
        for (var step : Tiles.walk(first.rows(0, 64), second.columns(0, 64), 64)) {
            int at = step.start();
            Tile hidden = Tile.zeros(128, 64)
                    .addProduct(in, step.first())
                    .mapIndexed((i, j, v) -> at + j < bias.length ? Activations.sigmoid(v + bias[at + j]) : 0);
            out = out.addProduct(hidden.toF16(), step.second());
        }
        y.store(0, 0, out);
    }

    static void looksUp(Matrix indices, IntView table) {
        indices.store(0, 0, indices.loadInts(0, 0, 16, 16).map(table::get));
    }

    /** Its threads overwrite a row that it has loaded, and most of them have no row of the tile that it folds. */
    @BlockSize(64)
    static void hasThreadsToSpare(Matrix row, int[] ofRow, Matrix out) {
        IntTile loaded = row.loadInts(0, 0, 1, 64);
        ofRow[Gpu.threadIdX()] = 0;
        IntTile sixes = IntTile.filled(16, 16, 6).map(v -> v);
        IntTile byRows = sixes.reduceRows((a, b) -> a * b / b).reduceColumns((a, b) -> a * b / b);
        out.store(0, 0, IntTile.zeros(64, 64).combine(loaded, Integer::sum).combine(byRows, Integer::sum));
    }

    /** Each walk wants more than half of a block's shared memory. */
    static void walksTwice(Matrix a, Matrix sums) {
        Tile total = Tile.zeros(128, 1);
        for (var step : Tiles.walk(a.rows(0, 128), 256)) {
            total = total.combine(step.first().toFloats().reduceRows(Float::sum), Float::sum);
        }
        for (var step : Tiles.walk(a.rows(0, 128), 240)) {
            total = total.combine(step.first().toFloats().reduceRows(Float::sum), Float::sum);
        }
        sums.store(0, 0, total);
    }

    static void keepsAFactor(Matrix a, Matrix c) {
        var steps = Tiles.walk(a.rows(0, 16), 16).iterator();
        Factor old = steps.next().first();
        steps.next();
        c.store(0, 0, old.toFloats());
    }
}
