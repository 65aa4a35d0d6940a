package dev.kiln.frontend.java.value;

import dev.kiln.frontend.java.ir.Operand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object that has dissolved into the values of its fields. */
public record Aggregate(Type type, List<Value> fields) implements Value {
    /** Returns the array that javac builds for variable arguments, with the elements stored so far. */
    public static Aggregate arguments(List<Value> elements) {
        List<Type> types = new ArrayList<>();
        for (Value element : elements) {
            types.add(element.type());
        }
        return new Aggregate(Type.arguments(types), elements);
    }

    public Aggregate withField(int index, Value value) {
        List<Value> changed = new ArrayList<>(fields);
        changed.set(index, value);
        return new Aggregate(type, changed);
    }

    @Override
    public List<Operand> parts() {
        List<Operand> parts = new ArrayList<>();
        for (Value field : fields) {
            parts.addAll(field.parts());
        }
        return parts;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Aggregate that && type.equals(that.type) && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }
}
