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
        super(226 << 10, 192 << 10);
    }

    static Object create() {
        return new Hopper();
    }

    /** A product in part of a warpgroup would lose the device. If one of them failed a check, that is the failure reported. */
    static void requireWholeBlock(boolean whole) {
        if (!whole) {
            // Left to add this wait itself, the assembler would add one after every instruction.
            Ptx.finishProducts();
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
        return -Ptx.sharedAddress(words) & (SWIZZLE_PERIOD - 1);
    }

    @Override
    protected Loader start(Ring ring) {
        return new TensorCopies(ring);
    }

    @Override
    protected void share() {
        requireWholeBlock(Ptx.share() == layout(1).threads());
    }

    @Override
    protected void multiply(Cells sums, @Nullable Packed held, @Nullable Staged left, Staged right) {
        if (suitsWarpgroups(sums, left, right)) {
            multiply(sums, held, left, right, 0);
        } else {
            super.multiply(sums, held, left, right);
        }
    }

    @Override
    protected boolean canLag(Cells sums, @Nullable Staged left, Staged right) {
        return suitsWarpgroups(sums, left, right);
    }

    @Override
    protected void startProduct(Cells sums, Staged left, Staged right) {
        multiply(sums, null, left, right, 1);
    }

    @Override
    protected void awaitProducts(int[] sums) {
        Ptx.awaitProducts(sums.length, sums);
    }

    /** LLVM would set a constant again on the way round an empty walk, which the assembler takes for a write in flight. */
    @Override
    protected int inOwnRegister(int bits) {
        return Ptx.copy(bits);
    }

    private static boolean suitsWarpgroups(Cells sums, @Nullable Staged left, Staged right) {
        boolean transposes = right.transposed || (left != null && left.transposed);
        return sums.layout.groups() % WARPS_IN_GROUP == 0
                && sums.layout.divides(sums.rows)
                && (right.element.bytes() == 2 || (right.element == Element.I8 && !transposes));
    }

    private static void multiply(
            Cells sums, @Nullable Packed held, @Nullable Staged left, Staged right, int unfinished) {
        Layout layout = sums.layout;
        Element element = right.element;
        int bands = layout.bands(sums.rows);
        int slices = right.depth() * element.bytes() / SLICE;
        int warpgroup = Ptx.uniform(layout.group() / WARPS_IN_GROUP);
        int[] words = new int[4 * bands * slices];
        long[] a = new long[bands * slices];
        long[] b = new long[slices];
        for (int slice = 0; slice < slices; slice++) {
            b[slice] = descriptor(right, 0, slice);
            for (int band = 0; band < bands; band++) {
                int line = (band * layout.groups() + warpgroup * WARPS_IN_GROUP) * layout.bandRows();
                if (held != null) {
                    copyFragment(held, band, slice, words, 4 * (slice * bands + band));
                } else {
                    a[slice * bands + band] = descriptor(Objects.requireNonNull(left), line, slice);
                }
            }
        }
        if (held != null) {
            // CUDA 13.0's assembler may overwrite a factor that a loop's next round reads, so it gets copies.
            int zero = Ptx.unknownZero();
            for (int i = 0; i < words.length; i++) {
                words[i] ^= zero;
            }
        }
        requireWholeBlock(Ptx.gatherWarpgroup(layout.group() / WARPS_IN_GROUP, layout.lane()));
        Ptx.multiplyInWarpgroup(
                element,
                bands,
                sums.columns,
                slices,
                held != null,
                left != null && left.transposed,
                right.transposed,
                unfinished,
                sums.bits,
                words,
                a,
                b);
    }

    /** Describes a slice of a factor from one of its lines on: its address, the bytes between panels and between 8 rows. */
    private static long descriptor(Staged factor, int line, int slice) {
        int width = factor.width;
        int lines = factor.transposed ? 2 * line * factor.rows : line * width;
        int depth =
                factor.transposed ? 16 * slice * width : (slice * SLICE & -width) * factor.rows + slice * SLICE % width;
        int first = ((Ptx.sharedAddress(factor.words) + factor.start + lines) & 0x3ffff) >>> 4;
        int low = first + (depth >>> 4) + ((factor.rows * width / 16) << 16);
        long swizzle = width == 128 ? 1 : width == 64 ? 2 : 3;
        return Integer.toUnsignedLong(low) | ((8L * width / 16) << 32) | (swizzle << 62);
    }
}
