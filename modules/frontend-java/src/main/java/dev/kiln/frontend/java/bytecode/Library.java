package dev.kiln.frontend.java.bytecode;

import dev.kiln.gpu.Gpu;
import java.lang.constant.ClassDesc;

/** The classes that kernels use and their authors did not write: the JDK's and Kiln's. */
public final class Library {
    public static final ClassDesc GPU = gpu("Gpu");
    public static final ClassDesc GPU_ATOMICS = gpu("GpuAtomics");
    public static final ClassDesc GPU_MATH = gpu("GpuMath");
    public static final ClassDesc REMAINDER = own("Remainder");
    public static final ClassDesc SUBSTITUTES = own("Substitutes");
    public static final ClassDesc FIXED_LIST = own("FixedList");
    public static final ClassDesc KOTLIN = ClassDesc.of("kotlin.jvm.internal.Intrinsics");
    public static final ClassDesc MATH = ClassDesc.of("java.lang.Math");
    public static final ClassDesc STRICT_MATH = ClassDesc.of("java.lang.StrictMath");
    public static final ClassDesc RECORD = ClassDesc.of("java.lang.Record");
    public static final ClassDesc STRING_BUILDER = ClassDesc.of("java.lang.StringBuilder");
    public static final ClassDesc SYSTEM = ClassDesc.of("java.lang.System");
    public static final ClassDesc ARRAYS = ClassDesc.of("java.util.Arrays");
    public static final ClassDesc MATCH_EXCEPTION = ClassDesc.of("java.lang.MatchException");

    private static final String GPU_PACKAGE = "L" + Gpu.class.getPackageName().replace('.', '/') + "/";

    private Library() {}

    /** Returns a class of the package that kernels are compiled against. */
    public static ClassDesc gpu(String simpleName) {
        return ClassDesc.of(Gpu.class.getPackageName(), simpleName);
    }

    private static ClassDesc own(String simpleName) {
        return ClassDesc.of("dev.kiln.frontend.java.substitute", simpleName);
    }

    public static boolean isJdk(ClassDesc type) {
        String descriptor = type.descriptorString();
        return type.isArray() || descriptor.startsWith("Ljava/") || descriptor.startsWith("Ljdk/internal/");
    }

    public static boolean contains(ClassDesc type) {
        return isJdk(type) || type.descriptorString().startsWith(GPU_PACKAGE) || isOwn(type);
    }

    /** Returns whether a field is the one that Kotlin's function references change: a cache that only reflection reads. */
    public static boolean isReflectionCache(ClassDesc owner, String field) {
        return field.equals("reflected") && owner.descriptorString().equals("Lkotlin/jvm/internal/CallableReference;");
    }

    /** Returns whether a class is the front end's own kernel code. */
    static boolean isOwn(ClassDesc type) {
        return type.descriptorString().startsWith("Ldev/kiln/frontend/java/substitute/");
    }

    /** Returns whether a class, or the one that it is nested in, holds the algorithms behind the math functions. */
    public static boolean isMathAlgorithm(ClassDesc type) {
        String descriptor = type.descriptorString();
        return descriptor.startsWith("Ljava/lang/FdLibm") || descriptor.startsWith(GPU_PACKAGE + "FloatMath");
    }
}
