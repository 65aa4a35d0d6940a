package dev.kiln.tile.form;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A factor of a product, which is either in shared memory or held by the threads. */
public final class Operand {
    public final Element element;
    final @Nullable Staged staged;
    final @Nullable Packed held;

    /** Whether it is the transpose of what is held. A tile in shared memory says that itself. */
    final boolean transposed;

    /** Null unless it is a walk's. */
    final @Nullable Loader loader;

    private Operand(
            Element element,
            @Nullable Staged staged,
            @Nullable Packed held,
            boolean transposed,
            @Nullable Loader loader) {
        this.loader = loader;
        this.element = element;
        this.staged = staged;
        this.held = held;
        this.transposed = transposed;
    }

    public static Operand of(Staged staged, @Nullable Loader loader) {
        return new Operand(staged.element, staged, null, false, loader);
    }

    public static Operand of(Cells cells, Element element) {
        Shapes.requireFactor(cells.rows, cells.columns);
        return new Operand(element, null, new Packed(cells, element), false, null);
    }

    public Operand transpose() {
        return staged != null ? of(staged.transpose(), loader) : new Operand(element, null, held, !transposed, null);
    }

    Packed held() {
        return Objects.requireNonNull(held);
    }

    public int rows() {
        return staged != null ? staged.lines() : transposed ? held().columns : held().rows;
    }

    public int columns() {
        return staged != null ? staged.depth() : transposed ? held().rows : held().columns;
    }

    /** Returns the scratch memory that {@link #stage} takes. */
    int bytesToStage() {
        return staged != null ? 0 : Form.ofTarget().aligned(rows() * columns() * element.bytes());
    }

    /** Returns it in shared memory, having written the thread's share to a place there if it was not. */
    Staged stage(int[] words, int start) {
        if (staged != null) {
            return staged;
        }
        var copy = new Staged(words, start, element, held().rows, held().columns, transposed);
        held().writeTo(copy);
        return copy;
    }

    /** Returns its elements, widened. */
    public Cells widen() {
        if (staged == null && !transposed) {
            return Cells.generate(rows(), columns(), held()::at);
        }
        Staged source = staged != null ? staged : Products.throughScratch(this);
        return new Cells(rows(), columns()).mapIndexed((row, column, zero) -> source.get(row, column));
    }
}
