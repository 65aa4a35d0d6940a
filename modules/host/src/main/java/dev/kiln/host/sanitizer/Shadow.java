package dev.kiln.host.sanitizer;

import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The accesses that a launch has made to a region. Its pages, and their planes, are made when they are first needed. */
final class Shadow {
    static final int PAGE_SHIFT = 12;

    // The kinds of access. Each has two planes, for two accesses that are not ordered with each other.
    static final int READ = 0;
    static final int WRITE = 1;
    static final int ATOMIC_READ = 2;
    static final int ATOMIC_WRITE = 3;
    static final int PLANES = 8;

    private static final int WIDEST_CELL_SHIFT = 3;

    final Region region;
    private final @Nullable Page[] pages;
    private final LongConsumer charge;

    /** An {@link Epoch} for each cell of each plane. A cell is as wide as the narrowest access to the page. */
    final class Page {
        final long[] @Nullable [] planes = new long[PLANES][];
        int cellShift = WIDEST_CELL_SHIFT;
        private final int bytes;

        private Page(int bytes) {
            this.bytes = bytes;
        }

        long get(int plane, int cell) {
            long[] cells = planes[plane];
            return cells == null ? 0 : cells[cell];
        }

        void set(int plane, int cell, long epoch) {
            long[] cells = planes[plane];
            if (cells == null) {
                cells = new long[((bytes - 1) >> cellShift) + 1];
                planes[plane] = cells;
                charge.accept((long) cells.length * Long.BYTES);
            }
            cells[cell] = epoch;
        }

        private void split(int shift) {
            int ratio = cellShift - shift;
            cellShift = shift;
            for (int plane = 0; plane < PLANES; plane++) {
                long[] wide = planes[plane];
                planes[plane] = null;
                for (int cell = 0; wide != null && cell <= (bytes - 1) >> shift; cell++) {
                    set(plane, cell, wide[cell >> ratio]);
                }
            }
        }
    }

    /** @param charge is told of the bytes that each plane takes, and may throw */
    Shadow(Region region, LongConsumer charge) {
        this.charge = charge;
        this.region = region;
        pages = new Page[Math.toIntExact((region.size >> PAGE_SHIFT) + 1)];
    }

    /** Returns the page of an offset, with cells that an access from there to {@code end} does not cut. */
    Page page(long offset, long end) {
        int index = (int) (offset >> PAGE_SHIFT);
        Page page = pages[index];
        if (page == null) {
            page = new Page((int) Math.min(1 << PAGE_SHIFT, region.size - ((long) index << PAGE_SHIFT)));
            pages[index] = page;
        }
        int shift = Long.numberOfTrailingZeros(offset | end);
        if (shift < page.cellShift) {
            page.split(shift);
        }
        return page;
    }
}
