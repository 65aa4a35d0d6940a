package dev.kiln.runtime.code;

import dev.kiln.gpu.KernelRef;
import dev.kiln.runtime.memory.Scalars;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.SerializedLambda;
import org.jspecify.annotations.Nullable;

/** The static method that a method reference or lambda stands for, and the values that it captured. */
public final class MethodRef {
    private static final Object[] NONE = {};

    /** A lambda's class names one method, so one that captures nothing is taken apart only once. */
    private static final ClassValue<Known> KNOWN = new ClassValue<>() {
        @Override
        protected Known computeValue(Class<?> type) {
            return new Known();
        }
    };

    public final KernelModule module;
    public final Object[] captures;

    private static final class Known {
        volatile @Nullable KernelModule module;
        volatile boolean captures = true;
    }

    /** Serialisation is the one way to a lambda's description that needs no access to its package. */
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

    private MethodRef(KernelModule module, Object[] captures) {
        this.module = module;
        this.captures = captures;
    }

    public static MethodRef of(KernelRef ref) {
        Known known = KNOWN.get(ref.getClass());
        KernelModule module = known.module;
        if (module != null && !known.captures) {
            return new MethodRef(module, NONE);
        }
        SerializedLambda lambda = describe(ref);
        if (module == null) {
            module = moduleOf(lambda, ref.getClass().getClassLoader());
            known.captures = lambda.getCapturedArgCount() > 0;
            known.module = module;
        }
        Object[] captures = new Object[lambda.getCapturedArgCount()];
        for (int i = 0; i < captures.length; i++) {
            Object value = lambda.getCapturedArg(i);
            if (value == null || (Scalars.typeOf(value) == null && !(value instanceof Record))) {
                throw new IllegalArgumentException(
                        "a kernel in " + module.name() + " captures "
                                + (value == null
                                        ? "null"
                                        : "a " + value.getClass().getSimpleName())
                                + ", but can capture only primitives, enums and records. Make it a parameter, and pass a Buffer");
            }
            captures[i] = value;
        }
        return new MethodRef(module, captures);
    }

    private static SerializedLambda describe(KernelRef ref) {
        try (var out = new Interceptor()) {
            out.writeObject(ref);
            if (out.replacement instanceof SerializedLambda lambda) {
                return lambda;
            }
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot tell which method " + ref + " stands for", e);
        }
        throw new IllegalArgumentException("a kernel is a method reference or a lambda, not an instance of "
                + ref.getClass().getName());
    }

    private static KernelModule moduleOf(SerializedLambda lambda, @Nullable ClassLoader loader) {
        String owner = lambda.getImplClass().replace('/', '.');
        String method = lambda.getImplMethodName();
        if (lambda.getImplMethodKind() != MethodHandleInfo.REF_invokeStatic) {
            throw new IllegalArgumentException("a kernel must be static, but " + owner + "#" + method
                    + " needs an object. Make the method static; in a lambda, copy fields to local variables first");
        }
        try {
            return KernelModule.ofMethod(Class.forName(owner, false, loader), method, lambda.getImplMethodSignature());
        } catch (ClassNotFoundException e) {
            throw new KilnException(
                    "cannot find the class of " + owner + "#" + method + ". Pass its class file in a KernelModule", e);
        }
    }
}
