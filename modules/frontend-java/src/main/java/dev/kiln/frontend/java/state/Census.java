package dev.kiln.frontend.java.state;

import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Choice;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the ways in which a state reaches each cell and each array. */
final class Census {
    private final State state;
    private final Map<Integer, Integer> references = new HashMap<>();
    private final Map<Origin, List<ArrayValue>> arrays = new HashMap<>();
    private final List<Choice> choices = new ArrayList<>();

    /** In how many choices each reference stands beside another of its kind. */
    private final Map<Value, Integer> crowdings = new HashMap<>();

    Census(State state, List<Value> alsoHeld) {
        this.state = state;
        var work = new ArrayDeque<Value>(alsoHeld);
        work.addAll(state.roots());
        while (!work.isEmpty()) {
            Value value = work.remove();
            if (value instanceof ArrayValue array) {
                for (Origin origin : array.origins()) {
                    arrays.putIfAbsent(origin, new ArrayList<>());
                    arraysIn(origin).add(array);
                }
            } else if (value.is(Type.Kind.REFERENCE)) {
                int cell = ((Token) value).cell();
                if (references.put(cell, references(cell) + 1) == null) {
                    work.add(state.contents(value));
                }
            } else if (value.type().hasReferences || value.type().hasArrays) {
                work.addAll(value.children());
                if (value instanceof Choice choice) {
                    choices.add(choice);
                }
            }
        }
    }

    int references(int cell) {
        return references.getOrDefault(cell, 0);
    }

    List<ArrayValue> arraysIn(Origin origin) {
        return arrays.getOrDefault(origin, List.of());
    }

    /** Returns the options of a choice that are cells, and that are never the only one of their kind in a place. */
    private List<Token> looseOptions(Choice choice) {
        List<Token> loose = new ArrayList<>();
        for (Value option : choice.options()) {
            if (option.is(Type.Kind.REFERENCE)
                    && crowdings.getOrDefault(option, 0) == references(((Token) option).cell())) {
                loose.add((Token) option);
            }
        }
        return loose;
    }

    /** Returns a choice that would gain an option in each round of a loop, and the options that can become one. */
    @Nullable
    Crowd crowd(Numbering numbers) {
        for (Choice choice : choices) {
            for (List<Token> alike : byKind(choice.options())) {
                for (Token option : alike.size() > 1 ? alike : List.<Token>of()) {
                    crowdings.merge(option, 1, Integer::sum);
                }
            }
        }
        for (Choice choice : choices) {
            for (List<Token> alike : byKind(looseOptions(choice))) {
                int unshared = 0;
                boolean older = false;
                for (Token option : alike) {
                    unshared += references(option.cell()) == 1 ? 1 : 0;
                    older |= numbers.isOlder(option.cell());
                }
                if (older || unshared > 1) {
                    return new Crowd(choice, alike);
                }
            }
        }
        return null;
    }

    private Collection<List<Token>> byKind(List<? extends Value> options) {
        Map<Object, List<Token>> kinds = new LinkedHashMap<>();
        for (Value option : options) {
            if (option.is(Type.Kind.REFERENCE)) {
                kinds.computeIfAbsent(kind(option), _ -> new ArrayList<>()).add((Token) option);
            }
        }
        return kinds.values();
    }

    /** Returns what two cells must share to become one: a class, and for arrays a length. */
    Object kind(Value reference) {
        return List.of(
                reference.type().symbol, state.contents(reference).children().size());
    }
}
