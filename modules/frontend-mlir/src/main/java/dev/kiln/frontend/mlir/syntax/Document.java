package dev.kiln.frontend.mlir.syntax;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;

/** A file that {@code mlir-opt} printed: one operation, the aliases that it uses, and its resource blobs. */
public final class Document {
    /** The options that make {@code mlir-opt} print what {@link #parse} reads. */
    public static final List<String> PRINT_OPTIONS = List.of("--mlir-print-op-generic", "--mlir-print-debuginfo");

    /** A line and a column, both counted from 1. */
    public record Position(int line, int column) {}

    private final SequencedMap<String, String> aliases = new LinkedHashMap<>();
    private final Operation root;
    private final String resources;

    private Document(String text) {
        var in = new Lexer(text);
        readAliases(in);
        root = new GenericParser(in).operation();
        readAliases(in);
        resources = text.substring(in.offset());
    }

    /**
     * Reads {@code mlir-opt}'s output.
     *
     * @throws IllegalArgumentException if it is not in generic form
     */
    public static Document parse(String text) {
        return new Document(text);
    }

    /** Returns the operation at the top. */
    public Operation root() {
        return root;
    }

    /** Prints an operation made of this document's parts, as a file of its own. */
    public String print(Operation top) {
        String body = GenericPrinter.print(top);
        var out = new StringBuilder();
        for (String alias : aliasesUsedBy(body).reversed()) {
            out.append(alias).append(" = ").append(aliases.get(alias)).append('\n');
        }
        return out.append(body).append(resources).toString();
    }

    /** Returns where in a file an operation came from, if its location names that file. */
    public Optional<Position> position(Operation operation, String file) {
        var location = new StringBuilder(operation.location);
        aliasesUsedBy(operation.location).reversed().forEach(alias -> location.append(aliases.get(alias)));
        for (var in = new Lexer(location.toString()); !in.atEnd(); ) {
            if (in.next().equals('"' + file + '"') && in.take(":")) {
                int line = Integer.parseUnsignedInt(in.next());
                return Optional.of(new Position(line, in.take(":") ? Integer.parseUnsignedInt(in.next()) : 0));
            }
        }
        return Optional.empty();
    }

    private void readAliases(Lexer in) {
        while (in.sees('#') || in.sees('!')) {
            String name = in.next();
            in.expect("=");
            aliases.put(name, in.nextLine());
        }
    }

    /** Returns them from last to first. An alias uses only earlier ones, so one pass finds them all. */
    private List<String> aliasesUsedBy(String text) {
        Set<String> words = new HashSet<>();
        addAliasNames(text, words);
        List<String> used = new ArrayList<>();
        for (Map.Entry<String, String> alias : aliases.reversed().entrySet()) {
            if (words.contains(alias.getKey())) {
                used.add(alias.getKey());
                addAliasNames(alias.getValue(), words);
            }
        }
        return used;
    }

    private static void addAliasNames(String text, Set<String> names) {
        for (var in = new Lexer(text); !in.atEnd(); in.next()) {
            if (in.sees('#') || in.sees('!')) {
                names.add(in.token());
            }
        }
    }
}
