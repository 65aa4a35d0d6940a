package dev.kiln.e2e.javakernels.random;

import static dev.kiln.e2e.javakernels.random.Grammar.STATEMENT;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Makes a failing program shorter, a step at a time, for as long as it still fails. */
public final class Shrinker {
    private final Predicate<Syntax> fails;
    private int attempts;

    private Shrinker(Predicate<Syntax> fails, int attempts) {
        this.fails = fails;
        this.attempts = attempts;
    }

    /** A step may remove a declaration that is needed, so {@code fails} must be false for what is not Java. */
    public static Syntax shrink(Syntax program, int attempts, Predicate<Syntax> fails) {
        var shrinker = new Shrinker(fails, attempts);
        Syntax before;
        do {
            before = program;
            // Statements first: each that goes takes many expressions with it.
            program = shrinker.shrink(program, UnaryOperator.identity(), false);
            program = shrinker.shrink(program, UnaryOperator.identity(), true);
        } while (!program.equals(before));
        return program;
    }

    /** {@code context} gives the whole program, with its argument in the place of the node. */
    private Syntax shrink(Syntax node, UnaryOperator<Syntax> context, boolean expressions) {
        if (!node.kind().isEmpty() && node.kind().equals(STATEMENT) != expressions) {
            for (Syntax candidate : simpler(node)) {
                if (attempts-- > 0 && fails.test(context.apply(candidate))) {
                    return shrink(candidate, context, expressions);
                }
            }
        }
        // From the last, since uses must go before their declarations can.
        for (int i = node.children().size() - 1; i >= 0; i--) {
            Syntax parent = node;
            int index = i;
            node = node.with(
                    i, shrink(node.children().get(i), child -> context.apply(parent.with(index, child)), expressions));
        }
        return node;
    }

    private static List<Syntax> simpler(Syntax node) {
        List<Syntax> candidates = new ArrayList<>();
        candidates.add(node.kind().equals(STATEMENT) ? Syntax.text("") : RandomSource.constant(node.kind()));
        node.descendants()
                .filter(part -> part.kind().equals(node.kind()))
                .sorted(Comparator.comparingInt(part -> part.toString().length()))
                .limit(4)
                .forEach(candidates::add);
        candidates.removeIf(each -> each.toString().length() >= node.toString().length());
        return candidates;
    }
}
