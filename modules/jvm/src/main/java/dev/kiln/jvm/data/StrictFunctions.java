package dev.kiln.jvm.data;

import java.util.Set;

/** The functions of {@code Math} that the JVM may round in its own way. A kernel's have the bits of {@code StrictMath}. */
public final class StrictFunctions {
    private static final Set<String> NAMES = Set.of(
            "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "expm1", "log",
            "log10", "log1p", "pow", "cbrt", "hypot");

    private StrictFunctions() {}

    /** Returns whether a method, of a class with this internal name, is to be replaced with {@code StrictMath}'s. */
    public static boolean replace(String owner, String method) {
        return owner.equals("java/lang/Math") && NAMES.contains(method);
    }
}
