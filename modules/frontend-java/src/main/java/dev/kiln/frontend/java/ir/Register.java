package dev.kiln.frontend.java.ir;

import dev.kiln.target.portable.IrType;
import org.jspecify.annotations.Nullable;

/** A parameter, or the result of an instruction. Its name is unique in its function. */
public record Register(IrType type, String name) implements Operand {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Register that && name.equals(that.name) && type.equals(that.type);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
