package dev.kiln.frontend.java.state;

import dev.kiln.frontend.java.value.Choice;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A choice between cells of one class, such as a variable that keeps the best object of all rounds so far. Only one of
 * them is in that place at a time. So if each gets the same number on the path where it is, they merge to one cell.
 */
public record Crowd(Choice choice, List<Token> cells) {
    /** Returns the first that a state has, having made room there for the cell that it becomes. */
    public static @Nullable Crowd find(State state, Position position, Numbering numbers) {
        Crowd crowd = state.cells.isEmpty() ? null : new Census(state, List.of()).crowd(numbers);
        if (crowd == null || !state.cells.containsKey(crowd.number(state, position, numbers))) {
            return crowd;
        }
        state.vacate(crowd.number(state, position, numbers), numbers);
        return find(state, position, numbers);
    }

    /** Returns the number of the cell that it becomes. Cells that could not merge never share one. */
    public int number(State state, Position position, Numbering numbers) {
        return numbers.of(List.of("crowd", position, new Census(state, List.of()).kind(cells.getFirst())));
    }

    /** Makes a state that of the path on which the choice is one of its options. */
    public void choose(State state, int index, int number) {
        Value option = choice.optionOrNull(index);
        state.replace(choice, option);
        if (option instanceof Token reference && cells.contains(reference)) {
            state.renumber(reference.cell(), number);
        }
    }
}
