package dev.kiln.tile.form;

import dev.kiln.gpu.Gpu;

/**
 * Loads tiles. They pass through shared memory, some columns at a time, so that device memory is reached in whole
 * chunks, and the code for edges is there once and not for each register.
 */
public final class Loads {
    private Loads() {}

    /** Takes the place and the sizes as they are in the transpose, if it is that which is loaded. */
    public static Cells load(Region from, boolean transposed, int row, int column, int rows, int columns) {
        var cells = new Cells(rows, columns);
        Layout layout = cells.layout;
        Element element = from.element();
        if (rows == 1 || columns == 1) {
            Region logical = transposed ? from.swapped() : from;
            Gpu.barrier();
            Cells loaded = cells.mapIndexed((r, c, zero) -> element.widen(logical.get(row + r, column + c), 0));
            Gpu.barrier();
            return loaded;
        }
        int span = Scratch.columnsPerPass(rows * element.bytes(), columns);
        int held = layout.heldColumns(span);
        int[] words = Scratch.words(rows * span / element.perWord());
        var staged = new Staged(words, 0, element, transposed ? span : rows, transposed ? rows : span, transposed);
        for (int pass = 0; pass < columns / span; pass++) {
            Gpu.unroll();
            Gpu.barrier();
            int left = column + pass * span;
            staged.fillInBatches(from, transposed ? left : row, transposed ? row : left, layout.threads());
            Gpu.barrier();
            for (int i = 0; i < cells.height; i++) {
                for (int j = 0; j < held; j++) {
                    cells.bits[i * cells.width + pass * held + j] =
                            staged.get(layout.row(i, rows), layout.column(j, span));
                }
            }
        }
        return cells;
    }
}
