package dev.kiln.frontend.java.value;

import dev.kiln.frontend.java.ir.Operand;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An array or a view. The origins of an array of arrays include those of its rows. */
public record ArrayValue(Type type, Operand address, Operand count, Set<Origin> origins) implements Value {
    public Scalar length() {
        return new Scalar(is(Type.Kind.VIEW) ? Type.LONG : Type.INT, count);
    }

    public ArrayValue withOrigins(Set<Origin> others) {
        return new ArrayValue(type, address, count, others);
    }

    @Override
    public List<Operand> parts() {
        return List.of(address, count);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ArrayValue that
                && address.equals(that.address)
                && count.equals(that.count)
                && type.equals(that.type)
                && origins.equals(that.origins);
    }

    @Override
    public int hashCode() {
        return address.hashCode();
    }
}
