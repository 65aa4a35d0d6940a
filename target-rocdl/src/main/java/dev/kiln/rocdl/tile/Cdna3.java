package dev.kiln.rocdl.tile;

import dev.kiln.tile.form.Element;

/** The form for gfx942 and its kin: MFMA. */
class Cdna3 extends MatrixUnit {
    Cdna3() {
        super(64);
    }

    static Object create() {
        return new Cdna3();
    }

    @Override
    int fragmentWords(Element element) {
        return 2;
    }

    @Override
    void issue(Element element, int[] sums, int at, int stride, int[] a, int aIndex, int[] b, int bIndex) {
        Isa.mfma(element, fragmentWords(element), sums, at, stride, a, aIndex, b, bIndex);
    }
}
