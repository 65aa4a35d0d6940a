package dev.kiln.e2e.javakernels.random;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Source text as a tree, so that it can be shrunk. The kind is a type of the grammar, {@link Grammar#STATEMENT} for
 * whatever may be left out, or empty for text that must stay.
 */
public record Syntax(String kind, String text, List<Syntax> children) {
    static Syntax text(String text) {
        return new Syntax("", text, List.of());
    }

    static Syntax of(String kind, List<Syntax> children) {
        return new Syntax(kind, "", List.copyOf(children));
    }

    Syntax with(int index, Syntax child) {
        var changed = new ArrayList<>(children);
        changed.set(index, child);
        return of(kind, changed);
    }

    Stream<Syntax> descendants() {
        return children.stream().flatMap(child -> Stream.concat(Stream.of(child), child.descendants()));
    }

    @Override
    public String toString() {
        return text + children.stream().map(Syntax::toString).collect(Collectors.joining());
    }
}
