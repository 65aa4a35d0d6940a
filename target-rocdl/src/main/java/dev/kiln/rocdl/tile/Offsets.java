package dev.kiln.rocdl.tile;

import dev.kiln.tile.form.Staged;

/** Works out places in a swizzled tile so that many share one register, and differ in the instruction's constant. */
final class Offsets {
    /** The swizzle repeats after so many rows, and in each panel. */
    private static final int PERIOD = 8;

    private Offsets() {}

    /** Returns the offset of what is a constant number of rows and bytes on from a lane's own place. */
    static int of(Staged tile, int row, int rowByte, int rowsOn, int bytesOn) {
        int near = tile.offset(row + rowsOn % PERIOD, rowByte + bytesOn % tile.width);
        return near + (tile.offset(rowsOn & -PERIOD, bytesOn & -tile.width) - tile.start);
    }
}
