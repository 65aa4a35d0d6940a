package dev.kiln.tile;

import dev.kiln.tile.form.Ring;
import dev.kiln.tile.form.Shapes;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The tiles along one or two strips, for a {@code for} loop. Where the hardware can, later steps are loaded while the loop
 * works on this one, so the kernel must not write to the strips meanwhile. A kernel may have many walks, one after another.
 *
 * <p>Immutable. Only a kernel can loop over it, and every thread of the block must take the same steps.
 */
public final class Walk implements Iterable<Walk.Step> {
    private final Strip first;
    private final @Nullable Strip second;
    private final int depth;
    private final int from;
    private final int to;
    private final int stages;

    /** The tiles at one place along the strips. What lies beyond a matrix's edge is zeros. They last until the next step. */
    public static final class Step {
        private final Factor first;
        private final @Nullable Factor second;
        private final int start;

        Step(Factor first, @Nullable Factor second, int start) {
            this.first = first;
            this.second = second;
            this.start = start;
        }

        /** Returns the first strip's tile. */
        public Factor first() {
            return first;
        }

        /** Returns the second strip's tile. */
        public Factor second() {
            Shapes.require(second != null, "this walk has only one strip. Use first(), or give Tiles.walk two");
            return Objects.requireNonNull(second);
        }

        /** Returns how far along the strips the tiles start, in elements. */
        public int start() {
            return start;
        }
    }

    Walk(Strip first, @Nullable Strip second, int depth, int from, int to, int stages) {
        this.first = first;
        this.second = second;
        this.depth = depth;
        this.from = from;
        this.to = to;
        this.stages = stages;
    }

    /** Keeps the steps from one up to, and without, another. They count from 0 at the start of the strips. */
    public Walk steps(int from, int to) {
        return new Walk(first, second, depth, Math.max(this.from, from), Math.min(this.to, to), stages);
    }

    /** Limits the steps that are in shared memory at once, which leaves room for the kernel's own arrays or more blocks. */
    public Walk withStages(int most) {
        Shapes.require(
                most >= 1 && most <= Ring.MAX_SLOTS,
                "a walk cannot have %s stages. Give from 1 to %s",
                most,
                Ring.MAX_SLOTS);
        return new Walk(first, second, depth, from, to, most);
    }

    /** Starts the loads. */
    @Override
    public Iterator<Step> iterator() {
        int start = from * depth;
        var one = first.leg(start, depth);
        var other = second == null ? null : second.leg(start, depth);
        int all = Integer.divideUnsigned(first.length() + depth - 1, depth);
        int end = Math.min(to, all);
        return new Cursor(new Ring(one, other, end > from ? end - from : 0, stages), start, depth);
    }
}
