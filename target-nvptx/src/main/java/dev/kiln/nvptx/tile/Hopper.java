package dev.kiln.nvptx.tile;

import dev.kiln.tile.form.Cells;
import dev.kiln.tile.form.Element;
import dev.kiln.tile.form.Layout;
import dev.kiln.tile.form.Loader;
import dev.kiln.tile.form.Packed;
import dev.kiln.tile.form.Ring;
import dev.kiln.tile.form.Staged;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The form for sm_90a: {@code wgmma} and TMA. Its sums lie as Ampere's do, so what it cannot multiply, that form does. */
final class Hopper extends Ampere {
    private static final int WARPS_IN_GROUP = 4;

    /** A swizzle repeats after so many bytes, and the hardware takes it from the address. */
    private static final int SWIZZLE_PERIOD = 1024;

    private Hopper() {
        super(192 << 10);
    }

    static Object create() {
        return new Hopper();
    }

    /** The hardware would wait for the others for ever. If one of them failed a check, that is the failure reported. */
    static void requireWholeBlock(boolean whole) {
        if (!whole) {
            throw new IllegalStateException(
                    "a thread has left the kernel before this tile operation. Let every thread of the block reach it");
        }
    }

    @Override
    protected int alignment() {
        return SWIZZLE_PERIOD;
    }

    @Override
    protected int alignedStart(int[] words) {
        return -Ptx.sharedAddress(words) & SWIZZLE_PERIOD - 1;
    }

    @Override
    protected Loader start(Ring ring) {
        return new TensorCopies(ring);
    }

    @Override
    protected void share() {
        Ptx.share();
    }

    @Override
    protected void multiply(Cells sums, @Nullable Packed held, @Nullable Staged left, Staged right) {
        Layout layout = sums.layout;
        Element element = right.element;
        boolean leftTransposed = left != null && left.transposed;
        if (element == Element.F32
                || layout.groups() % WARPS_IN_GROUP != 0
                || !layout.divides(sums.rows)
                || (element == Element.I8 && (leftTransposed || right.transposed))) {
            super.multiply(sums, held, left, right);
            return;
        }
        int slices = right.depth() * element.bytes() / SLICE;
        int warpgroup = Ptx.uniform(layout.group() / WARPS_IN_GROUP);
        int[] words = new int[4 * slices];
        long[] a = new long[slices];
        long[] b = new long[slices];
        for (int band = 0; band < layout.bands(sums.rows); band++) {
            int line = (band * layout.groups() + warpgroup * WARPS_IN_GROUP) * layout.bandRows();
            for (int slice = 0; slice < slices; slice++) {
                if (held != null) {
                    copyFragment(held, band, slice, words, 4 * slice);
                } else {
                    a[slice] = descriptor(Objects.requireNonNull(left), line, slice);
                }
                b[slice] = descriptor(right, 0, slice);
            }
            requireWholeBlock(band > 0 || Ptx.gatherWarpgroup());
            Ptx.multiplyInWarpgroup(
                    element,
                    sums.columns,
                    slices,
                    held != null,
                    leftTransposed,
                    right.transposed,
                    sums.bits,
                    2 * band * sums.width,
                    words,
                    a,
                    b);
        }
    }

    /** Describes a slice of a factor from one of its lines on: its address, the bytes between panels and between 8 rows. */
    private static long descriptor(Staged factor, int line, int slice) {
        int width = factor.width;
        int lines = factor.transposed ? 2 * line * factor.rows : line * width;
        int depth =
                factor.transposed ? 16 * slice * width : (slice * SLICE & -width) * factor.rows + slice * SLICE % width;
        int first = (Ptx.sharedAddress(factor.words) + factor.start + lines & 0x3ffff) >>> 4;
        int low = first + (depth >>> 4) + (factor.rows * width >>> 4 << 16);
        long swizzle = width == 128 ? 1 : width == 64 ? 2 : 3;
        return Integer.toUnsignedLong(low) | (long) (8 * width >>> 4) << 32 | swizzle << 62;
    }
}
