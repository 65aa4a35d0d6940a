package dev.kiln.rocdl.tile;

import dev.kiln.gpu.Gpu;
import dev.kiln.tile.form.Leg;
import dev.kiln.tile.form.Loader;
import dev.kiln.tile.form.Region;
import dev.kiln.tile.form.Ring;
import dev.kiln.tile.form.Staged;

/** Loads a walk through registers: each thread fetches its chunks of the next step while the block works on this one. */
final class Prefetcher implements Loader {
    private static final int CHUNK_WORDS = Region.CHUNK / Integer.BYTES;

    /** A quarter of a thread's registers. */
    private static final int MOST_WORDS = 64;

    private final Ring ring;
    private final int[] first;
    private final int[] second;

    Prefetcher(Ring ring) {
        this.ring = ring;
        first = new int[words(ring, ring.first)];
        second = new int[ring.second == null ? 0 : words(ring, ring.second)];
        fetch(0);
    }

    static boolean suits(Ring ring) {
        Leg second = ring.second;
        return ring.first.region().isDense()
                && (second == null || second.region().isDense())
                && words(ring, ring.first) + (second == null ? 0 : words(ring, second)) <= MOST_WORDS;
    }

    /** Returns the size of a thread's share of a step. */
    private static int words(Ring ring, Leg leg) {
        int round = ring.layout.threads() * Region.CHUNK;
        return (leg.bytes() + round - 1) / round * CHUNK_WORDS;
    }

    @Override
    public int await(int step) {
        Gpu.barrier();
        if (hasWholeChunks(step)) {
            put(first, ring.firstIn(0));
            if (ring.second != null) {
                put(second, ring.secondIn(0));
            }
        } else {
            ring.forEachIn(0, (leg, to) -> fill(leg, step, to));
        }
        Gpu.barrier();
        // Not sooner, since a barrier may wait for the loads.
        fetch(step + 1);
        return 0;
    }

    /** Returns whether each chunk of a step is all inside its matrix or all outside. */
    private boolean hasWholeChunks(int step) {
        return hasWholeChunks(ring.first, step) && (ring.second == null || hasWholeChunks(ring.second, step));
    }

    private static boolean hasWholeChunks(Leg leg, int step) {
        int room = leg.region().columns() - leg.columnAt(step);
        int perChunk = CHUNK_WORDS * leg.region().element().perWord();
        return leg.columnAt(step) >= 0 && (room >= leg.columns() || (room & perChunk - 1) == 0);
    }

    private void fetch(int step) {
        if (step < ring.steps && hasWholeChunks(step)) {
            fetch(ring.first, step, ring.firstIn(0), first);
            if (ring.second != null) {
                fetch(ring.second, step, ring.secondIn(0), second);
            }
        }
    }

    private void fetch(Leg leg, int step, Staged shape, int[] to) {
        Region region = leg.region();
        int thread = thread();
        for (int at = 0; at < to.length; at += CHUNK_WORDS) {
            Gpu.unroll();
            int chunk = ownChunk(thread, shape, at);
            int rowsOn = rowsOn(shape, at);
            int row = leg.rowAt(step) + shape.rowOf(chunk);
            int column = leg.columnAt(step) + shape.columnOf(chunk);
            for (int w = 0; w < CHUNK_WORDS; w++) {
                to[at + w] = 0;
            }
            if (shape.rowOf(chunk) + rowsOn < shape.rows && region.has(row + rowsOn, column)) {
                long index = region.index(row, column) + rowsOn * region.rowStride();
                Isa.loadGlobal(region.view(), index * shape.element.bytes(), to, at);
            }
        }
    }

    private void put(int[] from, Staged to) {
        int thread = thread();
        for (int at = 0; at < from.length; at += CHUNK_WORDS) {
            Gpu.unroll();
            int chunk = ownChunk(thread, to, at);
            int rowsOn = rowsOn(to, at);
            if (to.rowOf(chunk) + rowsOn < to.rows) {
                int offset = Offsets.of(to, to.rowOf(chunk), to.columnOf(chunk) * to.element.bytes(), rowsOn, 0);
                Isa.storeShared(to.words, offset, from, at);
            }
        }
    }

    /** Does what {@link Ring#fill} does, but takes few registers from the steps that do not come here. */
    private void fill(Leg leg, int step, Staged to) {
        to.fill(leg.region(), Isa.pin(leg.rowAt(step)), Isa.pin(leg.columnAt(step)), ring.layout.threads());
    }

    /** The remainder changes nothing, and tells the compiler the range again. */
    private int thread() {
        return Integer.remainderUnsigned(Isa.pin(Gpu.threadIdX()), ring.layout.threads());
    }

    /** A word of this thread's share belongs to the chunk that is {@link #rowsOn} below this one. */
    private int ownChunk(int thread, Staged shape, int at) {
        return thread + shape.columnOf(firstChunk(at)) / (CHUNK_WORDS * shape.element.perWord());
    }

    /** It is a constant, so that the addresses of a thread's chunks take few registers. */
    private int rowsOn(Staged shape, int at) {
        return shape.rowOf(firstChunk(at));
    }

    private int firstChunk(int at) {
        return at / CHUNK_WORDS * ring.layout.threads();
    }
}
