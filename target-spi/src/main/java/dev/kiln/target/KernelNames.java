package dev.kiln.target;

import dev.kiln.target.tool.Suggestions;
import java.util.ArrayList;
import java.util.List;

/** Finds the kernel that a user named. */
final class KernelNames {
    private KernelNames() {}

    static KernelSignature find(List<KernelSignature> kernels, String wanted) {
        List<KernelSignature> matches = new ArrayList<>();
        for (KernelSignature kernel : kernels) {
            if (kernel.symbol().equals(wanted)) {
                return kernel;
            }
            if (kernel.answersTo(wanted)) {
                matches.add(kernel);
            }
        }
        List<KernelSignature> exact = new ArrayList<>();
        for (KernelSignature match : matches) {
            if (match.name().equals(wanted)) {
                exact.add(match);
            }
        }
        if (exact.size() == 1 || matches.size() == 1) {
            return (exact.size() == 1 ? exact : matches).getFirst();
        }
        if (!matches.isEmpty()) {
            throw new KilnException("several kernels are named '" + wanted + "'. Use one of these symbols: "
                    + String.join(
                            ", ",
                            matches.stream().map(k -> k.symbol() + " for " + k).toList()));
        }
        List<String> names = kernels.stream().map(KernelSignature::name).toList();
        throw new KilnException("there is no kernel named '" + wanted + "'." + Suggestions.didYouMean(wanted, names)
                + " The kernels are: " + (names.isEmpty() ? "none" : String.join(", ", names)));
    }
}
