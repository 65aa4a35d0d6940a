package dev.kiln.frontend.java.value;

import dev.kiln.frontend.java.ir.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An array or a view in memory. The origins of an array of arrays include those of its rows.
 *
 * @param rowCounts the further lengths of a dense array, whose rows lie one after another
 */
public record ArrayValue(Type type, Operand address, Operand count, List<Operand> rowCounts, Set<Origin> origins)
        implements Value {
    public ArrayValue(Type type, Operand address, Operand count, Set<Origin> origins) {
        this(type, address, count, List.of(), origins);
    }

    /** Returns an array in one block of memory, with a dimension for each length, the outermost first. */
    public static ArrayValue dense(Type innermost, Operand address, List<Operand> counts, Set<Origin> origins) {
        Type type = Type.array(innermost);
        for (int i = 1; i < counts.size(); i++) {
            type = Type.dense(type);
        }
        return new ArrayValue(type, address, counts.getFirst(), counts.subList(1, counts.size()), origins);
    }

    /** Returns the type of what its memory holds. */
    public Type innermost() {
        Type element = type.element();
        for (int i = 0; i < rowCounts.size(); i++) {
            element = element.element();
        }
        return element;
    }

    /** Returns whether it is surely one that the function has created. */
    public boolean isLocal() {
        boolean local = !origins.isEmpty();
        for (Origin origin : origins) {
            local &= origin.isLocal();
        }
        return local;
    }

    public Scalar length() {
        return new Scalar(is(Type.Kind.VIEW) ? Type.LONG : Type.INT, count);
    }

    public ArrayValue withOrigins(Set<Origin> others) {
        return at(address, others);
    }

    /** Returns an array of the same shape in other memory. */
    public ArrayValue at(Operand otherAddress, Set<Origin> others) {
        return new ArrayValue(type, otherAddress, count, rowCounts, others);
    }

    @Override
    public List<Operand> parts() {
        List<Operand> parts = new ArrayList<>(List.of(address, count));
        parts.addAll(rowCounts);
        return parts;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ArrayValue that
                && address.equals(that.address)
                && count.equals(that.count)
                && rowCounts.equals(that.rowCounts)
                && type.equals(that.type)
                && origins.equals(that.origins);
    }

    @Override
    public int hashCode() {
        return address.hashCode();
    }
}
