package dev.kiln.target.internal;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The instance fields of a running class, whether or not its package is open. Safe for many threads. */
public final class LiveClass {
    private static final ClassValue<LiveClass> KNOWN = new ClassValue<>() {
        @Override
        protected LiveClass computeValue(Class<?> type) {
            return new LiveClass(type);
        }
    };

    /** A superclass's come first. Those of a lambda's class are the values that it captured. */
    public final List<Field> fields;

    /** Null where reflection can read the field. */
    private final @Nullable MethodHandle[] getters;

    private LiveClass(Class<?> type) {
        List<Field> all = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            int next = 0;
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    all.add(next++, field);
                }
            }
        }
        fields = List.copyOf(all);
        getters = new MethodHandle[all.size()];
        for (int i = 0; i < getters.length; i++) {
            getters[i] = all.get(i).trySetAccessible() ? null : PrivateAccess.getter(all.get(i));
        }
    }

    /** Returns whether a list's class is one of those behind {@code List.of}. */
    public static boolean isImmutableList(Class<?> type) {
        return type.getName().startsWith("java.util.Immutable");
    }

    public static LiveClass of(Class<?> type) {
        return KNOWN.get(type);
    }

    /** Returns the value of one of {@link #fields}, boxed. No code of the object's runs, not even an accessor. */
    public @Nullable Object read(Object object, int field) {
        MethodHandle getter = getters[field];
        try {
            return getter == null ? fields.get(field).get(object) : (Object) getter.invokeExact(object);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw new AssertionError("cannot read " + fields.get(field), checked);
        }
    }
}
