package dev.kiln.rocdl.tile;

import dev.kiln.tile.form.Element;

/** The form for gfx12: WMMA, in waves of 32. */
class Rdna4 extends MatrixUnit {
    Rdna4() {
        super(32);
    }

    static Object create() {
        return new Rdna4();
    }

    @Override
    int fragmentWords(Element element) {
        return 8 / element.perWord();
    }

    @Override
    void issue(Element element, int[] sums, int at, int stride, int[] a, int aIndex, int[] b, int bIndex) {
        Isa.wmma(element, fragmentWords(element), sums, at, stride, a, aIndex, b, bIndex);
    }
}
