package dev.kiln.nvptx.tile;

import dev.kiln.gpu.Gpu;
import dev.kiln.tile.form.Leg;
import dev.kiln.tile.form.Loader;
import dev.kiln.tile.form.Region;
import dev.kiln.tile.form.Ring;
import dev.kiln.tile.form.Staged;

/** Loads a walk with {@code cp.async}: each thread copies its chunks of the step that is all but one slot ahead. */
final class AsyncCopies implements Loader {
    private final Ring ring;
    private final boolean aligned;

    AsyncCopies(Ring ring) {
        this.ring = ring;
        aligned = isAligned(ring.first) && (ring.second == null || isAligned(ring.second));
        Gpu.barrier();
        for (int step = 0; step < ring.slots - 1; step++) {
            Gpu.unroll(1);
            load(step);
        }
    }

    static boolean suit(Ring ring) {
        return ring.first.region().isDense()
                && (ring.second == null || ring.second.region().isDense());
    }

    private static boolean isAligned(Leg leg) {
        Region region = leg.region();
        long elements = region.index(0, 0) | leg.column() | region.rowStride();
        return ((Ptx.address(region.view()) | elements * region.element().bytes()) & (Region.CHUNK - 1)) == 0;
    }

    @Override
    public int await(int step) {
        Ptx.awaitCopies(ring.slots - 2);
        Gpu.barrier();
        load(step + ring.slots - 1);
        return step % ring.slots;
    }

    private void load(int step) {
        if (step < ring.steps && aligned) {
            ring.forEachIn(step % ring.slots, (leg, to) -> copy(leg, step, to));
        } else if (step < ring.steps) {
            ring.fill(step, step % ring.slots);
        }
        Ptx.commitCopies();
    }

    private void copy(Leg leg, int step, Staged to) {
        Region region = leg.region();
        int bytes = to.element.bytes();
        int threads = ring.layout.threads();
        for (int first = 0; first < to.chunks(); first += threads) {
            Gpu.unroll();
            int chunk = first + Gpu.threadIdX();
            if (chunk < to.chunks()) {
                int row = leg.rowAt(step) + to.rowOf(chunk);
                int column = leg.columnAt(step) + to.columnOf(chunk);
                boolean inside = region.has(row, column);
                Ptx.copyAsync(
                        Ptx.sharedAddress(to.words) + to.offsetOf(chunk),
                        Ptx.address(region.view()) + (inside ? region.index(row, column) * bytes : 0),
                        inside ? Math.min(region.columns() - column, Region.CHUNK / bytes) * bytes : 0);
            }
        }
    }
}
