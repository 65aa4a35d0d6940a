package dev.kiln.frontend.java.statics;

import static java.lang.constant.ConstantDescs.CD_List;

import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.bytecode.Lambda;
import dev.kiln.frontend.java.bytecode.Primitives;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An array or an object that a static field holds. Each of its contents is another datum, a string, a class's token,
 * {@link #NULL}, {@link #UNKNOWN}, or a primitive as the {@link Number} that the JVM computes with.
 */
public final class Datum {
    /** Stands for any value that cannot be worked out. */
    static final Object UNKNOWN = new Object();

    static final Object NULL = new Object();

    public static final int MAX_ELEMENTS = 1 << 20;

    final ClassDesc type;

    /** An array's or a list's elements, what a lambda captured, or the number in a box. */
    final Object[] elements;

    final Map<FieldInfo, Object> fields = new HashMap<>();

    @Nullable
    Lambda code;

    /** Negative unless it is an enum constant. */
    int ordinal = -1;

    /** Whether code that was not followed has had it, so that only its final fields are still known. */
    boolean spoiled;

    Datum(ClassDesc type, int length) {
        this.type = type;
        elements = new Object[length];
    }

    static Datum box(TypeKind kind, Number number) {
        var box = new Datum(Primitives.box(kind), 1);
        box.elements[0] = number;
        return box;
    }

    static Datum lambda(Lambda code, List<Object> captures) {
        var lambda = new Datum(code.type(), captures.size());
        captures.toArray(lambda.elements);
        lambda.code = code;
        return lambda;
    }

    /** Returns what {@code List.of} does. */
    static Datum list(List<Object> elements) {
        var list = new Datum(CD_List, elements.size());
        elements.toArray(list.elements);
        return list;
    }

    boolean isList() {
        return code == null && type.equals(CD_List);
    }

    boolean isBox() {
        return Primitives.boxedBy(type) != null;
    }

    /** Returns a primitive's wrapper as the number that the JVM computes with. */
    static Number number(Object boxed) {
        if (boxed instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        if (boxed instanceof Character letter) {
            return (int) letter;
        }
        var number = (Number) boxed;
        return boxed instanceof Byte || boxed instanceof Short ? (Number) number.intValue() : number;
    }

    /** Returns what a field or an element holds before it is assigned. */
    static Object initial(ClassDesc type) {
        TypeKind primitive = Primitives.kindOf(type);
        return primitive == null ? NULL : Folding.convert(0, primitive);
    }
}
