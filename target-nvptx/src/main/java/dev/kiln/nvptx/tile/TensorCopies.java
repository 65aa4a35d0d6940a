package dev.kiln.nvptx.tile;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.forms.TileIntrinsics;
import dev.kiln.tile.form.Leg;
import dev.kiln.tile.form.Loader;
import dev.kiln.tile.form.Region;
import dev.kiln.tile.form.Ring;
import dev.kiln.tile.form.Staged;

/**
 * Loads a walk with TMA. No warp is set aside for that, and none waits for another: the last to be done with a slot asks for
 * its next step. If a matrix is not aligned as TMA needs, the threads copy each step themselves.
 */
final class TensorCopies implements Loader {
    private final Ring ring;
    private final boolean described;

    /** The steps whose slots this warp is done with. */
    private int released;

    /** Is 1 if a product of the last step may still be reading its slot. */
    private int lag;

    TensorCopies(Ring ring) {
        this.ring = ring;
        described = AsyncCopies.suit(ring)
                && isDescribed(ring.first, ring.firstIn(0))
                && (ring.second == null || isDescribed(ring.second, ring.secondIn(0)));
        Ptx.finishProducts();
        Hopper.requireWholeBlock(Ptx.share() == ring.layout.threads());
        // An earlier walk may have had more slots, or other ones, so all are drained before any is filled.
        if (Gpu.threadIdX() < Ring.MAX_SLOTS) {
            Ptx.resetSlot(Gpu.threadIdX());
        }
        Ptx.meet();
        if (described && ring.layout.lane() == 0) {
            for (int step = ring.layout.group();
                    step < Math.min(ring.slots, ring.steps);
                    step += ring.layout.groups()) {
                Gpu.unroll(1);
                load(step);
            }
        }
    }

    private static long tensorMap(Leg leg, Staged shape) {
        Region region = leg.region();
        return TileIntrinsics.tensorMap(
                region.view(),
                region.planes(),
                region.rows(),
                region.columns(),
                region.planeStride(),
                region.rowStride(),
                shape.rows,
                shape.width / shape.element.bytes());
    }

    private static boolean isDescribed(Leg leg, Staged shape) {
        return Ptx.isDescribed(tensorMap(leg, shape))
                && (leg.column() * shape.element.bytes() & (Region.CHUNK - 1)) == 0;
    }

    /** A slot for a product that lags must leave one to work on, and one to load. */
    @Override
    public boolean allowsLag() {
        return ring.slots > 2;
    }

    @Override
    public void noteLag() {
        lag = 1;
    }

    @Override
    public int await(int step) {
        int over = step - lag;
        lag = 0;
        if (!described || over == step) {
            Ptx.finishProducts();
        }
        if (!described) {
            Ptx.meet();
            ring.fill(step, 0);
            Hopper.requireWholeBlock(Ptx.share() == ring.layout.threads());
            return 0;
        }
        for (; released < over; released++) {
            Gpu.unroll(1);
            int next = released + ring.slots;
            if (next < ring.steps && Ptx.releaseSlot(slotOf(next), ring.layout.groups(), ring.layout.lane())) {
                load(next);
            }
        }
        Hopper.requireWholeBlock(Ptx.awaitSlot(slotOf(step), roundOf(step)));
        return slotOf(step);
    }

    /** A check that could fail while a product is unfinished would make the assembler wait for every instruction. */
    @Override
    public void finish() {
        Ptx.finishProducts();
    }

    private int slotOf(int step) {
        return Integer.remainderUnsigned(step, ring.slots);
    }

    private int roundOf(int step) {
        return Integer.divideUnsigned(step, ring.slots);
    }

    private void load(int step) {
        int slot = slotOf(step);
        Ptx.expect(slot, roundOf(step), ring.first.bytes() + (ring.second == null ? 0 : ring.second.bytes()));
        ring.forEachIn(slot, (leg, to) -> {
            int across = to.width / to.element.bytes();
            for (int panel = 0; panel < to.columns / across; panel++) {
                Gpu.unroll();
                Ptx.copyTensor(
                        Ptx.sharedAddress(to.words) + to.start + panel * to.rows * to.width,
                        tensorMap(leg, to),
                        leg.columnAt(step) + panel * across,
                        leg.rowAt(step),
                        leg.region().plane(),
                        slot);
            }
        });
    }
}
