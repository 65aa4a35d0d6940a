package dev.kiln.target.internal;

import static java.lang.invoke.MethodHandleInfo.REF_invokeInterface;
import static java.lang.invoke.MethodHandleInfo.REF_invokeStatic;
import static java.lang.invoke.MethodHandleInfo.REF_invokeVirtual;
import static java.lang.invoke.MethodHandleInfo.REF_newInvokeSpecial;

import dev.kiln.target.KilnException;
import dev.kiln.target.internal.PrivateAccess.Call;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The code of a running lambda or method reference. Classes have their internal names, as in {@code java/lang/Math}.
 *
 * @param face the functional interface
 * @param method the name of the interface's method
 * @param kind how the implementation is called: a {@code REF_} constant of {@link java.lang.invoke.MethodHandleInfo}
 * @param owner the class of the implementation, which takes the captured values and then the method's arguments
 * @param markers its interfaces other than the functional one
 */
public record LiveLambda(
        String face, String method, int kind, String owner, String name, String descriptor, List<String> markers) {
    private static final ClassValue<Known> KNOWN = new ClassValue<>() {
        @Override
        protected Known computeValue(Class<?> type) {
            return new Known();
        }
    };

    private static final class Known {
        volatile @Nullable LiveLambda code;
    }

    /** Serialisation describes a lambda with no access to its package. */
    private static final class Interceptor extends ObjectOutputStream {
        @Nullable
        Object replacement;

        Interceptor() throws IOException {
            super(OutputStream.nullOutputStream());
            enableReplaceObject(true);
        }

        @Override
        protected @Nullable Object replaceObject(Object object) {
            replacement = object;
            return null;
        }
    }

    /** Returns whether the JVM made a class for a lambda or a method reference. */
    public static boolean isLambda(Class<?> type) {
        return type.isHidden() && type.isSynthetic() && type.getName().contains("$$Lambda");
    }

    /** Returns the code of an object whose class {@link #isLambda}. */
    public static LiveLambda of(Object lambda) {
        Known known = KNOWN.get(lambda.getClass());
        LiveLambda code = known.code;
        if (code == null) {
            SerializedLambda form = serialized(lambda);
            code = form == null
                    ? ForwardingClass.read(lambda.getClass())
                    : new LiveLambda(
                            form.getFunctionalInterfaceClass(),
                            form.getFunctionalInterfaceMethodName(),
                            form.getImplMethodKind(),
                            form.getImplClass(),
                            form.getImplMethodName(),
                            form.getImplMethodSignature(),
                            markersOf(lambda.getClass()));
            known.code = code;
        }
        return code;
    }

    private static List<String> markersOf(Class<?> type) {
        List<String> markers = new ArrayList<>();
        Class<?>[] interfaces = type.getInterfaces();
        for (int i = 1; i < interfaces.length; i++) {
            markers.add(interfaces[i].getName().replace('.', '/'));
        }
        return markers;
    }

    /** Returns it as the words of a {@link ValueShape}. */
    List<String> words() {
        List<String> words = new ArrayList<>(List.of(face, method, Integer.toString(kind), owner, name, descriptor));
        words.addAll(markers);
        return words;
    }

    /** Reads the words of a {@link ValueShape}. */
    public static LiveLambda ofWords(List<String> words) {
        return new LiveLambda(
                words.get(0),
                words.get(1),
                Integer.parseInt(words.get(2)),
                words.get(3),
                words.get(4),
                words.get(5),
                words.subList(6, words.size()));
    }

    /** Returns the values that a lambda captured, boxed. The receiver of a bound method reference is one. */
    public static @Nullable Object[] captures(Object lambda) {
        LiveClass type = LiveClass.of(lambda.getClass());
        @Nullable Object[] values = new Object[type.fields.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = type.read(lambda, i);
        }
        return values;
    }

    /** Returns the description that a serialisable lambda gives of itself, and null for any other object. */
    public static @Nullable SerializedLambda serialized(Object lambda) {
        if (!(lambda instanceof Serializable)) {
            return null;
        }
        try (var out = new Interceptor()) {
            out.writeObject(lambda);
            return out.replacement instanceof SerializedLambda form ? form : null;
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot tell which method " + lambda + " stands for", e);
        }
    }

    /** Reads the class of a lambda, whose one method unboxes its arguments, calls another, and boxes the result. */
    private static final class ForwardingClass {
        private static final Set<String> BOXES =
                Set.of("Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double");
        private static final Set<String> UNBOXED_BY = Set.of("Boolean", "Character", "Number");

        static LiveLambda read(Class<?> type) {
            Method forwarder = null;
            for (Method method : type.getDeclaredMethods()) {
                if (Modifier.isPublic(method.getModifiers()) && !method.isBridge()) {
                    forwarder = method;
                }
            }
            Call call = implementation(PrivateAccess.calls(type));
            if (forwarder == null || call.owner().equals("java/lang/invoke/MethodHandle")) {
                throw new KilnException("cannot tell which method " + type.getName() + " stands for, because it calls"
                        + " a method handle. Write it as a lambda");
            }
            int given = LiveClass.of(type).fields.size() + forwarder.getParameterCount();
            int kind = call.onInterface() ? REF_invokeInterface : REF_invokeVirtual;
            if (call.name().equals("<init>")) {
                kind = REF_newInvokeSpecial;
            } else if (MethodTypeDesc.ofDescriptor(call.descriptor()).parameterCount() == given) {
                kind = REF_invokeStatic;
            }
            String face = type.getInterfaces()[0].getName().replace('.', '/');
            return new LiveLambda(
                    face, forwarder.getName(), kind, call.owner(), call.name(), call.descriptor(), markersOf(type));
        }

        private static Call implementation(List<Call> calls) {
            // The class's own constructor comes first, and calls Object's.
            List<Call> conversions = new ArrayList<>();
            for (Call call : calls.subList(1, calls.size())) {
                if (!boxes(call) && !unboxes(call)) {
                    return call;
                }
                conversions.add(call);
            }
            // The lambda stands for a conversion itself, as Long::valueOf and Number::intValue do, or for Object::new.
            for (Call call : conversions) {
                if (boxes(call) || call.owner().equals("java/lang/Number")) {
                    return call;
                }
            }
            return calls.getLast();
        }

        private static boolean boxes(Call call) {
            return call.name().equals("valueOf")
                    && call.descriptor().indexOf(')') == 2
                    && BOXES.contains(call.owner().replace("java/lang/", ""));
        }

        private static boolean unboxes(Call call) {
            return call.name().endsWith("Value")
                    && UNBOXED_BY.contains(call.owner().replace("java/lang/", ""));
        }
    }
}
