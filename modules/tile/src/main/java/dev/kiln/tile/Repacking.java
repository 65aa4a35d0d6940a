package dev.kiln.tile;

import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import dev.kiln.tile.form.Region;
import java.util.ArrayList;
import java.util.List;

/** Copies the factors of a large product that a GPU would load slowly. Closing it frees the copies, after the queued work. */
final class Repacking implements AutoCloseable {
    private static final int SIDE = 64;

    /** A copy pays if each of its elements is used this often, in a product of this many terms. */
    private static final int LEAST_USES = 128;

    private static final double LEAST_TERMS = 0x1p28;

    private final Stream stream;
    private final List<Buffer> copies = new ArrayList<>();

    Repacking(Stream stream) {
        this.stream = stream;
    }

    /** Returns whether a product is large enough to copy its slow factors. */
    static boolean pays(Buffer a, Buffer c) {
        Matrix result = Matrix.of(c);
        return c.device().info().isGpu()
                && Math.min(result.rows(), result.columns()) >= LEAST_USES
                && (double) c.length() * Matrix.of(a).columns() >= LEAST_TERMS;
    }

    static boolean areFast(Buffer a, Buffer b) {
        return isFast(a) && isFast(b.transposed());
    }

    /** Takes a factor whose rows run along the depth. Only bytes have to be adjacent that way, and not the other. */
    private static boolean isFast(Buffer factor) {
        Matrix matrix = Matrix.of(factor);
        Region region = matrix.region;
        long strides = (region.rowStride() | (region.planes() > 1 ? region.planeStride() : 0))
                * factor.type().size();
        return region.isDense()
                && ((factor.address() | strides) & (Region.CHUNK - 1)) == 0
                && !(factor.type() == ElementType.I8 && matrix.isTransposed());
    }

    Matrix left(Buffer factor) {
        return isFast(factor) ? Matrix.of(factor) : copy(factor);
    }

    Matrix right(Buffer factor) {
        return left(factor.transposed()).transposed();
    }

    private Matrix copy(Buffer factor) {
        Matrix from = Matrix.of(factor);
        long padded = Math.ceilDiv(from.columns(), Region.CHUNK) * (long) Region.CHUNK;
        copies.add(factor.device().allocate(factor.type(), from.planes(), from.rows(), padded));
        Matrix to = Matrix.of(copies.getLast()
                .strided(0, new long[] {from.planes(), from.rows(), from.columns()}, new long[] {
                    from.rows() * padded, padded, 1
                }));
        long tiles = (long) Math.ceilDiv(from.rows(), SIDE) * Math.ceilDiv(from.columns(), SIDE);
        factor.device().kernel(Repacking::copyTile).launch(stream, Grid.blocks(tiles * from.planes()), from, to);
        return to;
    }

    private static void copyTile(Matrix from, Matrix to) {
        int across = (from.columns() - 1) / SIDE + 1;
        int down = (from.rows() - 1) / SIDE + 1;
        int plane = Gpu.blockIdX() / (down * across);
        int row = Gpu.blockIdX() / across % down * SIDE;
        int column = Gpu.blockIdX() % across * SIDE;
        if (from.region.element().isFloat()) {
            to.plane(plane).store(row, column, from.plane(plane).load(row, column, SIDE, SIDE));
        } else {
            to.plane(plane).store(row, column, from.plane(plane).loadInts(row, column, SIDE, SIDE));
        }
    }

    @Override
    public void close() {
        copies.forEach(Buffer::close);
    }
}
