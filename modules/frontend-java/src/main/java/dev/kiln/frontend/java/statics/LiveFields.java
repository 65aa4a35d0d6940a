package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.target.CompileException;
import java.lang.constant.ClassDesc;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Reads static fields of classes that are running in this JVM, where their package is open. */
public final class LiveFields {
    private static final int MAX_DEPTH = 64;

    private final IdentityHashMap<Object, Datum> copies = new IdentityHashMap<>();

    /** Returns a field's value, or {@link Datum#UNKNOWN} if it cannot be read. */
    public Object read(ClassLoader loader, FieldInfo field) {
        try {
            Field live = Class.forName(Names.display(field.owner.type), false, loader)
                    .getDeclaredField(field.name);
            live.setAccessible(true);
            return copy(live.get(null), 0);
        } catch (ReflectiveOperationException | InaccessibleObjectException | LinkageError unreadable) {
            return Datum.UNKNOWN;
        }
    }

    /** Returns whether this thread is compiling from inside the class's initialiser, whose later fields are unset. */
    public static boolean isInitializing(ClassInfo owner) {
        String name = Names.display(owner.type);
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")
                        && frame.getClassName().equals(name)));
    }

    @SuppressWarnings("EnumOrdinal") // On the device a constant is its ordinal.
    private Object copy(@Nullable Object value, int depth) throws IllegalAccessException {
        if (value == null || depth > MAX_DEPTH) {
            return Datum.UNKNOWN;
        }
        Class<?> type = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        ClassDesc symbol = type.describeConstable().orElse(null);
        if (symbol == null) {
            return Datum.UNKNOWN;
        }
        if (Primitives.boxedBy(symbol) != null) {
            return Datum.number(value);
        }
        Datum datum = copies.get(value);
        if (datum != null) {
            return datum;
        }
        int length = type.isArray() ? Array.getLength(value) : 0;
        if (!type.isArray() && !type.isRecord() && !type.isEnum()) {
            return Datum.UNKNOWN;
        }
        if (length > Datum.MAX_ELEMENTS) {
            throw new CompileException("a constant table has " + length + " elements, and the limit is "
                    + Datum.MAX_ELEMENTS + ". Pass it as an array parameter");
        }
        datum = new Datum(symbol, length);
        copies.put(value, datum);
        for (int i = 0; i < length; i++) {
            datum.elements[i] = copy(Array.get(value, i), depth + 1);
        }
        if (value instanceof Enum<?> constant) {
            datum.fields.put(Datum.ORDINAL, constant.ordinal());
        }
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                field.setAccessible(true);
                datum.fields.put(field.getName(), copy(field.get(value), depth + 1));
            }
        }
        return datum;
    }
}
