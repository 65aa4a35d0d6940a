package dev.kiln.llvm.link;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.portable.Operation;
import dev.kiln.target.portable.Overload;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Defines the portable operations that have a default expansion. A target's definition comes first, then the one that
 * the module brought, so that a target of any kind could compile it, and last the catalogue's.
 */
public final class ExpansionLinker {
    private final LLVMModuleRef module;
    private final Libraries libraries;

    /** Printed when a module first lacks a definition. */
    private static final class Catalogue {
        static final String IR = print();

        private static String print() {
            var text = new StringBuilder();
            for (Overload overload : Operation.allOverloads()) {
                text.append(overload.forLibrary());
            }
            return text.toString();
        }
    }

    public ExpansionLinker(LLVMModuleRef module, Libraries libraries) {
        this.module = module;
        this.libraries = libraries;
    }

    /**
     * Expands what the user's code calls, down to the operations that every target defines, which stay undefined. So
     * reconvergence sees the ballots and shuffles inside an expansion, the target's or the default, as it sees the user's.
     */
    public void expandUsersCalls(String targetDefinitions) {
        linkMissing();
        List<String> replaceable = new ArrayList<>();
        for (Overload overload : present(true)) {
            if (overload.operation().group() != null) {
                replaceable.add(overload.symbol());
            }
        }
        if (!replaceable.isEmpty()) {
            libraries.linkExpansions(targetDefinitions, replaceable);
        }
    }

    /** Links the default of each operation that is still undefined, and returns whether there was any. */
    public boolean linkMissing() {
        List<String> missing = present(false).stream().map(Overload::symbol).toList();
        if (!missing.isEmpty()) {
            libraries.linkDefinitions(Catalogue.IR, missing);
        }
        return !missing.isEmpty();
    }

    /** Returns the names of the module's own definitions that a target may replace. */
    public List<String> replaceable() {
        return present(true).stream().map(Overload::symbol).toList();
    }

    /** Has the definitions that no target replaced inlined, as a target's are. */
    public void inlineRemaining() {
        for (Overload overload : present(true)) {
            LLVMValueRef own = LLVMGetNamedFunction(module, overload.symbol());
            if (Attributes.get(own, Attributes.FUNCTION, "noinline") == null) {
                Attributes.add(own, Attributes.FUNCTION, "alwaysinline");
            }
        }
    }

    /** Returns the overloads with an expansion that the module calls, and defines or does not. */
    private List<Overload> present(boolean defined) {
        List<Overload> found = new ArrayList<>();
        for (LLVMValueRef function : Ir.functions(module)) {
            Overload overload = Operation.find(Ir.name(function));
            if (overload != null
                    && overload.hasExpansion()
                    && Ir.isDefined(function) == defined
                    && Ir.isUsed(function)) {
                found.add(overload);
            }
        }
        return found;
    }
}
