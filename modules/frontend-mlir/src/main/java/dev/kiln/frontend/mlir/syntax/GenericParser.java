package dev.kiln.frontend.mlir.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads an operation that was printed in generic form, with locations. */
final class GenericParser {
    private static final String LOCATION = "loc";

    private final Lexer in;

    GenericParser(Lexer in) {
        this.in = in;
    }

    Operation operation() {
        var results = new StringBuilder();
        while (!in.atEnd() && !in.sees('"') && !in.take("=")) {
            results.append(in.next());
        }
        var operation = new Operation(Operation.unquote(in.next()), "");
        operation.results = results.toString();
        List<String> operands = in.nextList("(", ")", in::next);
        if (in.sees("[")) {
            operation.successors.addAll(in.nextList("[", "]", in::next));
        }
        if (in.take("<")) {
            dictionary(operation.properties);
            in.expect(">");
        }
        if (in.sees("(")) {
            operation.regions.addAll(in.nextList("(", ")", this::region));
        }
        if (in.sees("{")) {
            dictionary(operation.attributes);
        }
        in.expect(":");
        List<Type> types = in.nextList("(", ")", () -> type(in));
        for (int i = 0; i < operands.size(); i++) {
            operation.operands().add(new Value(operands.get(i), types.get(i)));
        }
        in.expect("->");
        operation.resultTypes().addAll(resultTypes(in));
        operation.location = location();
        return operation;
    }

    static List<Type> resultTypes(Lexer in) {
        return in.sees("(") ? in.nextList("(", ")", () -> type(in)) : List.of(type(in));
    }

    private static Type type(Lexer in) {
        return new Type(in.nextItem(LOCATION));
    }

    private String location() {
        in.expect(LOCATION);
        return LOCATION + in.nextGroup();
    }

    private void dictionary(Map<String, String> entries) {
        in.nextList("{", "}", () -> Map.entry(in.next(), in.take("=") ? in.nextItem("") : ""))
                .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    }

    private List<Block> region() {
        List<Block> blocks = new ArrayList<>();
        in.expect("{");
        while (!in.take("}")) {
            var block = new Block(in.sees('^') ? in.next() : "", new ArrayList<>(), new ArrayList<>());
            if (!block.label().isEmpty()) {
                if (in.sees("(")) {
                    block.arguments().addAll(in.nextList("(", ")", this::argument));
                }
                in.expect(":");
            }
            while (!in.sees("}") && !in.sees('^')) {
                block.operations().add(operation());
            }
            blocks.add(block);
        }
        return blocks;
    }

    private Value argument() {
        String name = in.next();
        in.expect(":");
        var argument = new Value(name, type(in));
        location();
        return argument;
    }
}
