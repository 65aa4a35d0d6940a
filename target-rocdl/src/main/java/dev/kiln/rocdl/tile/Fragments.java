package dev.kiln.rocdl.tile;

import dev.kiln.tile.form.Region;
import dev.kiln.tile.form.Staged;

/**
 * Loads a lane's parts of a factor from shared memory, as widely as the way that it lies there allows.
 *
 * @param line where the lane's first part is
 * @param lines how many adjacent ones a part has, which is 1 unless the factor is transposed
 * @param words the depth of a part
 */
record Fragments(Staged from, int line, int k, int lines, int words) {
    /** Loads the part that is some lines and some depth on from the first. Those are constants. */
    void load(int linesOn, int depthOn, int[] to, int index) {
        if (from.transposed) {
            transpose(linesOn, depthOn, to, index);
            return;
        }
        int size = from.element.bytes();
        int bytes = Math.min(words * Integer.BYTES, Region.CHUNK);
        Repeat.times(words * Integer.BYTES / bytes, i -> {
            int offset = Offsets.of(from, line, k * size, linesOn, depthOn * size + i * bytes);
            Isa.loadShared(bytes, from.words, offset, to, index + i * bytes / Integer.BYTES);
        });
    }

    /** The lines are adjacent in memory, so each load gives one element to each. */
    private void transpose(int linesOn, int depthOn, int[] to, int index) {
        int size = from.element.bytes();
        int perWord = from.element.perWord();
        int[] rows = new int[2 * perWord];
        Repeat.times(words, w -> {
            Repeat.times(perWord, row -> {
                int offset = Offsets.of(from, k, line * size, depthOn + w * perWord + row, linesOn * size);
                Isa.loadShared(lines * size, from.words, offset, rows, 2 * row);
            });
            Repeat.times(lines, i -> Isa.gather(size, rows, i, to, index + i * words + w));
        });
    }
}
