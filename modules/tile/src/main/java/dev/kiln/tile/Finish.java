package dev.kiln.tile;

import dev.kiln.tile.form.Cells;
import org.jspecify.annotations.Nullable;

/** What {@link Matrices} applies to each result: one of these functions, or neither. */
record Finish(Tile.@Nullable Indexed onFloats, IntTile.@Nullable Indexed onInts) {
    boolean isNothing() {
        return onFloats == null && onInts == null;
    }

    Cells.@Nullable Indexed onBits() {
        if (onFloats != null) {
            Tile.Indexed function = onFloats;
            return (row, column, bits) ->
                    Float.floatToRawIntBits(function.apply(row, column, Float.intBitsToFloat(bits)));
        }
        return onInts == null ? null : onInts::apply;
    }
}
