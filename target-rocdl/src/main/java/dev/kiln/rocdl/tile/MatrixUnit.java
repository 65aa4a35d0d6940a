package dev.kiln.rocdl.tile;

import dev.kiln.gpu.Gpu;
import dev.kiln.tile.form.Cells;
import dev.kiln.tile.form.Element;
import dev.kiln.tile.form.Layout;
import dev.kiln.tile.form.Packed;
import dev.kiln.tile.form.Region;
import dev.kiln.tile.form.Staged;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A form with a matrix instruction. That leaves a lane with part of a column, and the layout wants part of a row. So this works
 * out the transposed product: the right factor is the instruction's A, and the left its B.
 *
 * <p>A <i>fragment</i> is what a lane gives the instruction of one factor: some of the depth of line {@code lane % 16}. Which
 * part of the depth does not matter, so long as it is the same in both factors.
 */
abstract class MatrixUnit extends Waves {
    private static final int CHUNK_WORDS = Region.CHUNK / Integer.BYTES;

    /** The slices of depth beyond which a product stays a loop, unless it has to name the registers of a held factor. */
    private static final int MOST_UNROLLED = 4;

    MatrixUnit(int lanes) {
        super(lanes);
    }

    /** Returns whether the instruction is used for an element. */
    boolean multiplies(Element element) {
        return element != Element.F32;
    }

    abstract int fragmentWords(Element element);

    abstract void issue(Element element, int[] sums, int at, int stride, int[] a, int aIndex, int[] b, int bIndex);

    /** Returns how many lanes share out the depth of a line. */
    int depthLanes(Layout layout) {
        return layout.rowLanes();
    }

    /** Returns where the sum for a line of A ends up: the part of the row, times the run, plus the place in the run. */
    int destination(int line) {
        return line;
    }

    /** Returns the most adjacent lines of the right factor that a lane should load at once. */
    int mostLines(Element element) {
        return 4;
    }

    /** Copies the fragment of a held factor, which is a run of its columns. */
    void copyFragment(Packed held, int band, int depth, int[] to, int index) {
        int words = fragmentWords(held.element);
        Repeat.times(words, w -> to[index + w] = held.words[band * held.width + depth / SIDE * words + w]);
    }

    @Override
    protected boolean takesHeld(Element element) {
        return element.bytes() == 2 && multiplies(element);
    }

    @Override
    protected void multiply(Cells sums, @Nullable Packed held, @Nullable Staged left, Staged right) {
        Element element = right.element;
        if (!multiplies(element)) {
            super.multiply(sums, held, left, right);
            return;
        }
        Layout layout = sums.layout;
        int depthLanes = depthLanes(layout);
        int laneWords = right.depth() / element.perWord() / depthLanes;
        // A lane takes several fragments at once if that makes its loads whole chunks.
        boolean wide = held == null && laneWords % CHUNK_WORDS == 0;
        int words = Math.max(fragmentWords(element), wide ? CHUNK_WORDS : 1);
        int blocks = sums.columns / SIDE;
        int lines = right.transposed ? Math.min(blocks & -blocks, mostLines(element)) : 1;
        int[] lefts = new int[sums.height * words];
        int[] rights = new int[lines * words];
        // A held factor leaves too few registers to keep the addresses from one product to the next.
        int lane = (held == null ? Gpu.threadIdX() : Isa.pin(Gpu.threadIdX())) & layout.lanes() - 1;
        int line = lane & SIDE - 1;
        int k = (lane / SIDE & depthLanes - 1) * words * element.perWord();
        var ofRight = new Fragments(right, firstLine(destination(line), layout.run(), lines), k, lines, words);
        int slices = laneWords / words;
        for (int slice = 0; slice < slices; slice++) {
            if (slices <= MOST_UNROLLED) {
                Gpu.unroll();
            }
            int depth = slice * depthLanes * words * element.perWord();
            Repeat.times(sums.height, band -> {
                if (held != null) {
                    copyFragment(held, band, depth, lefts, band * words);
                } else {
                    new Fragments(Objects.requireNonNull(left), layout.bandStart(band, sums.rows) + line, k, 1, words)
                            .load(0, depth, lefts, band * words);
                }
            });
            for (int block = 0; block < blocks; block += lines) {
                Gpu.unroll();
                ofRight.load(block * SIDE, depth, rights, 0);
                // The next loads may overlap these products. Any more would not fit in the registers.
                Isa.keepOrder();
                accumulate(sums, block * layout.run(), element, lefts, rights, words);
            }
        }
    }

    /**
     * Returns the first of the adjacent lines that this lane gives to as many instructions, one to each. Their results then
     * interleave, to make up the columns that the layout gives each lane.
     */
    private static int firstLine(int destination, int run, int lines) {
        int held = destination % run * lines;
        return held / run * SIDE + destination / run * run + held % run;
    }

    /** Multiplies each band's fragments by each line's, into the held columns from one on. */
    private void accumulate(Cells sums, int first, Element element, int[] lefts, int[] rights, int words) {
        int lines = rights.length / words;
        int results = sums.height * lines;
        Repeat.times(words / fragmentWords(element) * results, i -> {
            int w = i / results * fragmentWords(element);
            int band = i % results / lines;
            int line = i % lines;
            int at = band * sums.width + first + line;
            issue(element, sums.bits, at, lines, rights, line * words + w, lefts, band * words + w);
        });
    }
}
