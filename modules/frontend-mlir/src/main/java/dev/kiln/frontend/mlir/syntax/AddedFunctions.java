package dev.kiln.frontend.mlir.syntax;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The functions that Kiln adds to one module. Each is added once, under a name that the module does not use. */
public final class AddedFunctions {
    private final Operation module;
    private final Set<String> symbols = new HashSet<>();
    private final Map<Template, String> names = new HashMap<>();
    private final List<Operation> added = new ArrayList<>();

    /** Starts with none. */
    public AddedFunctions(Operation module) {
        this.module = module;
        module.members().forEach(member -> symbols.add(member.symbol()));
    }

    /** Adds a function whose template has the hole {@code name}, and returns the name with its {@code @}. */
    public String define(String purpose, Template function) {
        return names.computeIfAbsent(function, _ -> {
            String name = "__kiln_" + purpose;
            for (int suffix = 1; !symbols.add(name); suffix++) {
                name = "__kiln_" + purpose + "_" + suffix;
            }
            added.add(Operation.written(function.with("name", "@" + name).text()));
            return "@" + name;
        });
    }

    /** Adds a declaration, unless the module has this symbol. */
    public void declare(String symbol, String declaration) {
        if (symbols.add(symbol)) {
            added.add(Operation.written(declaration));
        }
    }

    /** Returns a call that stands for an operation. {@code call} is {@code func.call} or {@code llvm.call}. */
    public static Operation call(String call, String function, List<Value> arguments, Operation replaced) {
        return replaced.replacedBy(call + " " + function
                + arguments.stream().map(Value::name).collect(joining(", ", "(", ") : "))
                + Type.listOf(arguments) + " -> "
                + Type.list(replaced.resultTypes()));
    }

    /** Puts the functions in the module. */
    public void finish() {
        module.members().addAll(added);
        added.clear();
    }
}
