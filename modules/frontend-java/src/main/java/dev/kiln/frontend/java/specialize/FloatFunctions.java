package dev.kiln.frontend.java.specialize;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.ir.IrModule;
import java.lang.constant.ClassDesc;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * {@code Gpu.exp} and its kin, each translated once in a process and as one function. They would be most of the work on a
 * small kernel. They have no loop and no check, so no kernel's plan changes them.
 */
public final class FloatFunctions {
    private static final ClassDesc ALGORITHMS = Library.gpu("FloatMath");
    private static final Set<String> NAMES = Set.of("exp", "exp2", "log", "log2", "log10", "sin", "cos", "tan", "tanh");
    private static final Map<String, Translated> KNOWN = new ConcurrentHashMap<>();

    private record Translated(Copy copy, IrModule.Part part) {}

    private FloatFunctions() {}

    public static boolean includes(MethodInfo method) {
        return method.owner.type.equals(Library.GPU_MATH) && NAMES.contains(method.name);
    }

    /** Returns whether a call belongs in the function that is being written for {@code root}. */
    public static boolean isInlined(MethodInfo called, MethodInfo root) {
        return called.owner.type.equals(ALGORITHMS) && includes(root);
    }

    /**
     * Adds the function of a call to a module, or returns null if it has to be translated there.
     *
     * @param translator translates the call into an empty module, and gives null if it is refused
     */
    public static @Nullable Copy addTo(IrModule module, Call call, Function<IrModule, @Nullable Copy> translator) {
        if (!includes(call.key().method) || module.hasLines()) {
            return null;
        }
        String name = call.key().method.name;
        Translated known = KNOWN.get(name);
        if (known == null) {
            IrModule own = IrModule.forPart(name);
            Copy copy = translator.apply(own);
            if (copy == null) {
                // The calls that led here are already as deep as they may be, which the usual way reports.
                return null;
            }
            known = new Translated(copy, own.asPart());
            KNOWN.put(name, known);
        }
        module.include(known.part);
        return known.copy;
    }
}
