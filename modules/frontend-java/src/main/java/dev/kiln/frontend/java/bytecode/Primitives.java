package dev.kiln.frontend.java.bytecode;

import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@link TypeKind} does not say of the primitive types. */
public final class Primitives {
    public static final List<TypeKind> ALL = List.of(
            TypeKind.BOOLEAN,
            TypeKind.BYTE,
            TypeKind.SHORT,
            TypeKind.CHAR,
            TypeKind.INT,
            TypeKind.LONG,
            TypeKind.FLOAT,
            TypeKind.DOUBLE);

    private Primitives() {}

    /** Returns the kind of a primitive type, and null for {@code void} and for references. */
    public static @Nullable TypeKind kindOf(ClassDesc type) {
        return type.isPrimitive() && !type.equals(CD_void) ? TypeKind.from(type) : null;
    }

    public static ClassDesc box(TypeKind kind) {
        return switch (kind) {
            case BOOLEAN -> CD_Boolean;
            case BYTE -> CD_Byte;
            case SHORT -> CD_Short;
            case CHAR -> CD_Character;
            case INT -> CD_Integer;
            case LONG -> CD_Long;
            case FLOAT -> CD_Float;
            case DOUBLE -> CD_Double;
            case REFERENCE, VOID -> throw new IllegalArgumentException("a number is expected");
        };
    }

    public static @Nullable TypeKind boxedBy(ClassDesc type) {
        for (TypeKind kind : ALL) {
            if (box(kind).equals(type)) {
                return kind;
            }
        }
        return null;
    }

    public static boolean isFloating(TypeKind kind) {
        return kind == TypeKind.FLOAT || kind == TypeKind.DOUBLE;
    }

    /** Returns whether the JVM widens this type to an {@code int} before it computes with it. */
    public static boolean isNarrow(TypeKind kind) {
        return kind.asLoadable() != kind;
    }
}
