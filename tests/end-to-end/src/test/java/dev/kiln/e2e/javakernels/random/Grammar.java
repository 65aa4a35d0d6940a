package dev.kiln.e2e.javakernels.random;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The types and rules of {@code grammar.txt}, which also explains their notation. */
final class Grammar {
    static final String STATEMENT = "statement";
    static final List<String> NUMBERS = List.of("int", "long", "float", "boolean");

    private static final Pattern HOLE = Pattern.compile("\\$(?:\\{([^}]*)}|(\\w+)(?::(\\w+))?)");
    private static final Pattern DECLARATION = Pattern.compile("(type|part) (\\w+) = (.*)");
    private static final Pattern ANY_TYPE = Pattern.compile("\\bT\\b");

    static final Grammar JAVA = new Grammar();

    /** The types that a variable may have, in the file's order. */
    final List<String> types = new ArrayList<>();

    private final Map<String, String> spellings = new HashMap<>();
    private final Map<String, List<Rule>> rules = new HashMap<>();

    /** Text, or a hole of a rule: {@code $var:Cell} has the command "var" and the argument "Cell". */
    record Piece(String command, String argument) {}

    /** A way to write something. {@code types} are those that it mentions, less the parts. */
    record Rule(List<Piece> pieces, Set<String> types) {
        boolean has(String command) {
            return pieces.stream().anyMatch(piece -> piece.command.equals(command));
        }
    }

    private Grammar() {
        List<String> lines = lines();
        for (String line : lines) {
            var declaration = DECLARATION.matcher(line);
            if (declaration.matches()) {
                spellings.put(declaration.group(2), declaration.group(3));
                if (declaration.group(1).equals("type")) {
                    types.add(declaration.group(2));
                }
            }
        }
        // A type's own rules count twice, or those that all types share would crowd them out.
        for (int copy = 0; copy < 2; copy++) {
            lines.stream().filter(line -> !ANY_TYPE.matcher(line).find()).forEach(this::add);
        }
        for (String type : references()) {
            lines.stream()
                    .filter(line -> ANY_TYPE.matcher(line).find())
                    .forEach(line -> add(ANY_TYPE.matcher(line).replaceAll(type).replace("JAVA", spelling(type))));
        }
    }

    List<String> references() {
        return types.stream().filter(type -> !NUMBERS.contains(spelling(type))).toList();
    }

    String spelling(String type) {
        return spellings.get(type);
    }

    List<Rule> rules(String type) {
        return rules.get(type);
    }

    static List<Piece> parse(String text) {
        List<Piece> pieces = new ArrayList<>();
        int end = 0;
        for (var hole = HOLE.matcher(text); hole.find(); end = hole.end()) {
            pieces.add(new Piece("text", text.substring(end, hole.start())));
            String name = hole.group(2);
            if (name == null) {
                pieces.add(new Piece("choice", hole.group(1)));
            } else if (hole.group(3) != null) {
                pieces.add(new Piece(name, hole.group(3)));
            } else if (Character.isDigit(name.charAt(0))) {
                pieces.add(new Piece("repeat", name));
            } else {
                boolean command = List.of("block", "end", "result").contains(name);
                pieces.add(command ? new Piece(name, "") : new Piece("expression", name));
            }
        }
        pieces.add(new Piece("text", text.substring(end)));
        return pieces;
    }

    private void add(String line) {
        String[] sides = line.split(" ::= ", 2);
        if (sides.length == 2) {
            List<Piece> pieces = parse(sides[1]);
            Set<String> mentioned = new LinkedHashSet<>();
            pieces.stream()
                    .filter(piece -> !piece.command.equals("capture") && types.contains(piece.argument))
                    .forEach(piece -> mentioned.add(piece.argument));
            rules.computeIfAbsent(sides[0], _ -> new ArrayList<>()).add(new Rule(pieces, mentioned));
        }
    }

    private static List<String> lines() {
        try (var in = Grammar.class.getResourceAsStream("grammar.txt")) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
