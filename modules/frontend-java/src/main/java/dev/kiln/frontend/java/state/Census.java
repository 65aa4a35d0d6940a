package dev.kiln.frontend.java.state;

import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Choice;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts the ways in which a state reaches each cell and each array. */
final class Census {
    private final State state;
    private final Map<Integer, Integer> references = new HashMap<>();
    private final Map<Origin, List<ArrayValue>> arrays = new HashMap<>();
    private final List<Choice> choices = new ArrayList<>();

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

    Set<Integer> cells() {
        return references.keySet();
    }

    int references(int cell) {
        return references.getOrDefault(cell, 0);
    }

    List<ArrayValue> arraysIn(Origin origin) {
        return arrays.getOrDefault(origin, List.of());
    }

    @Nullable
    Choice needlessChoice() {
        for (Choice choice : choices) {
            Set<Object> kinds = new HashSet<>();
            for (Value option : choice.options()) {
                if (option.is(Type.Kind.REFERENCE)
                        && references(((Token) option).cell()) == 1
                        && !kinds.add(kind(option))) {
                    return choice;
                }
            }
        }
        return null;
    }

    /** Returns what two cells must share to become one: a class, and for arrays a length. */
    Object kind(Value reference) {
        return List.of(
                reference.type().symbol, state.contents(reference).children().size());
    }
}
