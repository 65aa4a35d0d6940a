package dev.kiln.rocdl.tile;

import dev.kiln.tile.form.Element;

/** The form for gfx90a, whose MFMA for i8 is half as deep. Only the one for f16 has been run, so the others are a choice. */
final class Cdna2 extends Cdna3 {
    private final boolean untested;

    private Cdna2(boolean untested) {
        this.untested = untested;
    }

    static Object tested() {
        return new Cdna2(false);
    }

    static Object untested() {
        return new Cdna2(true);
    }

    @Override
    boolean multiplies(Element element) {
        return untested ? super.multiplies(element) : element == Element.F16;
    }

    @Override
    int fragmentWords(Element element) {
        return element.bytes();
    }
}
