package dev.kiln.tile.form;

import dev.kiln.gpu.forms.TileIntrinsics;

/** The shared memory that one operation at a time uses. Each begins with a barrier, so the one before it has ended. */
final class Scratch {
    private static final int OVERLAY = 1;

    private Scratch() {}

    static int[] words(int count) {
        return TileIntrinsics.sharedOverlay(
                OVERLAY,
                count,
                Form.ofTarget().sharedBytes(),
                "a tile's lambda cannot load, store or multiply tiles. Do that before or after it");
    }

    /** Returns how many of a tile's columns go through it at once, if each takes these bytes. */
    static int columnsPerPass(int columnBytes, int columns) {
        if (columns * columnBytes <= Form.ofTarget().scratchBytes()) {
            return columns;
        }
        return columns % (2 * Shapes.UNIT) == 0
                ? columnsPerPass(columnBytes, columns / 2)
                : Math.min(columns, Shapes.UNIT);
    }
}
