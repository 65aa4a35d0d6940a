package dev.kiln.tile.form;

import dev.kiln.gpu.forms.TileIntrinsics;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The shared memory of a walk: a few slots, each for the tiles of one step. A kernel's walks use the same memory in turn. */
public final class Ring {
    public static final int MAX_SLOTS = 4;

    private static final int OVERLAY = 0;

    public final Leg first;
    public final @Nullable Leg second;
    public final int steps;
    public final int slots;
    public final Layout layout;
    public final int[] words;

    private final int start;
    private final int firstBytes;
    private final int slotBytes;

    /** Does something with each tile of a step. */
    public interface Action {
        void apply(Leg leg, Staged staged);
    }

    /** Takes 0 slots for as many as the form finds fit. */
    public Ring(Leg first, @Nullable Leg second, int steps, int slots) {
        Form form = Form.ofTarget();
        this.first = first;
        this.second = second;
        this.steps = steps;
        layout = form.layout(first.transposed() ? first.columns() : first.rows());
        firstBytes = form.aligned(first.bytes());
        slotBytes = firstBytes + (second == null ? 0 : form.aligned(second.bytes()));
        this.slots = Math.max(1, Math.min(slots == 0 ? MAX_SLOTS : slots, form.ringBytes() / slotBytes));
        words = TileIntrinsics.sharedOverlay(
                OVERLAY,
                (this.slots * slotBytes + form.alignmentSlack()) / Integer.BYTES,
                form.sharedBytes(),
                "a walk cannot start while another, or one of its factors, is still in use. Make the outer one a plain"
                        + " loop that loads its tiles, or copy the factor with toFloats()");
        start = form.alignedStart(words);
    }

    public Loader start() {
        return Form.ofTarget().start(this);
    }

    public Staged firstIn(int slot) {
        return staged(first, start + slot * slotBytes);
    }

    public Staged secondIn(int slot) {
        return staged(Objects.requireNonNull(second), start + slot * slotBytes + firstBytes);
    }

    private Staged staged(Leg leg, int at) {
        return new Staged(words, at, leg.region().element(), leg.rows(), leg.columns(), leg.transposed());
    }

    public void forEachIn(int slot, Action action) {
        action.apply(first, firstIn(slot));
        if (second != null) {
            action.apply(second, secondIn(slot));
        }
    }

    /** Copies this thread's share of a step to a slot. */
    public void fill(int step, int slot) {
        forEachIn(slot, (leg, to) -> to.fill(leg.region(), leg.rowAt(step), leg.columnAt(step), layout.threads()));
    }
}
