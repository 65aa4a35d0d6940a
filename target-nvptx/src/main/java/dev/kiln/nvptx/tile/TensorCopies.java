package dev.kiln.nvptx.tile;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.internal.TileIntrinsics;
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

    TensorCopies(Ring ring) {
        this.ring = ring;
        described = AsyncCopies.suit(ring)
                && isDescribed(ring.first, ring.firstIn(0))
                && (ring.second == null || isDescribed(ring.second, ring.secondIn(0)));
        Hopper.requireWholeBlock(Ptx.share() == ring.layout.threads());
        if (Gpu.threadIdX() == 0) {
            Ptx.resetSlots();
            for (int step = 0; described && step < Math.min(ring.slots, ring.steps); step++) {
                Gpu.unroll(1);
                load(step);
            }
        }
        Ptx.share();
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
        return Ptx.isDescribed(tensorMap(leg, shape)) && (leg.column() * shape.element.bytes() & Region.CHUNK - 1) == 0;
    }

    @Override
    public int await(int step) {
        if (!described) {
            Ptx.share();
            ring.fill(step, 0);
            Ptx.share();
            return 0;
        }
        int next = step - 1 + ring.slots;
        if (step > 0 && next < ring.steps && Ptx.releaseSlot(next % ring.slots, ring.layout.groups())) {
            load(next);
        }
        Hopper.requireWholeBlock(Ptx.awaitSlot(step % ring.slots, step / ring.slots));
        return step % ring.slots;
    }

    private void load(int step) {
        int slot = step % ring.slots;
        Ptx.expect(slot, step / ring.slots, ring.first.bytes() + (ring.second == null ? 0 : ring.second.bytes()));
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
