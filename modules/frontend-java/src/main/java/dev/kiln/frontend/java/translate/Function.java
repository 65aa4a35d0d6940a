package dev.kiln.frontend.java.translate;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A translated method as its callers see it. It returns a struct of its result's parts. */
final class Function {
    final String name;

    /** The origins of the arrays that it writes, that it writes atomically, and that it returns. */
    final Set<Integer> writes = new HashSet<>();

    final Set<Integer> atomics = new HashSet<>();
    final Set<Integer> returns = new HashSet<>();

    /** Null if it is void, or never returns. */
    @Nullable
    Type result;

    /** If so, it takes the fault record as a last parameter, and its struct starts with a flag for "stop now". */
    boolean canFail;

    boolean convergent;

    /** The number of instructions with every call inlined. */
    long weight;

    Function(String name) {
        this.name = name;
    }

    List<String> returnedTypes() {
        List<String> types = new ArrayList<>(canFail ? List.of("i1") : List.of());
        if (result != null) {
            types.addAll(result.parts);
        }
        return types;
    }

    String returnType() {
        return returnedTypes().isEmpty() ? "void" : Type.struct(returnedTypes());
    }
}
