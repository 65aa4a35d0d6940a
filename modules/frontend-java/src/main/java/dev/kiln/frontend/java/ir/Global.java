package dev.kiln.frontend.java.ir;

import dev.kiln.target.portable.IrType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The address of a module's variable. Each instance is a variable of its own. */
public final class Global implements Operand {
    enum Kind {
        /** A constant whose address matters, since {@code ==} can tell it from an equal one. */
        TABLE,
        /** A constant that may be merged with an equal one. */
        LITERAL,
        /** A block's shared memory, which starts undefined. */
        SHARED,
        /** The start of the shared memory that a launch sizes. */
        DYNAMIC_SHARED
    }

    final String name;
    final Kind kind;

    public List<Operand> elements = List.of();

    Global(String name, Kind kind) {
        this.name = name;
        this.kind = kind;
    }

    /** Returns a table's element, or null if it has none there. */
    public @Nullable Operand element(long index) {
        return index >= 0 && index < elements.size() ? elements.get((int) index) : null;
    }

    @Override
    public IrType type() {
        return kind == Kind.SHARED || kind == Kind.DYNAMIC_SHARED ? IrType.Scalar.SHARED_PTR : IrType.Scalar.PTR;
    }
}
