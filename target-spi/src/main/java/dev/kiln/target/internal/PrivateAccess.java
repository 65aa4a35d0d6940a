package dev.kiln.target.internal;

import dev.kiln.target.KilnException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads what reflection does not give: the fields of a class whose package is closed, such as the lambda that
 * {@code Function.andThen} returns, and the methods that a hidden class calls. The device {@code jvm} also
 * makes objects with it, as deserialisation does, and schedules its virtual threads.
 *
 * <p>It rests on {@code sun.reflect.ReflectionFactory}, which the JDK exports for serialisation libraries, and which
 * can call the constructor of a {@link Lookup}. That needs no flag and no native code. The alternative, JVMTI, would
 * slow down every virtual thread of the process from then on.
 */
public final class PrivateAccess {
    private PrivateAccess() {}

    /** A method in a constant pool, with its class's internal name. */
    record Call(String owner, String name, String descriptor, boolean onInterface) {}

    /** Returns a lookup that may reach any member of any class. */
    public static Lookup everywhere() {
        try {
            return (Lookup) within(Lookup.class)
                    .findStaticVarHandle(Lookup.class, "IMPL_LOOKUP", Lookup.class)
                    .get();
        } catch (ReflectiveOperationException e) {
            throw new KilnException(
                    "this Java runtime does not let Kiln reach private members. Add the module jdk.unsupported", e);
        }
    }

    /** Returns a handle that takes an object and gives the field's value, boxed. */
    static MethodHandle getter(Field field) {
        try {
            return within(field.getDeclaringClass())
                    .unreflectGetter(field)
                    .asType(MethodType.methodType(Object.class, Object.class));
        } catch (ReflectiveOperationException e) {
            Class<?> owner = field.getDeclaringClass();
            throw new KilnException(
                    "this Java runtime does not let Kiln read the fields of " + owner.getName() + ". Open the package "
                            + owner.getPackageName() + " to Kiln, or add the module jdk.unsupported",
                    e);
        }
    }

    /** Returns the methods that a class names, in the order of its constant pool. */
    static List<Call> calls(Class<?> type) {
        try {
            Class<?> poolType = Class.forName("jdk.internal.reflect.ConstantPool");
            Object pool = method(Class.class, "getConstantPool").invoke(type);
            MethodHandle tagAt = method(poolType, "getTagAt", int.class);
            MethodHandle memberAt = method(poolType, "getMemberRefInfoAt", int.class);
            int size = (int) method(poolType, "getSize").invoke(pool);
            List<Call> calls = new ArrayList<>();
            for (int i = 1; i < size; i++) {
                String tag = ((Enum<?>) tagAt.invoke(pool, i)).name();
                if (tag.endsWith("METHODREF")) {
                    String[] member = (String[]) memberAt.invoke(pool, i);
                    calls.add(new Call(member[0], member[1], member[2], tag.startsWith("INTERFACE")));
                }
            }
            return calls;
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new KilnException(
                    "this Java runtime does not tell which method " + type.getName() + " stands for."
                            + " Let the lambda's interface extend Serializable, or add the module jdk.unsupported",
                    e);
        }
    }

    private static MethodHandle method(Class<?> owner, String name, Class<?>... parameters)
            throws ReflectiveOperationException {
        return within(owner).unreflect(owner.getDeclaredMethod(name, parameters));
    }

    private static Lookup within(Class<?> type) throws ReflectiveOperationException {
        // By reflection, because javac's warning about this class cannot be suppressed.
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        var constructor =
                (Constructor<?>) factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                        .invoke(
                                factory.getMethod("getReflectionFactory").invoke(null),
                                Lookup.class,
                                Lookup.class.getDeclaredConstructor(Class.class));
        return (Lookup) constructor.newInstance(type);
    }
}
