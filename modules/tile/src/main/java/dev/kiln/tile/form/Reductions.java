package dev.kiln.tile.form;

import dev.kiln.gpu.Gpu;
import java.util.function.IntBinaryOperator;

/** Folds each row of a tile, or each column. */
public final class Reductions {
    private Reductions() {}

    /** A row lies within a group, so this needs no shared memory. */
    public static Cells ofRows(Cells tile, IntBinaryOperator operator) {
        Layout layout = tile.layout;
        var result = new Cells(tile.rows, 1);
        for (int i = 0; i < tile.height; i++) {
            if (!layout.hasRow(i, tile.rows)) {
                continue;
            }
            int total = tile.at(i, 0);
            for (int j = 1; j < tile.width; j++) {
                total = operator.applyAsInt(total, tile.at(i, j));
            }
            result.bits[i] = acrossLanes(total, layout.laneStep(), tile.columns == 1 ? 1 : layout.rowLanes(), operator);
        }
        return result;
    }

    /** Each group folds its own rows, and then a thread for each column folds the groups' totals. */
    public static Cells ofColumns(Cells tile, IntBinaryOperator operator) {
        if (tile.rows == 1) {
            return tile.map(value -> value);
        }
        Layout layout = tile.layout;
        int columns = tile.columns;
        int groups = Math.min(layout.groups(), tile.rows / layout.bandRows());
        int span = Scratch.columnsPerPass(groups * Integer.BYTES, columns);
        int held = layout.heldColumns(span);
        int[] shared = Scratch.words(groups * span + columns);
        Gpu.barrier();
        for (int pass = 0; pass < columns / span; pass++) {
            Gpu.unroll();
            for (int j = 0; j < held; j++) {
                boolean hasRows = groups == layout.groups() || layout.group() < groups;
                int total = hasRows ? inGroup(tile, pass * held + j, operator) : 0;
                if (hasRows && layout.rowInBand() == 0 && (columns > 1 || layout.part() == 0)) {
                    shared[columns + layout.group() * span + layout.column(j, span)] = total;
                }
            }
            Gpu.barrier();
            for (int column = Gpu.threadIdX(); column < span; column += layout.threads()) {
                int total = shared[columns + column];
                for (int group = 1; group < groups; group++) {
                    total = operator.applyAsInt(total, shared[columns + group * span + column]);
                }
                shared[pass * span + column] = total;
            }
            Gpu.barrier();
        }
        return Cells.generate(1, columns, (i, j) -> shared[layout.column(j, columns)]);
    }

    private static int inGroup(Cells tile, int j, IntBinaryOperator operator) {
        Layout layout = tile.layout;
        int total = tile.at(0, j);
        for (int i = 1; i < tile.height; i++) {
            if (layout.hasRow(i, tile.rows)) {
                total = operator.applyAsInt(total, tile.at(i, j));
            }
        }
        int step = layout.laneStep() == 1 ? layout.rowLanes() : 1;
        return acrossLanes(total, step, layout.lanes() / layout.rowLanes(), operator);
    }

    /** It recurs, so that a form with no subgroups is left with no shuffle. */
    private static int acrossLanes(int value, int step, int lanes, IntBinaryOperator operator) {
        if (lanes == 1) {
            return value;
        }
        return acrossLanes(operator.applyAsInt(value, Gpu.shuffleXor(value, step)), 2 * step, lanes / 2, operator);
    }
}
