package dev.kiln.nvptx.tile;

import dev.kiln.gpu.Gpu;
import dev.kiln.tile.form.Cells;
import dev.kiln.tile.form.Element;
import dev.kiln.tile.form.Form;
import dev.kiln.tile.form.Layout;
import dev.kiln.tile.form.Loader;
import dev.kiln.tile.form.Packed;
import dev.kiln.tile.form.Ring;
import dev.kiln.tile.form.Staged;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The form from sm_80 on: {@code mma.sync} and {@code cp.async}. */
class Ampere extends Form {
    static final int WARP = 32;

    /** The bytes of depth that one instruction takes. */
    static final int SLICE = 32;

    private static final float LOG2_E = 1.442695f;

    private final int sharedBytes;
    private final int ringBytes;

    Ampere(int sharedBytes, int ringBytes) {
        this.sharedBytes = sharedBytes;
        this.ringBytes = ringBytes;
    }

    static Object large() {
        return new Ampere(163 << 10, 144 << 10);
    }

    static Object small() {
        return new Ampere(99 << 10, 80 << 10);
    }

    @Override
    public Layout layout(int rows) {
        return new Layout(threadsInBands(rows, WARP), WARP, 16, 4, 1, 2);
    }

    @Override
    protected boolean swizzles() {
        return true;
    }

    /** Gives each thread four chunks at a time, if there is room beside a full ring. */
    @Override
    protected int scratchBytes() {
        return Math.max(8 << 10, Math.min(64 * layout(1).threads(), ringBytes / 6));
    }

    @Override
    protected int sharedBytes() {
        return sharedBytes;
    }

    @Override
    protected int ringBytes() {
        return ringBytes;
    }

    @Override
    protected Loader start(Ring ring) {
        // A walk that was left early may have copies on their way.
        Ptx.awaitCopies(0);
        return ring.slots > 1 && AsyncCopies.suit(ring) ? new AsyncCopies(ring) : super.start(ring);
    }

    @Override
    protected boolean takesHeld(Element element) {
        return element.bytes() == 2;
    }

    @Override
    protected int pack(Element element, int low, int high) {
        return Ptx.pack(element, low, high);
    }

    @Override
    public float exp(float x) {
        return Ptx.exp2(x * LOG2_E);
    }

    @Override
    public float reciprocal(float x) {
        return Ptx.reciprocal(x);
    }

    @Override
    protected void multiply(Cells sums, @Nullable Packed held, @Nullable Staged left, Staged right) {
        if (right.element == Element.F32) {
            super.multiply(sums, held, left, right);
            return;
        }
        Layout layout = sums.layout;
        int bands = layout.bands(sums.rows);
        boolean gathersBytes = right.element == Element.I8 && (right.transposed || (left != null && left.transposed));
        int[] a = new int[4 * bands];
        int[] b = new int[4];
        for (int slice = 0; slice < right.depth() * right.element.bytes() / SLICE; slice++) {
            if (gathersBytes) {
                Gpu.unroll(1);
            } else {
                Gpu.unroll();
            }
            for (int band = 0; band < bands; band++) {
                if (held != null) {
                    copyFragment(held, band, slice, a, 4 * band);
                } else {
                    loadFragment(
                            layout,
                            Objects.requireNonNull(left),
                            layout.bandStart(band, sums.rows),
                            slice,
                            a,
                            4 * band);
                }
            }
            for (int n = 0; n < sums.columns / 16; n++) {
                loadFragment(layout, right, 16 * n, slice, b, 0);
                for (int band = 0; band < bands; band++) {
                    int at = 2 * band * sums.width + 4 * n;
                    Ptx.multiply(right.element, sums.bits, at, sums.width, a, 4 * band, b[0], b[2]);
                    Ptx.multiply(right.element, sums.bits, at + 2, sums.width, a, 4 * band, b[1], b[3]);
                }
            }
        }
    }

    /** A fragment is 16 lines by a slice, in four words: the lines' first half and then their second, twice. */
    static void copyFragment(Packed held, int band, int slice, int[] to, int at) {
        for (int quarter = 0; quarter < 4; quarter++) {
            to[at + quarter] = held.words[(2 * band + quarter % 2) * held.width + 2 * slice + quarter / 2];
        }
    }

    private static void loadFragment(Layout layout, Staged from, int line, int slice, int[] to, int at) {
        int lane = layout.lane();
        int base = Ptx.sharedAddress(from.words);
        if (!from.transposed) {
            Ptx.loadMatrices(false, to, at, base + from.offset(line + lane % 16, slice * SLICE + lane / 16 * 16));
        } else if (from.element.bytes() == 2) {
            int k = slice * 16 + lane / 16 * 8 + lane % 8;
            Ptx.loadMatrices(true, to, at, base + from.offset(k, 2 * (line + (lane & 8))));
        } else {
            // No instruction transposes bytes.
            for (int quarter = 0; quarter < 4; quarter++) {
                int k = slice * SLICE + quarter / 2 * 16 + lane % 4 * 4;
                to[at + quarter] = from.word(line + quarter % 2 * 8 + lane / 4, k);
            }
        }
    }
}
