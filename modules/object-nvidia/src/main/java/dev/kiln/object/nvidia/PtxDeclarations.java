package dev.kiln.object.nvidia;

import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads what follows the header of a PTX module. Instructions are left to the assembler to judge. */
final class PtxDeclarations {
    /** A function or a shared variable: the shared memory that it declares, and the others that it names. */
    private static final class Symbol {
        final List<PtxVariable> shared = new ArrayList<>();
        final Set<Symbol> uses = new LinkedHashSet<>();
    }

    private final PtxLexer in;
    private final Map<String, Symbol> symbols = new HashMap<>();
    private final Map<KernelSignature, Symbol> kernels = new LinkedHashMap<>();

    /** Only shared memory gives a reason to read the bodies. */
    private final boolean hasShared;

    private boolean sharedOutsideKernels;

    private PtxDeclarations(PtxLexer in) {
        this.in = in;
        hasShared = in.mentions(".shared");
    }

    static List<KernelSignature> kernels(PtxLexer in) {
        var module = new PtxDeclarations(in);
        while (!in.peek().isEmpty()) {
            module.declaration();
        }
        List<KernelSignature> table = new ArrayList<>();
        for (var kernel : module.kernels.entrySet()) {
            String bytes = Long.toString(module.sharedBytes(kernel.getValue()));
            table.add(kernel.getKey().withProperties(Map.of(KernelSignature.SHARED_BYTES, bytes)));
        }
        return List.copyOf(table);
    }

    private void declaration() {
        String word = in.next();
        while (word.equals(".visible") || word.equals(".weak") || word.equals(".extern") || word.equals(".common")) {
            word = in.require("a declaration");
        }
        switch (word) {
            case ".entry" -> entry();
            case ".func" -> function();
            case ".shared" -> {
                PtxVariable variable = PtxVariable.read(in);
                symbol(variable.name()).shared.add(variable);
                sharedOutsideKernels |= variable.size() > 0;
                skipPast(";", "a declaration");
            }
            case ".section" -> {
                skipPast("{", "a section");
                body(new Symbol(), "a section");
            }
            case ".file", ".loc", ".target", "#" -> {
                // These end with their line, not with a semicolon.
                while (!in.peek().isEmpty() && !in.peek().startsWith(".")) {
                    in.next();
                }
            }
            case ";" -> {}
            default -> {
                if (!word.startsWith(".")) {
                    throw in.invalid("'" + PtxLexer.shortened(word) + "' stands outside any function");
                }
                skipPast(";", "a declaration");
            }
        }
    }

    private void entry() {
        String name = in.require("a kernel");
        String what = "kernel " + PtxLexer.shortened(name);
        if (!PtxLexer.isName(name)) {
            throw in.invalid("a kernel has no name");
        }
        try {
            List<Parameter> parameters = parameters(what);
            Map<String, String> properties = new HashMap<>();
            while (!in.peek().equals("{") && !in.peek().equals(";")) {
                tuning(in.require(what), properties, what);
            }
            if (in.next().equals("{")) {
                var kernel = new Symbol();
                body(kernel, what);
                kernels.put(KernelRows.of(name, parameters, properties), kernel);
            }
        } catch (IllegalArgumentException tooLarge) {
            throw in.invalid("in " + what + ", " + tooLarge.getMessage());
        }
    }

    private List<Parameter> parameters(String what) {
        List<Parameter> parameters = new ArrayList<>();
        if (in.take("(") && !in.take(")")) {
            do {
                in.expect(".param", what);
                parameters.add(PtxVariable.read(in).toParameter());
            } while (in.take(","));
            in.expect(")", what);
        }
        return parameters;
    }

    private void tuning(String directive, Map<String, String> properties, String what) {
        switch (directive) {
            case ".maxntid" -> KernelRows.maxThreads(extent(what), properties);
            case ".reqntid" -> KernelRows.requiredBlock(extent(what), properties);
            case ".reqnctapercluster" -> KernelRows.cluster(extent(what), properties);
            case ".pragma" -> skipPast(";", what);
            default -> {}
        }
    }

    private long[] extent(String what) {
        long[] extent = {in.number(what), 1, 1};
        for (int axis = 1; axis < extent.length && in.take(","); axis++) {
            extent[axis] = in.number(what);
        }
        return extent;
    }

    private void function() {
        String what = "a function";
        if (in.take(".attribute")) {
            skipParentheses(what);
        }
        if (in.peek().equals("(")) {
            skipParentheses(what);
        }
        Symbol function = symbol(in.require(what));
        while (!in.peek().equals("{") && !in.peek().equals(";")) {
            if (in.require(what).equals(".pragma")) {
                skipPast(";", what);
            }
        }
        if (in.next().equals("{")) {
            body(function, what);
            sharedOutsideKernels |= !function.shared.isEmpty();
        }
    }

    /** Reads up to the brace that closes the one just read. */
    private void body(Symbol owner, String what) {
        String previous = "{";
        for (int depth = 1; depth > 0; ) {
            if (!hasShared) {
                in.skipToBrace();
            }
            String token = in.require(what);
            if (token.equals("{")) {
                depth++;
            } else if (token.equals("}")) {
                depth--;
            } else if (token.equals(".shared") && startsStatement(previous)) {
                owner.shared.add(PtxVariable.read(in));
            } else if (symbols.containsKey(token)) {
                owner.uses.add(symbol(token));
            }
            previous = token;
        }
    }

    /** A number ends a {@code .loc} line. Anything else makes {@code .shared} part of an instruction's name. */
    private static boolean startsStatement(String previous) {
        return "{};".contains(previous) || Character.isDigit(previous.charAt(0));
    }

    private long sharedBytes(Symbol kernel) {
        Set<Symbol> seen = new HashSet<>();
        var pending = new ArrayDeque<Symbol>();
        pending.add(kernel);
        long end = 0;
        while (!pending.isEmpty()) {
            Symbol symbol = pending.remove();
            if (seen.add(symbol)) {
                for (PtxVariable variable : symbol.shared) {
                    if (variable.size() > 0) {
                        end = Math.ceilDiv(end, variable.alignment()) * variable.alignment() + variable.size();
                    }
                }
                if (sharedOutsideKernels) {
                    pending.addAll(symbol.uses);
                }
            }
        }
        return end;
    }

    private Symbol symbol(String name) {
        Symbol symbol = symbols.get(name);
        if (symbol == null) {
            symbol = new Symbol();
            symbols.put(name, symbol);
        }
        return symbol;
    }

    private void skipParentheses(String what) {
        int depth = 0;
        do {
            String token = in.require(what);
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
        } while (depth > 0);
    }

    private void skipPast(String end, String what) {
        while (!in.take(end)) {
            in.require(what);
        }
    }
}
