package dev.kiln.jvm.data;

import dev.kiln.target.internal.LiveLambda;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The classes that a kernel runs with: the program's own, or rewritten copies of them. Safe for many threads. */
public final class World {
    private final ClassLoader loader;
    private final Map<LiveLambda, Map<Integer, Class<?>>> lambdas = new ConcurrentHashMap<>();

    public World(ClassLoader loader) {
        this.loader = loader;
    }

    public ClassLoader loader() {
        return loader;
    }

    /** Returns whether a class is the program's, and not the JDK's or one through which kernels reach the device. */
    public static boolean isProgram(Class<?> type) {
        ClassLoader owner = type.getClassLoader();
        return owner != null && !owner.equals(ClassLoader.getPlatformClassLoader()) && !isDevice(type.getName());
    }

    /** Returns whether a class's name is one of {@code Gpu}'s module, or of this one. */
    public static boolean isDevice(String className) {
        return className.startsWith("dev.kiln.gpu.") || className.startsWith("dev.kiln.jvm.");
    }

    /** Finds a class by its binary or its internal name. */
    public Class<?> named(String name) {
        try {
            return Class.forName(name.replace('/', '.'), false, loader);
        } catch (ClassNotFoundException e) {
            throw new TypeNotPresentException(name.replace('/', '.'), e);
        }
    }

    public Class<?> described(String descriptor) {
        return methodType("()" + descriptor).returnType();
    }

    public MethodType methodType(String descriptor) {
        return MethodType.fromMethodDescriptorString(descriptor, loader);
    }

    /** Returns the class here that has the name of one from any world. */
    public Class<?> counterpart(Class<?> type) {
        return isProgram(type) ? named(type.getName()) : type;
    }

    /** Returns a lambda with this code, which has captured these values. */
    public Object lambda(LiveLambda code, @Nullable Object[] captures) {
        Class<?> type = lambdas.computeIfAbsent(code, _ -> new ConcurrentHashMap<>())
                .computeIfAbsent(captures.length, count -> new LambdaClass(this, code, count).define());
        return Instances.of(type, captures);
    }
}
