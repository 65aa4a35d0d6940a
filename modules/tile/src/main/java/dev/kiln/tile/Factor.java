package dev.kiln.tile;

import dev.kiln.tile.form.Operand;
import dev.kiln.tile.form.Shapes;
import org.jspecify.annotations.Nullable;

/**
 * A tile that can be multiplied, in its own type of element: one of a {@link Walk}'s, or a converted {@link Tile}. Each size
 * is a multiple of 16 up to 256. One of a walk's lasts only until that walk's next step. Like a tile, it
 * exists only in a kernel, and all the block's threads use it together.
 */
public final class Factor {
    private final Operand operand;
    private final @Nullable Cursor walk;
    private final int step;

    Factor(Operand operand, @Nullable Cursor walk, int step) {
        this.operand = operand;
        this.walk = walk;
        this.step = step;
    }

    Operand operand() {
        if (walk != null) {
            walk.requireAt(step);
        }
        return operand;
    }

    /** Returns the number of rows. */
    public int rows() {
        return operand.rows();
    }

    /** Returns the number of columns. */
    public int columns() {
        return operand.columns();
    }

    /** Swaps the rows and the columns. */
    public Factor transposed() {
        return new Factor(operand.transpose(), walk, step);
    }

    /** Returns the elements as {@code float}s. */
    public Tile toFloats() {
        return operand.element.isFloat() ? new Tile(operand().widen()) : toInts().toFloats();
    }

    /** Returns the elements of an i8 or i32 factor as {@code int}s. */
    public IntTile toInts() {
        Shapes.require(!operand.element.isFloat(), "this factor holds no integers. Use toFloats().toInts()");
        return new IntTile(operand().widen());
    }
}
