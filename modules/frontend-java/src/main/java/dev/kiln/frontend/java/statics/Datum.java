package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.bytecode.Primitives;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/** An array or an object that a static field holds. Its contents are numbers, other data, or {@link #UNKNOWN}. */
public final class Datum {
    /** Stands for null, and for any value that cannot be worked out. */
    public static final Object UNKNOWN = new Object();

    public static final int MAX_ELEMENTS = 1 << 20;

    /** The key among the fields for an enum constant's ordinal. */
    public static final String ORDINAL = "<ordinal>";

    public final ClassDesc type;
    public final Object[] elements;
    public final Map<String, Object> fields = new HashMap<>();

    /** Whether it is a record or an enum constant, whose own fields no other code can change. */
    boolean immutable;

    private boolean spoiled;

    Datum(ClassDesc type, int length) {
        this.type = type;
        elements = new Object[length];
    }

    public boolean isSpoiled() {
        return spoiled;
    }

    /** Notes that code which was not followed may have changed a value, or anything in it. */
    static void spoil(Object value) {
        var work = new ArrayDeque<>(List.of(value));
        var seen = new HashSet<Datum>();
        while (!work.isEmpty()) {
            if (work.remove() instanceof Datum datum && !datum.spoiled && seen.add(datum)) {
                datum.spoiled = !datum.immutable;
                work.addAll(datum.fields.values());
                Collections.addAll(work, datum.elements);
            }
        }
    }

    /** Returns a primitive's wrapper as the number that the JVM computes with, and any other value as it is. */
    static Object number(Object boxed) {
        if (boxed instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        if (boxed instanceof Character letter) {
            return (int) letter;
        }
        return boxed instanceof Byte || boxed instanceof Short ? (Object) ((Number) boxed).intValue() : boxed;
    }

    /** Returns what a field or an element holds before it is assigned. */
    public static Object initial(ClassDesc type) {
        TypeKind primitive = Primitives.kindOf(type);
        return primitive == null ? UNKNOWN : Folding.convert(0, primitive);
    }
}
