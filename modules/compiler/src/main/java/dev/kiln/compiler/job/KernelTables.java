package dev.kiln.compiler.job;

import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.MemRefType;
import dev.kiln.target.Parameter;
import dev.kiln.target.tool.Suggestions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Describes kernels whose code Kiln did not generate, and so cannot change. */
public final class KernelTables {
    private KernelTables() {}

    /** Returns the module's choice among a front end's kernels, with the properties that the target measured. */
    static List<KernelSignature> describe(
            List<KernelSignature> declared, List<KernelSignature> measured, KernelModule module) {
        String wanted = module.kernel().orElse(null);
        List<KernelSignature> table = new ArrayList<>();
        for (KernelSignature kernel : declared) {
            for (KernelSignature row : measured) {
                if (row.symbol().equals(kernel.symbol()) && (wanted == null || kernel.answersTo(wanted))) {
                    KernelSignature full = kernel.withProperties(row.properties());
                    table.add(module.signature()
                            .map(text -> retype(full, text, module))
                            .orElse(full));
                }
            }
        }
        if (wanted != null && table.isEmpty()) {
            List<String> names = declared.stream().map(KernelSignature::name).toList();
            throw new CompileException(module + ": there is no kernel named '" + wanted + "'."
                    + Suggestions.didYouMean(wanted, names) + " The kernels are: " + String.join(", ", names));
        }
        return table;
    }

    /** The code cannot be rewritten, so the signature must have its layout: with descriptors, or with bare pointers. */
    public static KernelSignature retype(KernelSignature kernel, String signature, KernelModule module) {
        List<Parameter> given = Parameter.parseList(signature);
        List<Parameter> bare = given.stream()
                .map(parameter -> parameter
                        .memRef()
                        .filter(MemRefType::isStatic)
                        .map(Parameter::bareMemRef)
                        .orElse(parameter))
                .toList();
        for (List<Parameter> parameters : List.of(given, bare)) {
            var retyped = KernelSignature.of(kernel.symbol(), parameters);
            if (nativeSizes(retyped).equals(nativeSizes(kernel)) && retyped.argumentBytes() == kernel.argumentBytes()) {
                return retyped.withName(kernel.name()).withProperties(kernel.properties());
            }
        }
        throw new CompileException(module + ": the signature '" + signature + "' does not fit the kernel " + kernel);
    }

    private static List<Integer> nativeSizes(KernelSignature kernel) {
        List<Integer> sizes = new ArrayList<>();
        for (Parameter parameter : kernel.parameters()) {
            sizes.addAll(Collections.nCopies(parameter.nativeCount(), parameter.size() / parameter.nativeCount()));
        }
        return sizes;
    }
}
