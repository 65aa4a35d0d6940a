package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.ir.IrModule;
import dev.kiln.frontend.java.specialize.Call;
import dev.kiln.frontend.java.specialize.Copy;
import dev.kiln.frontend.java.specialize.Plan;
import java.lang.constant.ClassDesc;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * {@code Gpu.exp} and its kin, each translated once in a process and as one function. They would be most of the work on a
 * small kernel. They have no loop and no check, so no kernel's plan changes them.
 */
final class FloatFunctions {
    private static final ClassDesc ALGORITHMS = Library.gpu("FloatMath");
    private static final Set<String> NAMES = Set.of("exp", "exp2", "log", "log2", "log10", "sin", "cos", "tan", "tanh");
    private static final Map<String, Translated> KNOWN = new ConcurrentHashMap<>();

    private record Translated(Copy copy, IrModule.Part part) {}

    private FloatFunctions() {}

    static boolean includes(MethodInfo method) {
        return method.owner.type.equals(Library.GPU_MATH) && NAMES.contains(method.name);
    }

    /** Returns whether a call belongs in the function that is being written for {@code root}. */
    static boolean isInlined(MethodInfo called, MethodInfo root) {
        return called.owner.type.equals(ALGORITHMS) && includes(root);
    }

    /** Adds the function of a call to a program's module, or returns null if it has to be translated there. */
    static @Nullable Copy addTo(Program program, Call call) {
        if (!includes(call.key().method) || program.module.hasLines()) {
            return null;
        }
        String name = call.key().method.name;
        Translated known = KNOWN.get(name);
        if (known == null) {
            Program own = program.forPart(name);
            Copy copy = new MethodTranslator(new KernelUnit(own, Plan.FIRST), call).translate();
            if (own.hasErrors()) {
                // The calls that led here are already as deep as they may be, which the usual way reports.
                return null;
            }
            known = new Translated(copy, own.module.asPart());
            KNOWN.put(name, known);
        }
        program.module.include(known.part);
        return known.copy;
    }
}
