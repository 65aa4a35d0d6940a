package dev.kiln.nvptx.tile;

import dev.kiln.gpu.View;
import dev.kiln.gpu.forms.Instruction;
import dev.kiln.tile.form.Element;

/** The instructions that {@code dev.kiln.nvptx.matrix} defines. An {@code int} address is in shared memory. */
final class Ptx {
    private Ptx() {}

    @Instruction(0)
    static native int sharedAddress(int[] words);

    @Instruction(0)
    static native long address(View view);

    @Instruction(1)
    static native int pack(Element element, int low, int high);

    @Instruction(0)
    static native float exp2(float x);

    @Instruction(0)
    static native float reciprocal(float x);

    /** Loads four matrices of 8 rows of 16 bytes. Each lane gives the address of one row. */
    @Instruction(1)
    static native void loadMatrices(boolean transposed, int[] fragment, int at, int address);

    /** Adds a product of 16 by 8 to two neighbours in each of two rows of sums. */
    @Instruction(1)
    static native void multiply(Element element, int[] sums, int at, int width, int[] a, int aAt, int b0, int b1);

    /** Starts to copy some bytes, and to fill the rest of 16 with zeros. */
    @Instruction(0)
    static native void copyAsync(int to, long from, int bytes);

    @Instruction(0)
    static native void commitCopies();

    /** Waits until at most so many groups of this thread's copies are unfinished. */
    @Instruction(1)
    static native void awaitCopies(int unfinished);

    /**
     * Starts to add a warpgroup's product to its bands of sums, and waits until so many products are unfinished.
     *
     * @param words for each slice and each band, the four words of a held left factor
     * @param left otherwise, that factor's descriptors
     */
    @Instruction(8)
    static native void multiplyInWarpgroup(
            Element element,
            int bands,
            int columns,
            int slices,
            boolean held,
            boolean leftTransposed,
            boolean rightTransposed,
            int unfinished,
            int[] sums,
            int[] words,
            long[] left,
            long[] right);

    /** Waits for all the warpgroup's products. No use of these sums can be moved before it. */
    @Instruction(1)
    static native void awaitProducts(int count, int[] sums);

    /** Likewise, where it matters only that they have read their factors. */
    @Instruction(0)
    static native void finishProducts();

    /** Returns a copy that the optimiser knows nothing of. */
    @Instruction(0)
    static native int copy(int value);

    /** Returns lane 0's value, which tells the assembler that the warp has only one. */
    @Instruction(0)
    static native int uniform(int value);

    /** Waits for the rest of the warpgroup, and returns false if any of it has left the kernel. */
    @Instruction(0)
    static native boolean gatherWarpgroup(int warpgroup, int lane);

    /** Orders this thread's accesses before those of TMA and the matrix unit, and returns how many threads met at a barrier. */
    @Instruction(0)
    static native int share();

    /** Returns whether the launch could make a map, and starts to fetch it. */
    @Instruction(0)
    static native boolean isDescribed(long tensorMap);

    /** A barrier that Kiln does not see, and so need not guard. */
    @Instruction(0)
    static native void meet();

    /** Returns 0, which no optimiser knows or works out once for a loop. */
    @Instruction(0)
    static native int unknownZero();

    /** Waits for an earlier walk's copy to a slot, and starts its rounds from 0. One thread calls it, between barriers. */
    @Instruction(0)
    static native void resetSlot(int slot);

    /** Says that a slot is about to get so many bytes. */
    @Instruction(0)
    static native void expect(int slot, int round, int bytes);

    @Instruction(0)
    static native void copyTensor(int to, long tensorMap, int column, int row, int plane, int slot);

    /** Waits for a slot's bytes, and returns false if they will never come, since a thread has left. */
    @Instruction(0)
    static native boolean awaitSlot(int slot, int round);

    /** Says that this warp is done with a slot, and returns true in one lane of the last warp to say so. */
    @Instruction(0)
    static native boolean releaseSlot(int slot, int warps, int lane);
}
