package dev.kiln.frontend.java.specialize;

import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A translated copy of a method, as its callers see it. Its function returns a struct of its result's parts. If it can
 * fail, it takes the fault record as a last parameter, and the struct starts with a flag for "stop now".
 *
 * @param result null if it is void, or never returns
 * @param knownParts for each part of the result, the constant that every return gives it, or null
 * @param weight the number of bytecode instructions with every call inlined
 */
public record Copy(
        Key key,
        Callee function,
        Effects effects,
        @Nullable Type result,
        List<@Nullable Operand> knownParts,
        long weight) {}
