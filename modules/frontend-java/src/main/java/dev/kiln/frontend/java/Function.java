package dev.kiln.frontend.java;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A translated method as its callers see it. It returns a struct: first its {@link #FAILURE} if it can fail, then the
 * parts of its result. A failure so travels up to the kernel's entry, which alone writes the fault record.
 */
final class Function {
    /** Whether a check failed, and its site, index and length. */
    static final List<String> FAILURE = List.of("i1", "i32", "i64", "i64");

    final String name;

    /** The origins of the arrays that it writes, that it writes atomically, and that it returns. */
    final Set<Integer> writes = new HashSet<>();

    final Set<Integer> atomics = new HashSet<>();
    final Set<Integer> returns = new HashSet<>();

    /** Null if it is void, or never returns. */
    @Nullable
    Type result;

    boolean canFail;

    /** Whether it takes the fault record as a last parameter, to see if another thread has failed. */
    boolean polls;

    /** Whether a loop around it could be waiting for another thread. */
    boolean waits;

    boolean convergent;

    /** The number of instructions with every call inlined. */
    long weight;

    Function(String name) {
        this.name = name;
    }

    List<String> returnedTypes() {
        List<String> types = new ArrayList<>(canFail ? FAILURE : List.of());
        if (result != null) {
            types.addAll(result.parts);
        }
        return types;
    }

    String returnType() {
        return returnedTypes().isEmpty() ? "void" : Type.struct(returnedTypes());
    }
}
