package dev.kiln.tile;

import dev.kiln.gpu.forms.TileIntrinsics;
import dev.kiln.tile.form.Loader;
import dev.kiln.tile.form.Operand;
import dev.kiln.tile.form.Ring;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** A walk in progress. */
final class Cursor implements Iterator<Walk.Step> {
    private final Ring ring;
    private final Loader loader;
    private final int start;
    private final int depth;
    private final int turn = TileIntrinsics.overlayTurn(1);
    private int next;

    Cursor(Ring ring, int start, int depth) {
        this.ring = ring;
        this.start = start;
        this.depth = depth;
        loader = ring.start();
    }

    @Override
    public boolean hasNext() {
        if (next < ring.steps) {
            return true;
        }
        loader.finish();
        return false;
    }

    @Override
    public Walk.Step next() {
        if (next >= ring.steps) {
            throw new NoSuchElementException("the walk has no more steps");
        }
        requireTurn();
        int step = next++;
        int slot = loader.await(step);
        return new Walk.Step(
                new Factor(Operand.of(ring.firstIn(slot), loader), this, step),
                ring.second == null ? null : new Factor(Operand.of(ring.secondIn(slot), loader), this, step),
                start + step * depth);
    }

    void requireAt(int step) {
        requireTurn();
        if (step + 1 != next) {
            throw new IllegalStateException(
                    "this factor is of an earlier step of its walk, and is gone. Copy it in that step, with toFloats()");
        }
    }

    private void requireTurn() {
        if (TileIntrinsics.overlayTurn(0) != turn) {
            throw new IllegalStateException(
                    "a walk is used after another has started. Make the outer one a plain loop that loads its tiles");
        }
    }
}
