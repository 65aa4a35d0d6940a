package dev.kiln.tile.form;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.forms.TileIntrinsics;
import org.jspecify.annotations.Nullable;

/**
 * The way that one kind of chip holds, loads and multiplies tiles. This class is the portable way: a thread holds whole rows,
 * and it needs only barriers and shared memory. A form has no fields that change, and its sizes are constants.
 */
public class Form {
    private static final int MOST_GROUPS = 12;
    private static final int USUAL_ROWS = 128;

    protected Form() {}

    public static Form ofTarget() {
        Object own = TileIntrinsics.formOfTarget();
        return own == null ? new Form() : (Form) own;
    }

    /** Returns the layout for a block. The kernel's first tile, which has these rows, chooses the block's size. */
    public Layout layout(int rows) {
        return new Layout(TileIntrinsics.blockThreads(rows == 1 ? USUAL_ROWS : rows), 1, 1, 1, 1, 4);
    }

    /** Returns the threads of a block in which each subgroup holds bands of 16 rows. */
    protected static int threadsInBands(int rows, int lanes) {
        int bands = (rows == 1 ? USUAL_ROWS : rows) / Shapes.UNIT;
        int threads = TileIntrinsics.blockThreads(lanes * (bands <= MOST_GROUPS ? bands : bands / 2));
        Shapes.require(
                threads % lanes == 0,
                "a kernel with tiles cannot have blocks of %s threads. Make @BlockSize a multiple of %s, or remove it",
                threads,
                64);
        return threads;
    }

    /** Returns whether tiles in shared memory are swizzled. */
    protected boolean swizzles() {
        return false;
    }

    /** Returns the bytes to whose multiples a factor in shared memory is aligned. */
    protected int alignment() {
        return Region.CHUNK;
    }

    /** Returns the first such byte of a shared array. */
    protected int alignedStart(int[] words) {
        return 0;
    }

    final int alignmentSlack() {
        return alignment() - Region.CHUNK;
    }

    final int aligned(int bytes) {
        return (bytes + alignment() - 1) & -alignment();
    }

    /** Returns the most shared memory that a load or a store should take. */
    protected int scratchBytes() {
        return 8 << 10;
    }

    /** Returns the most shared memory that a block can have. */
    protected int sharedBytes() {
        return 227 << 10;
    }

    /** Returns the most shared memory that a walk should take for all its steps in flight. */
    protected int ringBytes() {
        return 0;
    }

    /** Starts the loads of a walk. Threads may still be reading the ring's memory, for an earlier one. */
    protected Loader start(Ring ring) {
        return step -> {
            Gpu.barrier();
            ring.fill(step, 0);
            share();
            return 0;
        };
    }

    /** Waits for the block, and shows the matrix unit what its threads have written to shared memory. */
    protected void share() {
        Gpu.barrier();
    }

    /** Returns whether the left factor of a product may stay with the threads that hold it. */
    protected boolean takesHeld(Element element) {
        return true;
    }

    /**
     * Adds a product to some sums. The left factor is either held or staged.
     *
     * @param right the transpose of the right factor, so that in both a line runs along the depth
     */
    protected void multiply(Cells sums, @Nullable Packed held, @Nullable Staged left, Staged right) {
        Products.plain(sums, held, left, right);
    }

    /** Returns whether {@link #startProduct} takes these. */
    protected boolean canLag(Cells sums, @Nullable Staged left, Staged right) {
        return false;
    }

    /** Is like {@link #multiply}, but waits only for the products before this one. */
    protected void startProduct(Cells sums, Staged left, Staged right) {
        multiply(sums, null, left, right);
    }

    /** Waits for every product, one of which is adding to these sums. */
    protected void awaitProducts(int[] sums) {}

    /** Returns a value with which a sum starts. */
    protected int inOwnRegister(int bits) {
        return bits;
    }

    /** Returns a word of two 16-bit elements, given the bits of two {@code float}s. */
    protected int pack(Element element, int low, int high) {
        return element.narrow(low) | element.narrow(high) << 16;
    }

    /** May be as rough as {@code Tile.exp} allows. */
    public float exp(float x) {
        return Gpu.exp(x);
    }

    /** May be off by an ulp, and may flush subnormals. */
    public float reciprocal(float x) {
        return 1 / x;
    }
}
