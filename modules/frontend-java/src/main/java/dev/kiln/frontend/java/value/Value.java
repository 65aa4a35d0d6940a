package dev.kiln.frontend.java.value;

import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.target.portable.IrType;
import java.lang.constant.ConstantDescs;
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
public sealed interface Value permits Scalar, ArrayValue, Aggregate, Choice, Token, Placeholder {
    @SuppressWarnings("ClassInitializationDeadlock") // Nothing uses a token before it has used this.
    Value NULL = new Token(Type.token(Type.Kind.NULL, ConstantDescs.CD_void, Type.PLAIN));

    static Value text(String literal) {
        return new Token(Type.token(Type.Kind.TEXT, ConstantDescs.CD_String, literal));
    }

    Type type();

    /** Returns an operand for each of its type's parts. */
    List<Operand> parts();

    /** Returns where the memory that it refers to may be. */
    default Set<Origin> origins() {
        return Set.of();
    }

    /** Returns an aggregate's fields, or a choice's options. */
    default List<Value> children() {
        return List.of();
    }

    default Value withChildren(List<Value> others) {
        return this;
    }

    /** Returns the arrays and views that it is or holds, in the order of its parts. */
    default List<ArrayValue> arrays() {
        List<ArrayValue> arrays = new ArrayList<>();
        if (this instanceof ArrayValue array) {
            arrays.add(array);
        } else if (type().hasArrays) {
            for (Value child : children()) {
                arrays.addAll(child.arrays());
            }
        }
        return arrays;
    }

    default boolean is(Type.Kind kind) {
        return type().is(kind);
    }

    /** Returns whether it stands for the result of something that was refused, so that using it is no further error. */
    default boolean isRefused() {
        return false;
    }

    static List<Type> typesOf(List<Value> values) {
        List<Type> types = new ArrayList<>();
        for (Value value : values) {
            types.add(value.type());
        }
        return types;
    }

    /** Puts a value together from its parts. */
    static Value of(Type type, List<? extends Operand> parts, Set<Origin> origins) {
        return take(type, parts.iterator(), origins);
    }

    /** Takes as many parts as a value of a type has. */
    static Value take(Type type, Iterator<? extends Operand> parts, Set<Origin> origins) {
        return switch (type.kind) {
            case PRIMITIVE, BOX, ENUM -> new Scalar(type.computed(), parts.next());
            case TEXT, REFERENCE, NULL, CLASS, MESSAGE, EXCEPTION -> new Token(type);
            case ARRAY, VIEW -> {
                List<Operand> own = new ArrayList<>();
                while (own.size() < type.parts.size()) {
                    own.add(parts.next());
                }
                yield new ArrayValue(type, own.get(0), own.get(1), own.subList(2, own.size()), origins);
            }
            case CHOICE -> {
                List<Operand> flags = new ArrayList<>();
                List<Value> options = new ArrayList<>();
                for (Type member : type.members) {
                    flags.add(parts.next());
                    options.add(take(member, parts, origins));
                }
                yield new Choice(type, flags, options);
            }
            case RECORD, LAMBDA, LIST -> {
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
