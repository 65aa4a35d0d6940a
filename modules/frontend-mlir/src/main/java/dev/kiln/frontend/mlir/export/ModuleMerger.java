package dev.kiln.frontend.mlir.export;

import dev.kiln.frontend.mlir.syntax.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Joins lowered {@code gpu.module}s into one. A symbol that several define is renamed in each. */
final class ModuleMerger {
    private static final String DATA_LAYOUT = "llvm.data_layout";

    private final Map<String, Integer> definitions = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Set<String> declared = new HashSet<>();
    private final List<Operation> merged = new ArrayList<>();

    private ModuleMerger(List<Operation> modules) {
        for (Operation module : modules) {
            for (Operation member : module.members()) {
                taken.add(member.symbol());
                if (!isDeclaration(member) && !member.symbol().isEmpty()) {
                    definitions.merge(member.symbol(), 1, Integer::sum);
                }
            }
        }
    }

    /** Returns a {@code builtin.module}: given a {@code gpu.module}, mlir-translate crashes on an atomic exchange. */
    static Operation merge(List<Operation> modules) {
        var merger = new ModuleMerger(modules);
        modules.forEach(merger::add);
        Operation module = Operation.module(merger.merged);
        modules.getFirst().attribute(DATA_LAYOUT).ifPresent(layout -> module.set(DATA_LAYOUT, layout));
        return module;
    }

    private void add(Operation module) {
        Map<String, String> renamed = new HashMap<>();
        List<Operation> kept = new ArrayList<>();
        for (Operation member : module.members()) {
            String symbol = member.symbol();
            int defined = definitions.getOrDefault(symbol, 0);
            if (isDeclaration(member) && (defined == 1 || !declared.add(symbol))) {
                continue;
            }
            boolean clashes = !isDeclaration(member) && defined > 1;
            if (clashes) {
                renamed.put(symbol, unusedName(module.symbol() + "_" + symbol));
            }
            if (KernelAttributes.isKernel(member)) {
                KernelAttributes.mark(member, clashes ? module.symbol() + "::" + symbol : symbol);
            }
            kept.add(member);
        }
        if (!renamed.isEmpty()) {
            kept.forEach(member -> member.renameSymbols(renamed));
        }
        merged.addAll(kept);
    }

    private String unusedName(String wanted) {
        String name = wanted;
        for (int suffix = 1; !taken.add(name); suffix++) {
            name = wanted + "_" + suffix;
        }
        return name;
    }

    private static boolean isDeclaration(Operation member) {
        return member.is("llvm.func") && member.blocks().isEmpty();
    }
}
