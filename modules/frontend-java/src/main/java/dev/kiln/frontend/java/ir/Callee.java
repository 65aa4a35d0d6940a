package dev.kiln.frontend.java.ir;

import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.Overload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function as a call sees it.
 *
 * @param external whether the module must declare it
 * @param portable the portable operation that it is, if it is one
 */
public record Callee(
        String name,
        IrType result,
        List<? extends IrType> parameters,
        boolean external,
        @Nullable Overload portable) {
    public static Callee of(Overload overload) {
        return new Callee(overload.symbol(), overload.result(), overload.parameters(), true, overload);
    }

    /** Returns a function that LLVM or the target provides. */
    public static Callee external(String name, IrType result, List<? extends IrType> parameters) {
        return new Callee(name, result, parameters, true, null);
    }
}
