package dev.kiln.tile.form;

import dev.kiln.gpu.Gpu;
import org.jspecify.annotations.Nullable;

/**
 * One store of a tile. It passes through shared memory, some columns at a time, so that device memory is written in whole
 * chunks. Each group moves its own bands, and waits for no other.
 */
public final class Stores {
    private final Region to;
    private final int row;
    private final int column;
    private final Cells cells;
    private final Layout layout;
    private final Staged staged;

    private Stores(Region to, int row, int column, Cells cells) {
        this.to = to;
        this.row = row;
        this.column = column;
        this.cells = cells;
        layout = cells.layout;
        Element element = to.element();
        int span = Scratch.columnsPerPass(cells.rows * element.bytes(), cells.columns);
        staged = new Staged(Scratch.words(cells.rows * span / element.perWord()), 0, element, cells.rows, span, false);
    }

    /**
     * Stores a tile, and ends with a barrier, so that the whole block sees it.
     *
     * @param function null, or for a tile of more than one row and column, what to apply to each element that the matrix
     *     has. It gets the element's place there
     */
    public static void store(Region to, int row, int column, Cells cells, Cells.@Nullable Indexed function) {
        Gpu.barrier();
        if (cells.rows == 1 || cells.columns == 1) {
            storeVector(to, row, column, cells);
        } else {
            new Stores(to, row, column, cells).inPasses(function);
        }
        Gpu.barrier();
    }

    /** Code for edges, and a function, may be long. Those loops stay rolled, but for the part that names registers. */
    private void inPasses(Cells.@Nullable Indexed function) {
        int passes = cells.columns / staged.columns;
        boolean inside = to.isDense() && to.has(row, column, cells.rows, cells.columns);
        if (inside && function == null) {
            for (int pass = 0; pass < passes; pass++) {
                Gpu.unroll();
                write(part(pass), pass, true);
            }
            return;
        }
        for (int pass = 0; pass < passes; pass++) {
            Gpu.unroll(1);
            Cells part = part(pass);
            int left = column + pass * staged.columns;
            if (function != null && inside) {
                write(part.mapIndexed((i, j, bits) -> function.apply(row + i, left + j, bits)), pass, true);
            } else if (function != null) {
                Cells.Indexed guarded =
                        (i, j, bits) -> to.has(row + i, left + j) ? function.apply(row + i, left + j, bits) : bits;
                write(part.mapIndexed(guarded), pass, false);
            } else {
                write(part, pass, false);
            }
        }
    }

    private Cells part(int pass) {
        var part = new Cells(cells.rows, staged.columns);
        for (int constant = 0; constant < cells.columns / staged.columns; constant++) {
            Gpu.unroll();
            if (constant == pass) {
                for (int i = 0; i < part.height; i++) {
                    for (int j = 0; j < part.width; j++) {
                        part.bits[i * part.width + j] = cells.at(i, constant * part.width + j);
                    }
                }
            }
        }
        return part;
    }

    private void write(Cells part, int pass, boolean inside) {
        new Packed(part, staged.element).writeTo(staged);
        meet();
        int chunks = layout.bandRows() * staged.chunksInRow();
        int left = column + pass * staged.columns;
        for (int band = 0; band < layout.bands(cells.rows); band++) {
            int first = layout.bandStart(band, cells.rows) * staged.chunksInRow();
            if (!layout.hasRow(band * layout.rowsInBand(), cells.rows)) {
                continue;
            }
            if (inside && chunks % layout.lanes() == 0 && chunks / layout.lanes() <= Staged.BATCH) {
                writeTogether(first + layout.lane(), chunks / layout.lanes(), left);
                continue;
            }
            for (int chunk = first + layout.lane(); chunk < first + chunks; chunk += layout.lanes()) {
                Gpu.unroll(1);
                to.write(row + staged.rowOf(chunk), left + staged.columnOf(chunk), staged.words, staged.wordOf(chunk));
            }
        }
        meet();
    }

    private void writeTogether(int first, int count, int left) {
        int[] held = new int[4 * count];
        for (int i = 0; i < count; i++) {
            Gpu.copy128(staged.words, staged.wordOf(first + i * layout.lanes()), held, 4L * i);
        }
        for (int i = 0; i < count; i++) {
            int chunk = first + i * layout.lanes();
            Gpu.copy128(held, 4L * i, to.view(), to.index(row + staged.rowOf(chunk), left + staged.columnOf(chunk)));
        }
    }

    private void meet() {
        if (layout.lanes() > 1) {
            Gpu.subgroupBarrier();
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
