package dev.kiln.frontend.java.value;

import static dev.kiln.target.portable.IrType.Scalar.I32;
import static dev.kiln.target.portable.IrType.Scalar.I64;
import static dev.kiln.target.portable.IrType.Scalar.PTR;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The exact type of a value. No object exists on the device: a value is a few IR scalars, called its parts. */
public final class Type {
    /** What the parts of a value mean. */
    public enum Kind {
        PRIMITIVE,
        /** A wrapper, such as the {@code Float} parameter of a lambda. It is its primitive. */
        BOX,
        /** An ordinal. */
        ENUM,
        /** The address of a string literal, which only the debug print takes. */
        TEXT,
        /** An address and an {@code int} length. */
        ARRAY,
        /** An address and a {@code long} length. */
        VIEW,
        /** The parts of its fields, in order. */
        RECORD,
        /** The variable arguments of the debug print, held like a record's fields. */
        ARGUMENTS,
        /** The type of a {@link Placeholder}, and of a class that a kernel cannot use. */
        NONE
    }

    public static final Type INT = scalar(Kind.PRIMITIVE, TypeKind.INT.upperBound(), TypeKind.INT);
    public static final Type LONG = scalar(Kind.PRIMITIVE, TypeKind.LONG.upperBound(), TypeKind.LONG);
    public static final Type FLOAT = scalar(Kind.PRIMITIVE, TypeKind.FLOAT.upperBound(), TypeKind.FLOAT);
    public static final Type DOUBLE = scalar(Kind.PRIMITIVE, TypeKind.DOUBLE.upperBound(), TypeKind.DOUBLE);
    public static final Type TEXT = new Type(Kind.TEXT, CD_String, TypeKind.REFERENCE, List.of(), List.of(PTR));
    public static final Type NONE = new Type(Kind.NONE, CD_void, TypeKind.REFERENCE, List.of(), List.of());

    public final Kind kind;

    /** The class of the value on the JVM. */
    public final ClassDesc symbol;

    /** What a primitive, a box or an enum is held as. For any other type it is {@code REFERENCE}. */
    public final TypeKind primitive;

    /** The element of an array or a view, or the fields of a record. */
    public final List<Type> members;

    public final List<IrType.Scalar> parts;

    private Type(Kind kind, ClassDesc symbol, TypeKind primitive, List<Type> members, List<IrType.Scalar> parts) {
        this.kind = kind;
        this.symbol = symbol;
        this.primitive = primitive;
        this.members = members;
        this.parts = parts;
    }

    private static Type scalar(Kind kind, ClassDesc symbol, TypeKind primitive) {
        return new Type(kind, symbol, primitive, List.of(), List.of(Storage.scalarType(primitive.asLoadable())));
    }

    /** Returns the declared type of a field or an element, which may be narrower than its values' type. */
    public static Type declared(TypeKind primitive) {
        return Primitives.isNarrow(primitive)
                ? scalar(Kind.PRIMITIVE, primitive.upperBound(), primitive)
                : computed(primitive);
    }

    /** Returns the type that arithmetic on a primitive works in. */
    public static Type computed(TypeKind primitive) {
        return switch (primitive.asLoadable()) {
            case INT -> INT;
            case LONG -> LONG;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            default -> throw new IllegalArgumentException("a number is expected");
        };
    }

    public static Type box(TypeKind primitive) {
        return scalar(Kind.BOX, Primitives.box(primitive), primitive);
    }

    static Type enumeration(ClassDesc symbol) {
        return scalar(Kind.ENUM, symbol, TypeKind.INT);
    }

    public static Type array(Type element) {
        return new Type(
                Kind.ARRAY, element.symbol.arrayType(), TypeKind.REFERENCE, List.of(element), List.of(PTR, I32));
    }

    static Type view(ClassDesc symbol, TypeKind element) {
        return new Type(Kind.VIEW, symbol, TypeKind.REFERENCE, List.of(declared(element)), List.of(PTR, I64));
    }

    static Type record(ClassDesc symbol, List<Type> fields) {
        return aggregate(Kind.RECORD, symbol, fields);
    }

    static Type arguments(List<Type> elements) {
        return aggregate(Kind.ARGUMENTS, CD_Object.arrayType(), elements);
    }

    private static Type aggregate(Kind kind, ClassDesc symbol, List<Type> fields) {
        List<IrType.Scalar> parts = new ArrayList<>();
        for (Type field : fields) {
            parts.addAll(field.parts);
        }
        return new Type(kind, symbol, TypeKind.REFERENCE, fields, parts);
    }

    public boolean is(Kind wanted) {
        return kind == wanted;
    }

    public boolean isPrimitive() {
        return kind == Kind.PRIMITIVE;
    }

    /** Returns whether a value is one number: a primitive, a box or an enum. */
    public boolean isNumber() {
        return primitive != TypeKind.REFERENCE;
    }

    public boolean isFloating() {
        return Primitives.isFloating(primitive);
    }

    /** Returns whether a value takes two slots of a frame. */
    public boolean isWide() {
        return isPrimitive() && primitive.slotSize() == 2;
    }

    /** Returns the type that a value of this declared type has. */
    public Type computed() {
        return isPrimitive() ? computed(primitive) : this;
    }

    public Type element() {
        return members.getFirst();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Type that
                        && kind == that.kind
                        && symbol.equals(that.symbol)
                        && members.equals(that.members));
    }

    @Override
    public int hashCode() {
        return symbol.hashCode();
    }
}
