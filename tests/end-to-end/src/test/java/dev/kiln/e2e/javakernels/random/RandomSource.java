package dev.kiln.e2e.javakernels.random;

import static dev.kiln.e2e.javakernels.random.Grammar.JAVA;
import static dev.kiln.e2e.javakernels.random.Grammar.NUMBERS;
import static dev.kiln.e2e.javakernels.random.Grammar.STATEMENT;

import dev.kiln.e2e.javakernels.random.Grammar.Piece;
import dev.kiln.e2e.javakernels.random.Grammar.Rule;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Writes the source of a random method {@code static long run(long a, long b)} and its helpers, by the {@link Grammar}.
 * Each uses only a few of the types, so that its objects meet and alias each other often.
 */
public final class RandomSource {
    private static final int DEPTH = 2;

    private enum Access {
        FINAL,
        ASSIGNABLE,
        /** Assigned by its loop, so that nothing else may assign or capture it. */
        COUNTER
    }

    private record Variable(String name, String type, Access access) {}

    private record Helper(String result, Rule call) {}

    private final SplittableRandom random;
    private final Set<String> types = new LinkedHashSet<>(NUMBERS);
    private final List<String> references;
    private final List<Helper> helpers = new ArrayList<>();
    private List<Variable> scope = new ArrayList<>();

    /** The type that a {@code return} takes here, or "" within a lambda. */
    private String result = "";

    private int names;
    private int indent;

    private RandomSource(long seed) {
        random = new SplittableRandom(seed);
        // Consecutive seeds start from each type in turn.
        use(JAVA.references().get((int) (seed % JAVA.references().size())));
        for (int more = random.nextInt(3); more > 0; more--) {
            use(pick(JAVA.references()));
        }
        if (random.nextInt(5) == 0) {
            use("Risk");
        }
        references = JAVA.references().stream().filter(types::contains).toList();
    }

    public static Syntax generate(long seed) {
        var source = new RandomSource(seed);
        List<Syntax> methods = new ArrayList<>();
        for (int count = source.random.nextInt(3); count > 0; count--) {
            methods.add(source.helper());
        }
        methods.add(source.run());
        return Syntax.of("", methods);
    }

    /** Returns a short expression that mentions no variable. */
    static Syntax constant(String type) {
        var source = new RandomSource(0);
        return source.expand(type, JAVA.rules(type).getFirst().pieces(), 0);
    }

    private void use(String type) {
        if (types.add(type)) {
            JAVA.rules(type).getFirst().types().forEach(this::use);
        }
    }

    private Syntax helper() {
        String name = "helper" + helpers.size();
        result = random.nextInt(3) == 0 ? "int" : pick(references);
        var head = new StringBuilder("static %s %s(long a, long b".formatted(JAVA.spelling(result), name));
        var call = new StringBuilder(name + "(b, a");
        begin();
        for (String type : List.of("int", pick(references), pick(references))) {
            head.append(", ").append(JAVA.spelling(type)).append(' ').append(declare(type, anyAccess()));
            call.append(", $").append(type);
        }
        List<Syntax> parts = new ArrayList<>(List.of(Syntax.text(head + ") {")));
        indent = 1;
        for (int count = 1 + random.nextInt(2); count > 0; count--) {
            parts.add(statement(1));
        }
        parts.addAll(List.of(Syntax.text("\n    return "), expression(result, DEPTH), Syntax.text(";\n}\n")));
        helpers.add(new Helper(result, new Rule(Grammar.parse(call + ")"), Set.of())));
        return Syntax.of(STATEMENT, parts);
    }

    private Syntax run() {
        result = "long";
        begin();
        scope.add(new Variable("sum", "Sum", Access.ASSIGNABLE));
        scope.add(new Variable("((int) a)", "int", Access.FINAL));
        scope.add(new Variable("((int) b)", "int", Access.FINAL));
        List<Syntax> parts =
                new ArrayList<>(List.of(Syntax.text("static long run(long a, long b) {\n    long sum = 0;")));
        indent = 1;
        int first = scope.size();
        parts.add(declaration("int", 1));
        for (String type : references) {
            parts.add(declaration(type, 1));
        }
        parts.add(declaration(pick(references), 1));
        parts.add(declaration(pick(references), 1));
        parts.add(statement(2));
        parts.add(line(expand("", pick(JAVA.rules("loop")).pieces(), 1 + random.nextInt(2))));
        parts.add(statement(1));
        // Most variables reach the result. The others are dead after their last use, as in a real program.
        for (Variable variable : scope.subList(first, scope.size())) {
            if (random.nextInt(5) > 0) {
                parts.add(line(Syntax.text("sum = 31 * sum + hash(" + variable.name + ");")));
            }
        }
        parts.add(Syntax.text("\n    return sum;\n}\n"));
        return Syntax.of("", parts);
    }

    private void begin() {
        scope = new ArrayList<>(
                List.of(new Variable("a", "long", Access.FINAL), new Variable("b", "long", Access.FINAL)));
    }

    private Syntax statement(int depth) {
        boolean compound = depth > 0 && random.nextInt(5) < 2;
        List<Rule> rules = JAVA.rules(STATEMENT).stream()
                .filter(rule -> rule.has("block") == compound && fits(rule))
                .toList();
        return rules.isEmpty() || random.nextInt(8) == 0
                ? declaration(pick(references), DEPTH)
                : line(expand("", pick(rules).pieces(), depth));
    }

