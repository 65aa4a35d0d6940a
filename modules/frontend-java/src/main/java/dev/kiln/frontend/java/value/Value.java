package dev.kiln.frontend.java.value;

import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.target.portable.IrType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * What a local variable or a stack slot holds. Immutable. Each part is a constant or a register, so what is known at
 * compile time stays known through fields, lengths and calls.
 *
 * <p>The records here and in {@code ir} that are compared spell out {@code equals}: a record's own is linked when it is
 * first called, which adds milliseconds to a cold start.
 */
public sealed interface Value permits Scalar, ArrayValue, Aggregate, Placeholder {
    Type type();

    /** Returns an operand for each of its type's parts. */
    List<Operand> parts();

    /** Returns where the memory that it refers to may be. */
    default Set<Origin> origins() {
        return Set.of();
    }

    default boolean is(Type.Kind kind) {
        return type().is(kind);
    }

    /** Returns whether it stands for the result of something that was refused, so that using it is no further error. */
    default boolean isRefused() {
        return false;
    }

    /** Puts a value together from its parts. */
    static Value of(Type type, List<? extends Operand> parts, Set<Origin> origins) {
        return take(type, parts.iterator(), origins);
    }

    /** Takes as many parts as a value of a type has. */
    static Value take(Type type, Iterator<? extends Operand> parts, Set<Origin> origins) {
        return switch (type.kind) {
            case PRIMITIVE, BOX, ENUM, TEXT -> new Scalar(type.computed(), parts.next());
            case ARRAY, VIEW -> new ArrayValue(type, parts.next(), parts.next(), origins);
            case RECORD, ARGUMENTS -> {
                List<Value> fields = new ArrayList<>();
                for (Type member : type.members) {
                    fields.add(take(member, parts, origins));
                }
                yield new Aggregate(type, fields);
            }
            case NONE -> Placeholder.REFUSED;
        };
    }

    static Value zero(Type type) {
        List<Operand> parts = new ArrayList<>();
        for (IrType.Scalar part : type.parts) {
            parts.add(new Constant(part, 0));
        }
        return of(type, parts, Set.of());
    }

    /** Returns a value of a type that nothing is known of, for code that will never run. */
    static Value poison(Type type) {
        List<Operand> parts = new ArrayList<>();
        for (IrType.Scalar part : type.parts) {
            parts.add(new Operand.Poison(part));
        }
        return of(type, parts, Set.of());
    }
}
