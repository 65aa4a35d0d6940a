package dev.kiln.frontend.java.statics;

import static java.lang.constant.ConstantDescs.CD_List;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.Lambda;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.linkage.JdkMethods;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.target.KilnException;
import dev.kiln.target.internal.LiveClass;
import dev.kiln.target.internal.LiveLambda;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies the static fields of classes that are running in this JVM, where their package is open. */
final class LiveFields {
    private final Classes classes;
    private final ClassLoader loader;
    private final IdentityHashMap<Object, Datum> copies = new IdentityHashMap<>();

    LiveFields(Classes classes, ClassLoader loader) {
        this.classes = classes;
        this.loader = loader;
    }

    /**
     * Returns a static field's value, or that of a field of the object in it, or {@link Datum#UNKNOWN} if it cannot be
     * read.
     */
    Object read(FieldInfo field, @Nullable FieldInfo within) {
        try {
            Object value = reflect(field).get(null);
            if (within == null || value == null) {
                return copy(value, field.type.isPrimitive(), 0);
            }
            return copy(reflect(within).get(value), within.type.isPrimitive(), 0);
        } catch (ReflectiveOperationException
                | InaccessibleObjectException
                | IllegalArgumentException
                | LinkageError unreadable) {
            return Datum.UNKNOWN;
        } catch (Unfit unfit) {
            copies.values().removeIf(datum -> datum.spoiled);
            throw unfit;
        }
    }

    private Field reflect(FieldInfo field) throws ReflectiveOperationException {
        Field live =
                Class.forName(Names.display(field.owner.type), false, loader).getDeclaredField(field.name);
        live.setAccessible(true);
        return live;
    }

    /** Returns whether this thread is compiling from inside the class's initialiser, whose later fields are unset. */
    static boolean isInitializing(ClassInfo owner) {
        String name = Names.display(owner.type);
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")
                        && frame.getClassName().equals(name)));
    }

    private Object copy(@Nullable Object value, boolean primitive, int depth) {
        if (value == null) {
            return Datum.NULL;
        }
        if (primitive || value instanceof String) {
            return primitive ? Datum.number(value) : value;
        }
        if (value instanceof Class<?> named && !named.isHidden()) {
            return Token.ofClass(Names.of(named));
        }
        Datum datum = copies.get(value);
        if (datum == null) {
            if (depth > Type.MAX_DEPTH) {
                throw Unfit.tooLarge();
            }
            datum = empty(value);
            copies.put(value, datum);
            // It stays so if something in it is refused.
            datum.spoiled = true;
            fill(datum, value, depth + 1);
            datum.spoiled = false;
        }
        return datum;
    }

    @SuppressWarnings("EnumOrdinal") // On the device a constant is its ordinal.
    private static Datum empty(Object value) {
        Class<?> type = value.getClass();
        if (type.isHidden() && LiveLambda.isLambda(type)) {
            return Datum.lambda(
                    codeOf(value), Collections.nCopies(LiveClass.of(type).fields.size(), Datum.UNKNOWN));
        }
        if (value instanceof List<?> list && LiveClass.isImmutableList(type)) {
            return new Datum(CD_List, list.size());
        }
        ClassDesc symbol = type.describeConstable().orElse(null);
        if (symbol == null) {
            throw new Unfit("an object of the hidden class " + type.getName() + ", whose code cannot be read");
        }
        TypeKind boxed = Primitives.boxedBy(symbol);
        if (boxed != null) {
            return Datum.box(boxed, Datum.number(value));
        }
        int length = type.isArray() ? Array.getLength(value) : 0;
        if (length > Datum.MAX_ELEMENTS) {
            throw new Unfit("a table of " + length + " elements, and the limit is " + Datum.MAX_ELEMENTS);
        }
        var datum = new Datum(symbol, length);
        datum.ordinal = value instanceof Enum<?> constant ? constant.ordinal() : -1;
        return datum;
    }

    private static Lambda codeOf(Object lambda) {
        try {
            return Lambda.of(LiveLambda.of(lambda));
        } catch (KilnException e) {
            throw new Unfit("a lambda that cannot be read (" + e.getMessage() + ")");
        }
    }

    private void fill(Datum datum, Object value, int depth) {
        Class<?> type = value.getClass();
        if (type.isArray()) {
            boolean primitive = type.componentType().isPrimitive();
            for (int i = 0; i < datum.elements.length; i++) {
                datum.elements[i] = copy(Array.get(value, i), primitive, depth);
            }
        } else if (datum.isList()) {
            Arrays.setAll(datum.elements, i -> copy(((List<?>) value).get(i), false, depth));
        } else if (datum.code != null || isConstantObject(datum, type)) {
            LiveClass live = LiveClass.of(type);
            for (int i = 0; i < live.fields.size(); i++) {
                Field field = live.fields.get(i);
                Object part = copy(live.read(value, i), field.getType().isPrimitive(), depth);
                ClassInfo owner = datum.code != null ? null : classes.find(Names.of(field.getDeclaringClass()));
                FieldInfo declared = owner == null ? null : owner.fields.get(field.getName());
                if (datum.code != null) {
                    datum.elements[i] = part;
                } else if (declared != null) {
                    datum.fields.put(declared, part);
                }
            }
        }
    }

    /** Any other is refused by its class alone, so what it holds is left unread. An enum constant's is read on demand. */
    private static boolean isConstantObject(Datum datum, Class<?> type) {
        boolean constant = datum.ordinal < 0;
        for (Class<?> owner = type; constant && owner != Object.class && owner != Record.class; ) {
            constant = !Library.isJdk(Names.of(owner)) || JdkMethods.isOpen(Names.of(owner));
            for (Field field : constant ? owner.getDeclaredFields() : new Field[0]) {
                constant &= Modifier.isStatic(field.getModifiers())
                        || Modifier.isFinal(field.getModifiers())
                        || Library.isReflectionCache(Names.of(owner), field.getName());
            }
            owner = owner.getSuperclass();
        }
        return constant;
    }
}