    private Syntax declaration(String type, int depth) {
        Syntax value = expression(type, depth);
        String left = JAVA.spelling(type) + " " + declare(type, anyAccess()) + " = ";
        return line(Syntax.of("", List.of(Syntax.text(left), value, Syntax.text(";"))));
    }

    private Syntax line(Syntax statement) {
        return Syntax.of(STATEMENT, List.of(Syntax.text("\n" + "    ".repeat(indent)), statement));
    }

    private Syntax block(int depth) {
        List<Variable> outer = new ArrayList<>(scope);
        List<Syntax> statements = new ArrayList<>();
        indent++;
        for (int count = 1 + random.nextInt(result.isEmpty() ? 1 : 2); count > 0; count--) {
            statements.add(statement(depth));
        }
        indent--;
        scope = outer;
        return Syntax.of("", List.of(Syntax.of(STATEMENT, statements), Syntax.text("\n" + "    ".repeat(indent))));
    }

    private Syntax expression(String type, int depth) {
        List<Variable> variables = variables(type, false);
        if (!variables.isEmpty() && random.nextInt(10) < (depth <= 0 ? 8 : NUMBERS.contains(type) ? 2 : 5)) {
            return Syntax.of(type, List.of(Syntax.text(pick(variables).name)));
        }
        List<Rule> rules = new ArrayList<>(JAVA.rules(type));
        if (depth <= 0 && JAVA.types.contains(type)) {
            return expand(type, rules.getFirst().pieces(), 0);
        }
        rules.removeIf(rule -> !fits(rule) || (rule.has("block") && indent > 2));
        for (Helper helper : helpers) {
            if (helper.result.equals(type)) {
                rules.addAll(List.of(helper.call, helper.call, helper.call));
            }
        }
        return expand(type, pick(rules).pieces(), depth);
    }

    /** The depth is that of the statements within a statement, or of the expressions within an expression. */
    private Syntax expand(String kind, List<Piece> pieces, int depth) {
        List<Variable> outer = new ArrayList<>(scope);
        String outerResult = result;
        int inner = kind.isEmpty() ? 1 + random.nextInt(DEPTH) : depth - 1;
        List<String> named = new ArrayList<>();
        List<Variable> elements = new ArrayList<>();
        List<Syntax> parts = new ArrayList<>();
        for (Piece piece : pieces) {
            String argument = piece.argument();
            switch (piece.command()) {
                case "text" -> parts.add(Syntax.text(argument));
                case "choice" -> parts.add(Syntax.text(pick(List.of(argument.split("\\|", -1)))));
                case "repeat" -> parts.add(Syntax.text(named.get(Integer.parseInt(argument) - 1)));
                case "expression" -> parts.add(expression(argument, inner));
                case "result" -> parts.add(expression(result, inner));
                case "each" -> {
                    parts.add(Syntax.text(declare(argument, Access.FINAL)));
                    elements.add(scope.removeLast());
                }
                case "block" -> {
                    scope.addAll(elements);
                    parts.add(block(kind.isEmpty() ? depth - 1 : 0));
                }
                case "end" -> scope = new ArrayList<>(outer);
                case "capture" -> enterLambda(argument);
                default -> {
                    named.add(variable(piece, named));
                    parts.add(Syntax.text(named.getLast()));
                }
            }
        }
        scope = outer;
        result = outerResult;
        return Syntax.of(kind, parts);
    }

    private void enterLambda(String type) {
        int limit = type.equals("all") ? JAVA.types.size() : JAVA.types.indexOf(type);
        scope.removeIf(variable -> variable.access != Access.FINAL || JAVA.types.indexOf(variable.type) >= limit);
        result = "";
    }

    private String variable(Piece piece, List<String> named) {
        return switch (piece.command()) {
            case "let" -> declare(piece.argument(), Access.FINAL);
            case "boxed" -> {
                String name = "boxed" + names++;
                scope.add(new Variable("((int) " + name + ")", piece.argument(), Access.FINAL));
                yield name;
            }
            case "loop" -> declare(piece.argument(), Access.COUNTER);
            default -> {
                List<String> all = variables(piece.argument(), piece.command().equals("set")).stream()
                        .map(Variable::name)
                        .toList();
                // A variable is swapped with itself only if there is no other.
                List<String> others =
                        all.stream().filter(name -> !named.contains(name)).toList();
                yield pick(others.isEmpty() ? all : others);
            }
        };
    }

    private boolean fits(Rule rule) {
        return types.containsAll(rule.types())
                && rule.pieces().stream().allMatch(piece -> switch (piece.command()) {
                    case "var" -> !variables(piece.argument(), false).isEmpty();
                    case "set" -> !variables(piece.argument(), true).isEmpty();
                    case "result" -> !result.isEmpty();
                    default -> true;
                });
    }

    private List<Variable> variables(String type, boolean assignable) {
        return scope.stream()
                .filter(variable -> variable.type.equals(type) && (!assignable || variable.access == Access.ASSIGNABLE))
                .toList();
    }

    private String declare(String type, Access access) {
        String name = (NUMBERS.contains(type) ? type.substring(0, 1) : type.toLowerCase(Locale.ROOT)) + names++;
        scope.add(new Variable(name, type, access));
        return name;
    }

    private Access anyAccess() {
        return random.nextInt(3) == 0 ? Access.FINAL : Access.ASSIGNABLE;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
