package dev.kiln.target.internal;

import dev.kiln.target.KernelModule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * IR that is to take the place of a placeholder function. It travels as an option of a module that is complete without
 * it: the module calls the placeholder only if a second function, which it defines as false, says so.
 *
 * @param symbol the placeholder's name
 * @param function the name of the function in the IR
 * @param ir the text of a module, or "" if the placeholder is not to be used
 */
public record Replacement(String symbol, String function, String ir) {
    /** Follows the placeholder's name in that of the second function. */
    public static final String TEST = "_replaced";

    /** What messages call the IR. */
    public static final String SOURCE_NAME = "the target's code";

    public static KernelModule attach(KernelModule module, Collection<Replacement> replacements) {
        List<String> fields = new ArrayList<>();
        for (Replacement one : replacements) {
            fields.addAll(List.of(one.symbol, one.function, one.ir));
        }
        return module.withOption(ModuleKeys.REPLACEMENTS, fields);
    }

    public static List<Replacement> attachedTo(KernelModule module) {
        List<String> fields = module.option(ModuleKeys.REPLACEMENTS);
        List<Replacement> all = new ArrayList<>();
        for (int i = 0; i + 2 < fields.size(); i += 3) {
            all.add(new Replacement(fields.get(i), fields.get(i + 1), fields.get(i + 2)));
        }
        return all;
    }
}
