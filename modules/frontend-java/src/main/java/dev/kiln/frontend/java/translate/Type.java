package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The exact type of a value. No object exists on the device: a value is a few IR scalars, called its parts. */
final class Type {
    enum Kind {
        PRIMITIVE,
        /** A wrapper, such as the {@code Float} parameter of a lambda. It is its primitive. */
        BOX,
        /** An address and an {@code int} length. */
        ARRAY,
        /** An address and a {@code long} length. */
        VIEW,
        /** The parts of its fields, in order. */
        RECORD,
        /** An ordinal. */
        ENUM,
        /** The address of a string literal, which only the debug print takes. */
        TEXT,
        /** The variable arguments of the debug print, laid out like a record. */
        ARGUMENTS,
        /** A record whose constructor has not run; the descriptor tells one {@code new} from another. */
        UNBUILT,
        /** The record that a constructor is filling. */
        THIS,
        /** What an operation gave that was refused. Using it is no further error. */
        REFUSED,
        /** A value that cannot be used, for the reason in the descriptor. Leaving it alone is no error. */
        UNUSABLE
    }

    static final Type INT = primitive(Primitive.INT);
    static final Type LONG = primitive(Primitive.LONG);
    static final Type FLOAT = primitive(Primitive.FLOAT);
    static final Type DOUBLE = primitive(Primitive.DOUBLE);
    static final Type TEXT = new Type(Kind.TEXT, "Ljava/lang/String;", List.of("ptr"), null, List.of());
    static final Type REFUSED = marker(Kind.REFUSED, "refused");

    final Kind kind;
    final String descriptor;

    /** The IR types of the parts. */
    final List<String> parts;

    /** The element of an array or a view, the content of a box, or the fields of a record. */
    final List<Type> members;

    private final @Nullable Primitive primitive;

    private Type(Kind kind, String descriptor, List<String> parts, @Nullable Primitive primitive, List<Type> members) {
        this.kind = kind;
        this.descriptor = descriptor;
        this.parts = parts;
        this.primitive = primitive;
        this.members = members;
    }

    /** Returns a declared type. Values narrower than an {@code int} have the type {@link #INT}. */
    static Type primitive(Primitive primitive) {
        String part = primitive.size < 4 ? "i32" : primitive.stored;
        return new Type(Kind.PRIMITIVE, primitive.descriptor, List.of(part), primitive, List.of());
    }

    static Type box(Primitive primitive) {
        Type content = primitive(primitive);
        return new Type(Kind.BOX, "L" + primitive.box + ";", content.parts, primitive, List.of(content));
    }

    static Type array(Type element) {
        return new Type(Kind.ARRAY, "[" + element.descriptor, List.of("ptr", "i32"), null, List.of(element));
    }

    static Type view(String descriptor, Primitive element) {
        return new Type(Kind.VIEW, descriptor, List.of("ptr", "i64"), null, List.of(primitive(element)));
    }

    static Type enumeration(String descriptor) {
        return new Type(Kind.ENUM, descriptor, List.of("i32"), Primitive.INT, List.of());
    }

    static Type aggregate(Kind kind, String descriptor, List<Type> fields) {
        List<String> parts = new ArrayList<>();
        for (Type field : fields) {
            parts.addAll(field.parts);
        }
        return new Type(kind, descriptor, parts, null, fields);
    }

    static Type marker(Kind kind, String descriptor) {
        return new Type(kind, descriptor, List.of(), null, List.of());
    }

    /** Returns what a primitive, a box or an enum is held as. */
    Primitive scalar() {
        return Objects.requireNonNull(primitive, "a number is expected");
    }

    boolean isPrimitive() {
        return kind == Kind.PRIMITIVE;
    }

    boolean isWide() {
        return isPrimitive() && scalar().size == 8;
    }

    /** Returns the type that arithmetic on a primitive works in. */
    static Type computed(Primitive primitive) {
        return switch (primitive) {
            case LONG -> LONG;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            default -> INT;
        };
    }

    /** Returns the type that a value of this declared type has. */
    Type computed() {
        return isPrimitive() ? computed(scalar()) : this;
    }

    Type element() {
        return members.getFirst();
    }

    /** Returns the internal name of a reference type. */
    String className() {
        return descriptor.startsWith("L") ? descriptor.substring(1, descriptor.indexOf(';')) : descriptor;
    }

    /** Returns the index of a field's first part. */
    int offset(int field) {
        int offset = 0;
        for (Type member : members.subList(0, field)) {
            offset += member.parts.size();
        }
        return offset;
    }

    /** Returns the IR type of an array element of this type. */
    String stored() {
        return isPrimitive() ? scalar().stored : struct(parts);
    }

    static String struct(List<String> types) {
        return "{" + String.join(", ", types) + "}";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Type that && kind == that.kind && descriptor.equals(that.descriptor);
    }

    @Override
    public int hashCode() {
        return descriptor.hashCode();
    }
}
