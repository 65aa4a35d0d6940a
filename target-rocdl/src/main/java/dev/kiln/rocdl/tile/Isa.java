package dev.kiln.rocdl.tile;

import dev.kiln.gpu.View;
import dev.kiln.gpu.forms.Instruction;
import dev.kiln.tile.form.Element;

/**
 * The instructions that {@code TileForms} links. No access is checked. An offset counts bytes, and an index counts the words of
 * a local array. A product adds {@code a} times {@code b} to 16 by 16 sums, of which a lane has some that are a stride apart.
 */
final class Isa {
    private Isa() {}

    @Instruction(0)
    static native float exp2(float x);

    @Instruction(0)
    static native int packBf16(float low, float high);

    /** Returns its argument. What is worked out from that stays in its loop, and takes no registers for the rest of it. */
    @Instruction(0)
    static native int pin(int value);

    /** Keeps the scheduler from moving any instruction across this place. */
    @Instruction(0)
    static native void keepOrder();

    /** Loads 16 bytes, which need not be aligned. */
    @Instruction(0)
    static native void loadGlobal(View view, long offset, int[] to, int index);

    /** Loads 1, 2, 4, 8 or 16 bytes, aligned to their size. Fewer than a word get zeros above them. */
    @Instruction(1)
    static native void loadShared(int bytes, int[] shared, int offset, int[] to, int index);

    /** Packs a word with the element at one place in each of some rows, which have two words each. */
    @Instruction(1)
    static native void gather(int elementBytes, int[] rows, int place, int[] to, int index);

    /** Stores 16 aligned bytes. */
    @Instruction(0)
    static native void storeShared(int[] shared, int offset, int[] from, int index);

    /** Takes the words that a lane has of each factor, which tell the chips' instructions apart. */
    @Instruction(2)
    static native void mfma(
            Element element, int words, int[] sums, int at, int stride, int[] a, int aIndex, int[] b, int bIndex);

    @Instruction(2)
    static native void wmma(
            Element element, int words, int[] sums, int at, int stride, int[] a, int aIndex, int[] b, int bIndex);
}
