package dev.kiln.frontend.mlir.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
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
        return findInLocation(operation, '"' + file + '"')
                .filter(in -> in.take(":"))
                .map(in -> {
                    int line = Integer.parseUnsignedInt(in.next());
                    return new Position(line, in.take(":") ? Integer.parseUnsignedInt(in.next()) : 0);
                });
    }

    /** Returns whether an operation's location holds this token. */
    public boolean locationHas(Operation operation, String token) {
        return findInLocation(operation, token).isPresent();
    }

    /** Searches a location and the aliases that it uses, and returns the text after the token. */
    private Optional<Lexer> findInLocation(Operation operation, String token) {
        Set<String> seen = new HashSet<>();
        Deque<Lexer> open = new ArrayDeque<>(List.of(new Lexer(operation.location)));
        while (!open.isEmpty()) {
            String next = open.getFirst().next();
            if (next.equals(token)) {
                return Optional.of(open.getFirst());
            } else if (next.isEmpty()) {
                open.removeFirst();
            } else if (aliases.containsKey(next) && seen.add(next)) {
                open.addFirst(new Lexer(aliases.get(next)));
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
