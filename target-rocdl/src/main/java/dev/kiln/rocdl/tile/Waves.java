package dev.kiln.rocdl.tile;

import dev.kiln.tile.form.Element;
import dev.kiln.tile.form.Form;
import dev.kiln.tile.form.Layout;
import dev.kiln.tile.form.Loader;
import dev.kiln.tile.form.Ring;

/**
 * What all AMD's forms share, and by itself the form with the plain product. A wave holds bands of 16 rows, and a lane holds
 * runs of columns in one row of each. A block has 64 KiB of shared memory, so a walk has one slot.
 */
class Waves extends Form {
    /** The rows of a band, and each side of a matrix instruction's result. */
    static final int SIDE = 16;

    private static final float LOG2_E = 1.442695f;

    private final int lanes;

    Waves(int lanes) {
        this.lanes = lanes;
    }

    static Object of32() {
        return new Waves(32);
    }

    static Object of64() {
        return new Waves(64);
    }

    @Override
    public Layout layout(int rows) {
        int rowLanes = lanes / SIDE;
        return new Layout(threadsInBands(rows, lanes), lanes, SIDE, rowLanes, SIDE, SIDE / rowLanes);
    }

    @Override
    protected boolean swizzles() {
        return true;
    }

    @Override
    protected int sharedBytes() {
        return 64 << 10;
    }

    @Override
    protected Loader start(Ring ring) {
        return Prefetcher.suits(ring) ? new Prefetcher(ring) : super.start(ring);
    }

    /** The plain product needs whole rows. */
    @Override
    protected boolean takesHeld(Element element) {
        return false;
    }

    /** Java's conversion to bf16 would branch for each element. */
    @Override
    protected int pack(Element element, int low, int high) {
        return element == Element.BF16
                ? Isa.packBf16(Float.intBitsToFloat(low), Float.intBitsToFloat(high))
                : super.pack(element, low, high);
    }

    @Override
    public float exp(float x) {
        return Isa.exp2(x * LOG2_E);
    }
}
