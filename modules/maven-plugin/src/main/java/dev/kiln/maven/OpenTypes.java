package dev.kiln.maven;

import dev.kiln.gpu.KernelRef;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Tells the kernels that cannot be compiled from their declared types alone. That is no error of theirs. */
final class OpenTypes {
    private OpenTypes() {}

    /** Returns whether a method has an argument of which only a launch knows the class, such as an interface. */
    static boolean dependsOnLaunch(String method, ClassLoader loader) {
        int descriptor = method.indexOf('(');
        try {
            Class<?> owner = Class.forName(method.substring(0, method.indexOf('#')), false, loader);
            MethodType type = MethodType.fromMethodDescriptorString(method.substring(descriptor), loader);
            Method declared = owner.getDeclaredMethod(
                    method.substring(method.indexOf('#') + 1, descriptor), type.parameterArray());
            return (!Modifier.isStatic(declared.getModifiers()) && isOpen(owner, Set.of()))
                    || Stream.of(declared.getGenericParameterTypes()).anyMatch(given -> isOpen(given, Set.of()));
        } catch (ReflectiveOperationException | TypeNotPresentException | LinkageError _) {
            return false; // The compiler says what is missing.
        }
    }

    private static boolean isOpen(Type generic, Set<Class<?>> around) {
        if (generic instanceof ParameterizedType applied) {
            Class<?> raw = (Class<?>) applied.getRawType();
            // Only a method's own parameter says which records its view has.
            return isOpen(isView(raw) && around.isEmpty() ? applied.getActualTypeArguments()[0] : raw, around);
        }
        if (!(generic instanceof Class<?> type) || around.contains(type)) {
            return true;
        }
        if (type.isArray()) {
            return isOpen(type.getComponentType(), around);
        }
        if (type.isPrimitive() || type.isEnum() || MethodType.methodType(type).hasWrappers()) {
            return false;
        }
        if (isView(type)) {
            return type.getTypeParameters().length > 0 || Modifier.isAbstract(type.getModifiers());
        }
        Set<Class<?>> within = new HashSet<>(around);
        within.add(type);
        return Modifier.isAbstract(type.getModifiers())
                || type.getClassLoader() == null
                || Stream.of(type.getDeclaredFields())
                        .anyMatch(field ->
                                !Modifier.isStatic(field.getModifiers()) && isOpen(field.getGenericType(), within));
    }

    private static boolean isView(Class<?> type) {
        return type.getPackageName().equals(KernelRef.class.getPackageName()) && !type.isRecord();
    }
}
