package dev.kiln.frontend.mlir.syntax;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;

/** Prints an operation for MLIR's tools to read. */
final class GenericPrinter {
    private final StringBuilder out = new StringBuilder();

    private GenericPrinter() {}

    static String print(Operation operation) {
        var printer = new GenericPrinter();
        printer.operation(operation);
        return printer.out.toString();
    }

    private void operation(Operation operation) {
        out.append(operation.results).append(operation.results.isEmpty() ? "" : " = ");
        if (operation.customForm.isEmpty()) {
            generic(operation);
        }
        out.append(operation.customForm).append(' ').append(operation.location).append('\n');
    }

    private void generic(Operation operation) {
        out.append('"').append(operation.name()).append('"');
        out.append(operation.operands().stream().map(Value::name).collect(joining(", ", "(", ")")));
        if (!operation.successors.isEmpty()) {
            out.append('[').append(String.join(", ", operation.successors)).append(']');
        }
        dictionary(" <{", operation.properties, "}>");
        for (int i = 0; i < operation.regions.size(); i++) {
            out.append(i == 0 ? " ({\n" : ", {\n");
            region(operation.regions.get(i));
            out.append(i == operation.regions.size() - 1 ? "})" : "}");
        }
        dictionary(" {", operation.attributes, "}");
        out.append(" : ").append(Type.listOf(operation.operands()));
        out.append(" -> ").append(Type.list(operation.resultTypes()));
    }

    private void region(List<Block> blocks) {
        for (Block block : blocks) {
            if (!block.label().isEmpty()) {
                out.append(block.label());
                out.append(block.arguments().stream()
                        .map(argument -> argument.name() + ": " + argument.type() + " loc(unknown)")
                        .collect(joining(", ", "(", "):\n")));
            }
            for (Operation operation : block.operations()) {
                operation(operation);
            }
        }
    }

    private void dictionary(String open, Map<String, String> entries, String close) {
        if (!entries.isEmpty()) {
            out.append(entries.entrySet().stream()
                    .map(entry -> entry.getKey() + (entry.getValue().isEmpty() ? "" : " = " + entry.getValue()))
                    .collect(joining(", ", open, close)));
        }
    }
}
