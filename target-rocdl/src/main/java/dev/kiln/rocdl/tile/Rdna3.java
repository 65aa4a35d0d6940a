package dev.kiln.rocdl.tile;

import dev.kiln.gpu.Gpu;
import dev.kiln.tile.form.Element;
import dev.kiln.tile.form.Layout;
import dev.kiln.tile.form.Packed;

/** The form for gfx11. Its WMMA wants all 16 of the depth in both halves of the wave, and deals the sums out to them in turn. */
final class Rdna3 extends MatrixUnit {
    private Rdna3() {
        super(32);
    }

    static Object create() {
        return new Rdna3();
    }

    @Override
    int fragmentWords(Element element) {
        return SIDE / element.perWord();
    }

    @Override
    void issue(Element element, int[] sums, int at, int stride, int[] a, int aIndex, int[] b, int bIndex) {
        Isa.wmma(element, fragmentWords(element), sums, at, stride, a, aIndex, b, bIndex);
    }

    @Override
    int depthLanes(Layout layout) {
        return 1;
    }

    @Override
    int destination(int line) {
        return line % 2 * (SIDE / 2) + line / 2;
    }

    /** A fragment takes so many registers that a load is only one word. */
    @Override
    int mostLines(Element element) {
        return element.perWord();
    }

    /** The pin keeps the exchange in the walk's loop, or the factor would take twice the registers. */
    @Override
    void copyFragment(Packed held, int band, int depth, int[] to, int index) {
        int half = fragmentWords(held.element) / 2;
        boolean low = held.layout.part() == 0;
        Repeat.times(half, w -> {
            int own = Isa.pin(held.words[band * held.width + depth / SIDE * half + w]);
            int other = Gpu.shuffleXor(own, SIDE);
            to[index + w] = low ? own : other;
            to[index + half + w] = low ? other : own;
        });
    }
}
