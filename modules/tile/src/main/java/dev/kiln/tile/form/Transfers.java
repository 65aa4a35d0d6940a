package dev.kiln.tile.form;

import dev.kiln.gpu.Gpu;

/**
 * Loads and stores tiles. They pass through shared memory, some columns at a time, so that device memory is reached in whole
 * chunks, and the code for edges is there once and not for each register.
 */
public final class Transfers {
    private Transfers() {}

    /** Takes the place and the sizes as they are in the transpose, if it is that which is loaded. */
    public static Cells load(Region from, boolean transposed, int row, int column, int rows, int columns) {
        var cells = new Cells(rows, columns);
        Layout layout = cells.layout;
        Element element = from.element();
        if (rows == 1 || columns == 1) {
            Region logical = transposed ? from.swapped() : from;
            Gpu.barrier();
            return cells.mapIndexed((r, c, zero) -> element.widen(logical.get(row + r, column + c), 0));
        }
        int span = Scratch.columnsPerPass(rows * element.bytes(), columns);
        int held = layout.heldColumns(span);
        int[] words = Scratch.words(rows * span / element.perWord());
        var staged = new Staged(words, 0, element, transposed ? span : rows, transposed ? rows : span, transposed);
        for (int pass = 0; pass < columns / span; pass++) {
            Gpu.unroll();
            Gpu.barrier();
            int left = column + pass * span;
            staged.fill(from, transposed ? left : row, transposed ? row : left, layout.threads());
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

    /** It ends with a barrier, so the whole block sees what it wrote. */
    public static void store(Region to, int row, int column, Cells cells) {
        if (cells.rows == 1 || cells.columns == 1) {
            Gpu.barrier();
            storeVector(to, row, column, cells);
            Gpu.barrier();
            return;
        }
        Element element = to.element();
        var packed = new Packed(cells, element);
        int span = Scratch.columnsPerPass(cells.rows * element.bytes(), cells.columns);
        int passes = cells.columns / span;
        int[] words = Scratch.words(cells.rows * span / element.perWord());
        var staged = new Staged(words, 0, element, cells.rows, span, false);
        Gpu.barrier();
        for (int pass = 0; pass < passes; pass++) {
            // Only the part that names registers is unrolled.
            Gpu.unroll(1);
            for (int constant = 0; constant < passes; constant++) {
                Gpu.unroll();
                if (constant == pass) {
                    packed.writeTo(staged, constant);
                }
            }
            Gpu.barrier();
            staged.drain(to, row, column + pass * span, cells.layout.threads());
            Gpu.barrier();
        }
    }

    /** Several threads hold each element, and the first of them writes it. */
    private static void storeVector(Region to, int row, int column, Cells cells) {
        Layout layout = cells.layout;
        if ((cells.rows == 1 && layout.group() + layout.rowInBand() != 0)
                || (cells.columns == 1 && layout.part() != 0)) {
            return;
        }
        for (int i = 0; i < cells.height; i++) {
            for (int j = 0; j < cells.width; j++) {
                if (layout.hasRow(i, cells.rows)) {
                    to.set(
                            row + layout.row(i, cells.rows),
                            column + layout.column(j, cells.columns),
                            to.element().narrow(cells.at(i, j)));
                }
            }
        }
    }
}
