package dev.kiln.jvm.data;

import dev.kiln.target.KilnException;
import dev.kiln.target.internal.LiveClass;
import dev.kiln.target.internal.PrivateAccess;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes objects from the values of their fields. A constructor has worked on those values once already, and might change
 * them if it ran again. Safe for many threads.
 */
public final class Instances {
    public static final Lookup LOOKUP = PrivateAccess.everywhere();

    private static final MethodHandle ALLOCATE = unsafe("allocateInstance", Object.class);
    private static final MethodHandle IS_UNINITIALIZED = unsafe("shouldBeInitialized", boolean.class);

    private static final ClassValue<List<MethodHandle>> SETTERS = new ClassValue<>() {
        @Override
        protected List<MethodHandle> computeValue(Class<?> type) {
            List<MethodHandle> setters = new ArrayList<>();
            for (Field field : LiveClass.of(type).fields) {
                try {
                    setters.add(LOOKUP.findSetter(field.getDeclaringClass(), field.getName(), field.getType())
                            .asType(MethodType.methodType(void.class, Object.class, Object.class)));
                } catch (ReflectiveOperationException e) {
                    throw unchecked(e);
                }
            }
            return List.copyOf(setters);
        }
    };

    private Instances() {}

    private static MethodHandle unsafe(String method, Class<?> result) {
        try {
            Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
            Object unsafe = LOOKUP.findStaticVarHandle(type, "theUnsafe", type).get();
            return LOOKUP.bind(unsafe, method, MethodType.methodType(result, Class.class));
        } catch (ReflectiveOperationException e) {
            throw unchecked(e);
        }
    }

    /** Returns an object with a value for each of {@link LiveClass#fields}. */
    public static Object of(Class<?> type, @Nullable Object... values) {
        Object object = allocate(type);
        fill(object, values);
        return object;
    }

    public static Object allocate(Class<?> type) {
        try {
            return (Object) ALLOCATE.invokeExact(type);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    public static void fill(Object object, @Nullable Object[] values) {
        List<MethodHandle> setters = SETTERS.get(object.getClass());
        try {
            for (int i = 0; i < values.length; i++) {
                setters.get(i).invokeExact(object, values[i]);
            }
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Initialises a class, and returns false if the calling thread is in the middle of that. */
    public static boolean initialize(Class<?> type) {
        try {
            Class.forName(type.getName(), true, type.getClassLoader());
            return !(boolean) IS_UNINITIALIZED.invokeExact(type);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Returns what to throw for the failure of a lookup, or of a call through a handle. */
    public static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException same
                ? same
                : new KilnException("the device jvm cannot reach a class or a member: " + failure, failure);
    }
}
