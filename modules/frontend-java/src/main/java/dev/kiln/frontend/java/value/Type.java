package dev.kiln.frontend.java.value;

import static dev.kiln.target.portable.IrType.Scalar.I32;
import static dev.kiln.target.portable.IrType.Scalar.I64;
import static dev.kiln.target.portable.IrType.Scalar.PTR;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.target.internal.Dissection;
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
        /** A string literal. */
        TEXT,
        /** An address and an {@code int} length, and then the further lengths if it is dense. */
        ARRAY,
        /** An address and a {@code long} length. */
        VIEW,
        /** The parts of the fields of a record or another object, in order. */
        RECORD,
        /** The parts of what a lambda captured. */
        LAMBDA,
        /** The parts of an array's elements, which may be of unlike types. */
        LIST,
        /** A flag and the parts of each of the things that a reference may be. */
        CHOICE,
        /** Names an object whose fields can change. Those are not its parts. */
        REFERENCE,
        NULL,
        /** A class literal. */
        CLASS,
        /** A concatenation, of which only the constant parts are known. It can be nothing but an exception's message. */
        MESSAGE,
        /** An exception that has yet to be thrown. */
        EXCEPTION,
        /** The type of a {@link Placeholder}, and of a class that a kernel cannot use. */
        NONE
    }

    /** The limits on the {@link #size} and the {@link #depth} of an object, wherever it is made. */
    public static final int MAX_SIZE = 4096;

    public static final int MAX_DEPTH = Dissection.MAX_DEPTH;

    /** The detail of a type that needs none. */
    static final Object PLAIN = false;

    private static final Object NULLABLE = true;

    public static final Type INT = scalar(Kind.PRIMITIVE, TypeKind.INT.upperBound(), TypeKind.INT);
    public static final Type LONG = scalar(Kind.PRIMITIVE, TypeKind.LONG.upperBound(), TypeKind.LONG);
    public static final Type FLOAT = scalar(Kind.PRIMITIVE, TypeKind.FLOAT.upperBound(), TypeKind.FLOAT);
    public static final Type DOUBLE = scalar(Kind.PRIMITIVE, TypeKind.DOUBLE.upperBound(), TypeKind.DOUBLE);
    public static final Type NONE = token(Kind.NONE, CD_void, PLAIN);

    public final Kind kind;

    /** The class of the value on the JVM. */
    public final ClassDesc symbol;

    /** What a primitive, a box or an enum is held as. For any other type it is {@code REFERENCE}. */
    public final TypeKind primitive;

    /** The element of an array or a view, the fields of an aggregate, or the options of a choice. */
    public final List<Type> members;

    public final List<IrType.Scalar> parts;

    /** How many types it is made of, itself included, and how deep they are nested. */
    public final int size;

    public final int depth;

    /** Whether it is or holds a reference to a mutable object, and likewise an array or a view. */
    public final boolean hasReferences;

    public final boolean hasArrays;

    /** What else sets it apart: a token's content, a lambda's code, a constant's identity, a dense array's rank. */
    final Object detail;

    private final int hash;

    private Type(
            Kind kind,
            ClassDesc symbol,
            TypeKind primitive,
            Object detail,
            List<Type> members,
            List<IrType.Scalar> parts) {
        this.kind = kind;
        this.symbol = symbol;
        this.primitive = primitive;
        this.detail = detail;
        this.members = members;
        this.parts = parts;
        int count = 1;
        int deepest = 0;
        boolean references = kind == Kind.REFERENCE;
        boolean arrays = kind == Kind.ARRAY || kind == Kind.VIEW;
        int code = 31 * symbol.hashCode() + detail.hashCode();
        for (Type member : members) {
            count += member.size;
            deepest = Math.max(deepest, member.depth);
            references |= member.hasReferences;
            arrays |= member.hasArrays;
            code = 31 * code + member.computed().hash;
        }
        size = count;
        depth = deepest + 1;
        hasReferences = references;
        hasArrays = arrays;
        hash = code;
    }

    static Type token(Kind kind, ClassDesc symbol, Object detail) {
        return new Type(kind, symbol, TypeKind.REFERENCE, detail, List.of(), List.of());
    }

    private static Type scalar(Kind kind, ClassDesc symbol, TypeKind primitive) {
        return new Type(kind, symbol, primitive, PLAIN, List.of(), List.of(Storage.scalarType(primitive.asLoadable())));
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
                Kind.ARRAY, element.symbol.arrayType(), TypeKind.REFERENCE, PLAIN, List.of(element), List.of(PTR, I32));
    }

    /** Returns the type of an array whose rows lie within it. */
    static Type dense(Type row) {
        List<IrType.Scalar> parts = new ArrayList<>(row.parts);
        parts.add(I32);
        return new Type(Kind.ARRAY, row.symbol.arrayType(), TypeKind.REFERENCE, parts.size(), List.of(row), parts);
    }

    static Type view(ClassDesc symbol, Type element) {
        return new Type(Kind.VIEW, symbol, TypeKind.REFERENCE, PLAIN, List.of(element), List.of(PTR, I64));
    }

    static Type record(ClassDesc symbol, List<Type> fields) {
        return aggregate(Kind.RECORD, symbol, PLAIN, fields);
    }

    static Type aggregate(Kind kind, ClassDesc symbol, Object detail, List<Type> fields) {
        List<IrType.Scalar> parts = new ArrayList<>();
        for (Type field : fields) {
            parts.addAll(field.parts);
        }
        return new Type(kind, symbol, TypeKind.REFERENCE, detail, fields, parts);
    }

    /** A choice of one option has that option's class. */
    static Type choice(List<Type> options, boolean nullable) {
        List<IrType.Scalar> parts = new ArrayList<>();
        for (Type option : options) {
            parts.add(IrType.Scalar.I1);
            parts.addAll(option.parts);
        }
        ClassDesc symbol = options.size() == 1 ? options.getFirst().symbol : CD_Object;
        return new Type(Kind.CHOICE, symbol, TypeKind.REFERENCE, nullable ? NULLABLE : PLAIN, options, parts);
    }

    /** Returns the type of an array's element that is null or one of some types. */
    public static Type choice(ClassDesc declared, List<Type> options) {
        return new Type(Kind.CHOICE, declared, TypeKind.REFERENCE, NULLABLE, options, choice(options, true).parts);
    }

    public boolean isNullable() {
        return kind == Kind.NULL || (kind == Kind.CHOICE && detail.equals(NULLABLE));
    }

    /** Returns whether values of the two types merge into one value, where others would become a choice. */
    public boolean mergesWith(Type other) {
        return (kind == Kind.ARRAY || kind == Kind.VIEW) ? equals(other) : isLike(other);
    }

    private boolean isLike(Type other) {
        return kind == other.kind
                && symbol.equals(other.symbol)
                && detail.equals(other.detail)
                && members.size() == other.members.size();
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

    /** A field's declared type and the type of its value count as the same, since the class tells the first. */
    @Override
    public boolean equals(@Nullable Object other) {
        if (this == other) {
            return true;
        }
        if (!(other instanceof Type that) || hash != that.hash || !isLike(that)) {
            return false;
        }
        for (int i = 0; i < members.size(); i++) {
            if (!members.get(i).computed().equals(that.members.get(i).computed())) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
