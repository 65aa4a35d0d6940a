package dev.kiln.runtime.code;

import dev.kiln.gpu.KernelRef;
import dev.kiln.runtime.memory.Scalars;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.internal.Boxes;
import dev.kiln.target.internal.LiveLambda;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A running method that is to be a kernel, and how each of its arguments is passed. Immutable. */
public final class JavaMethod {
    private static final Object[] NONE = {};

    /** A lambda's class names one method, so one that captures nothing is taken apart only once. */
    private static final ClassValue<Known> KNOWN = new ClassValue<>() {
        @Override
        protected Known computeValue(Class<?> type) {
            return new Known();
        }
    };

    public final KernelModule module;

    /** What messages call it: {@code CLASS#METHOD}. */
    public final String name;

    /** One for each argument: the receiver, then what a lambda captured, then the parameters. */
    public final List<Passing> passing;

    public final @Nullable Object[] captures;

    private final List<Class<?>> types;
    private final boolean takesNoObjects;

    /** What a declared type leaves open. */
    public enum Passing {
        /** Nothing: it is a number or a buffer. */
        PLAIN,
        /** A record of numbers. It is one struct, unless it holds null. */
        STRUCT,
        /** The argument's shape, which the kernel is compiled for. */
        SHAPED
    }

    private static final class Known {
        volatile @Nullable JavaMethod method;
        volatile boolean captures = true;
    }

    private JavaMethod(Class<?> owner, String method, MethodType type, boolean hasReceiver) {
        module = KernelModule.ofMethod(owner, method, type.toMethodDescriptorString());
        name = owner.getName() + "#" + method;
        captures = NONE;
        types = new ArrayList<>(type.parameterList());
        passing = new ArrayList<>();
        for (Class<?> parameter : types) {
            boolean open = isView(parameter)
                    && parameter.getTypeParameters().length > 0
                    && !namesItsRecord(owner, method, type, passing.size());
            passing.add(open ? Passing.SHAPED : passing(parameter));
        }
        if (hasReceiver) {
            types.addFirst(owner);
            passing.addFirst(Passing.SHAPED);
        }
        takesNoObjects = !passing.contains(Passing.SHAPED) && !passing.contains(Passing.STRUCT);
    }

    private JavaMethod(JavaMethod from, @Nullable Object[] captures) {
        module = from.module;
        name = from.name;
        types = from.types;
        passing = from.passing;
        takesNoObjects = from.takesNoObjects;
        this.captures = captures;
    }

    public static JavaMethod of(Method method) {
        return new JavaMethod(
                method.getDeclaringClass(),
                method.getName(),
                MethodType.methodType(method.getReturnType(), method.getParameterTypes()),
                !Modifier.isStatic(method.getModifiers()));
    }

    public static JavaMethod of(KernelRef ref) {
        Known known = KNOWN.get(ref.getClass());
        JavaMethod method = known.method;
        if (method != null && !known.captures) {
            return method;
        }
        SerializedLambda lambda = LiveLambda.serialized(ref);
        if (lambda == null) {
            return ofInstance(ref);
        }
        if (method == null) {
            method = of(lambda, ref.getClass().getClassLoader());
            known.captures = lambda.getCapturedArgCount() > 0;
            known.method = method;
        }
        @Nullable Object[] captures = new Object[lambda.getCapturedArgCount()];
        for (int i = 0; i < captures.length; i++) {
            captures[i] = lambda.getCapturedArg(i);
        }
        return new JavaMethod(method, captures);
    }

    private static JavaMethod of(SerializedLambda lambda, @Nullable ClassLoader loader) {
        String owner = lambda.getImplClass().replace('/', '.');
        String name = lambda.getImplMethodName();
        String descriptor = lambda.getImplMethodSignature();
        int kind = lambda.getImplMethodKind();
        if (kind == MethodHandleInfo.REF_newInvokeSpecial) {
            throw new IllegalArgumentException("a kernel is a method, not the constructor of " + owner);
        }
        try {
            Class<?> type = Class.forName(owner, false, loader);
            return new JavaMethod(
                    type,
                    name,
                    MethodType.fromMethodDescriptorString(descriptor, loader),
                    kind != MethodHandleInfo.REF_invokeStatic);
        } catch (ClassNotFoundException | TypeNotPresentException e) {
            throw new KilnException(
                    "cannot find the classes of " + owner + "#" + name + ". Pass its class file in a KernelModule", e);
        }
    }

    /** An object of a class, as Kotlin may make of a lambda, is the receiver of its own method. */
    private static JavaMethod ofInstance(KernelRef ref) {
        for (Method method : ref.getClass().getMethods()) {
            if (method.getName().equals("invoke") && !method.isBridge()) {
                return new JavaMethod(of(method), new Object[] {ref});
            }
        }
        throw new IllegalArgumentException("a kernel is a method reference or a lambda, not an instance of "
                + ref.getClass().getName());
    }

    /** Returns the declared type of an argument, less its type arguments. */
    public Class<?> typeOf(int argument) {
        return types.get(argument);
    }

    private static Passing passing(Class<?> type) {
        if (type.isArray()) {
            // An array of numbers or of structs is a buffer, or else the front end says why it cannot be.
            return passing(type.componentType()) == Passing.SHAPED ? Passing.SHAPED : Passing.PLAIN;
        }
        if (type.isRecord()) {
            return numbersIn(type, new ArrayList<>()) > 0 ? Passing.STRUCT : Passing.SHAPED;
        }
        return type.isPrimitive() || Boxes.isBox(type) || type.isEnum() || isView(type)
                ? Passing.PLAIN
                : Passing.SHAPED;
    }

    private static boolean isView(Class<?> type) {
        return type.getName().startsWith("dev.kiln.gpu.") && Modifier.isFinal(type.getModifiers());
    }

    /** Returns whether a parameter is declared as a view of one class of records. That of a lambda never is. */
    private static boolean namesItsRecord(Class<?> owner, String name, MethodType type, int parameter) {
        for (Class<?> within = owner; within != null; within = within.getSuperclass()) {
            for (Method method : within.getDeclaredMethods()) {
                if (method.getName().equals(name) && Arrays.equals(method.getParameterTypes(), type.parameterArray())) {
                    return method.getGenericParameterTypes()[parameter] instanceof ParameterizedType view
                            && view.getActualTypeArguments()[0] instanceof Class<?> element
                            && element.isRecord();
                }
            }
        }
        return false;
    }

    /** Returns a positive number if a record has numbers, and a negative one if it has anything else. */
    private static int numbersIn(Class<?> record, List<Class<?>> around) {
        int any = 0;
        around.add(record);
        for (Field field : record.getDeclaredFields()) {
            Class<?> type = field.getType();
            if (Modifier.isStatic(field.getModifiers())) {
                continue;
            }
            int within = type.isRecord() && !around.contains(type) ? numbersIn(type, around) : -1;
            if (within < 0 && !type.isPrimitive() && !type.isEnum()) {
                return -1;
            }
            any |= within == 0 ? 0 : 1;
        }
        around.removeLast();
        return any;
    }

    /** Returns whether it takes only numbers and buffers and has captured only numbers, so that it has one form. */
    public boolean isPlain() {
        for (Object value : captures) {
            if (value == null || Scalars.typeOf(value) == null) {
                return false;
            }
        }
        return takesNoObjects;
    }
}
