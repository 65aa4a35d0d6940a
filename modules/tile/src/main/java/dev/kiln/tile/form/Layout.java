package dev.kiln.tile.form;

import dev.kiln.gpu.Gpu;

/**
 * Which elements of a tile a thread holds: some rows, and the same columns of each. A <i>band</i> of adjacent rows belongs
 * to one <i>group</i> of threads, and the groups take the bands in turn. A tile's only row, or column, is held by all.
 *
 * @param threads those of the block
 * @param lanes the threads of a group, which is a subgroup or one thread
 * @param rowLanes the lanes that share a row
 * @param laneStep how far apart those are
 * @param run the adjacent columns that each of them holds before the next one's
 */
public record Layout(int threads, int lanes, int bandRows, int rowLanes, int laneStep, int run) {
    public int groups() {
        return threads / lanes;
    }

    public int group() {
        return Gpu.threadIdX() / lanes;
    }

    public int lane() {
        return Gpu.threadIdX() % lanes;
    }

    /** Returns which of the lanes of its rows this one is. */
    public int part() {
        return Gpu.threadIdX() / laneStep % rowLanes;
    }

    /** Returns the first of this thread's rows in a band. */
    public int rowInBand() {
        return laneStep == 1 ? lane() / rowLanes : lane() % laneStep;
    }

    public int rowsInBand() {
        return bandRows * rowLanes / lanes;
    }

    /** Returns how many bands each group has. Some groups' last may lie beyond the tile. */
    public int bands(int rows) {
        return (rows + groups() * bandRows - 1) / (groups() * bandRows);
    }

    /** Returns whether no band lies beyond the tile. */
    public boolean divides(int rows) {
        return rows % (groups() * bandRows) == 0;
    }

    /** Returns the first row of one of this group's bands, or for one beyond the tile, a row that can be read. */
    public int bandStart(int band, int rows) {
        int start = (band * groups() + group()) * bandRows;
        return divides(rows) ? start : Math.min(start, rows - bandRows);
    }

    public int heldRows(int rows) {
        return rows == 1 ? 1 : bands(rows) * rowsInBand();
    }

    public int heldColumns(int columns) {
        return columns == 1 ? 1 : columns / rowLanes;
    }

    /** Returns whether one of this thread's rows is in the tile. */
    public boolean hasRow(int held, int rows) {
        return rows == 1 || divides(rows) || (held / rowsInBand() * groups() + group()) * bandRows < rows;
    }

    public int row(int held, int rows) {
        int within = rowInBand() + held % rowsInBand() * (bandRows / rowsInBand());
        return rows == 1 ? 0 : bandStart(held / rowsInBand(), rows) + within;
    }

    public int column(int held, int columns) {
        if (columns == 1 || rowLanes == 1) {
            return held;
        }
        return (held / run * rowLanes + part()) * run + held % run;
    }
}
