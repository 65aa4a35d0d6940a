package dev.kiln.frontend.java.state;

import static java.util.Objects.requireNonNull;

import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Choice;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state in which paths join. It walks them side by side, a <i>column</i> of values at a time: parts that differ
 * become phis, and references to unlike things a {@link Choice}.
 *
 * <p>Where each path has its own object or small array in a place, and nothing else refers to it, the joined state has
 * one that is named after the place. That is how one that a loop replaces in each round stays in registers.
 */
final class Merge {
    /** More elements than this would not fit in registers anyway, and copying them would cost. */
    private static final int MAX_MOVED = 256;

    /** Each path copies each array that moves. */
    private static final int MAX_PATHS = 32;

    /** Has an operand for each path, which is null where that path has no such part. */
    record Phi(Register register, List<@Nullable Operand> operands) {}

    /** Copies each path's own array to the one that the block has for it. */
    record Move(Register target, IrType.Array type, List<@Nullable Operand> sources) {}

    final List<Phi> phis = new ArrayList<>();
    final List<Move> moves = new ArrayList<>();

    private final Block block;
    private final List<State> states;
    private final List<Census> censuses = new ArrayList<>();

    /** The numbers that this block has given, and those of other cells and local arrays that pass through it. */
    private final Set<Integer> named = new HashSet<>();

    private final Set<Integer> kept = new HashSet<>();

    /** For each cell of the result, its contents on each path. */
    private final Map<Integer, List<@Nullable Value>> cells = new HashMap<>();

    private final Set<Origin> twins = new HashSet<>();
    private final Deque<Integer> unmerged = new ArrayDeque<>();

    Merge(Block block, List<State> states) {
        this.block = block;
        this.states = states;
    }

    State run() {
        while (true) {
            State joined = attempt();
            // What had a number in an earlier round of a loop may still be in use elsewhere.
            named.retainAll(kept);
            if (named.isEmpty()) {
                for (State state : states) {
                    for (Origin origin : state.twins) {
                        if (kept.contains(origin.index())) {
                            twins.add(origin);
                        }
                    }
                }
                joined.twins = twins;
                return joined;
            }
            block.taken.addAll(named);
            named.clear();
            kept.clear();
            cells.clear();
            phis.clear();
            moves.clear();
            twins.clear();
        }
    }

    private State attempt() {
        List<List<Value>> rows = new ArrayList<>();
        for (State state : states) {
            rows.add(state.roots());
            if (rows.getLast().size() != rows.getFirst().size()) {
                throw new IllegalArgumentException("its operand stack differs between paths");
            }
        }
        List<Value> roots = new ArrayList<>();
        for (int slot = 0; slot < rows.getFirst().size(); slot++) {
            List<@Nullable Value> column = new ArrayList<>();
            for (List<Value> row : rows) {
                column.add(row.get(slot));
            }
            roots.add(merge(block.nameOfSlot(slot), column));
        }
        Map<Integer, Aggregate> merged = new HashMap<>();
        while (!unmerged.isEmpty()) {
            int cell = unmerged.remove();
            merged.put(cell, (Aggregate) merge(block.label.name() + ".c" + cell, requireNonNull(cells.get(cell))));
        }
        return states.getFirst().with(roots, merged);
    }

    private Value merge(String name, List<@Nullable Value> column) {
        Value first = firstOf(column);
        boolean alike = !first.is(Type.Kind.CHOICE) && !first.is(Type.Kind.REFERENCE);
        boolean primitive = false;
        for (Value value : column) {
            if (value instanceof Placeholder) {
                return value;
            }
            alike &= value == null || value.type().mergesWith(first.type());
            primitive |= value != null && value.type().isPrimitive();
        }
        if (alike) {
            return mergeAlike(name, first, column);
        }
        return primitive ? Placeholder.UNSET : mergeUnlike(name, column);
    }

    private Value mergeAlike(String name, Value first, List<@Nullable Value> column) {
        if (first instanceof Aggregate aggregate) {
            List<Value> fields = new ArrayList<>();
            for (int i = 0; i < aggregate.fields().size(); i++) {
                List<@Nullable Value> ofField = new ArrayList<>();
                for (Value value : column) {
                    ofField.add(value == null ? null : value.children().get(i));
                }
                fields.add(merge(name + "." + i, ofField));
            }
            return fields.equals(aggregate.fields()) ? aggregate : aggregate.withChildren(fields);
        }
        Set<Origin> origins = new HashSet<>();
        if (first instanceof ArrayValue array) {
            ArrayValue moved = move(name, array, column);
            if (moved != null) {
                return moved;
            }
            for (Value value : column) {
                origins.addAll(value == null ? Set.of() : value.origins());
            }
            block.spend(10L * origins.size() * column.size());
            for (Origin origin : origins) {
                if (origin.isLocal()) {
                    kept.add(origin.index());
                }
            }
        }
        List<Operand> parts = new ArrayList<>();
        for (int i = 0; i < first.type().parts.size(); i++) {
            parts.add(mergePart(first instanceof Scalar ? name : name + "." + i, partsOf(column, i)));
        }
        return Value.of(first.type(), parts, origins);
    }

    private Operand mergePart(String name, List<@Nullable Operand> operands) {
        Operand first = firstOf(operands);
        boolean everywhere = !(first instanceof Register) || block.stack().arrayAt(first) != null;
        var phi = new Register(first.type(), name);
        boolean same = !first.equals(phi) && !block.varying.contains(name);
        for (Operand operand : operands) {
            same &= operand == null ? everywhere : operand.equals(first);
        }
        if (same) {
            return first;
        }
        phis.add(new Phi(phi, operands));
        return phi;
    }

    private @Nullable ArrayValue move(String name, ArrayValue first, List<@Nullable Value> column) {
        IrType.Array type = block.stack().arrayAt(first.address());
        if (type == null || type.length() * first.innermost().parts.size() > MAX_MOVED || states.size() > MAX_PATHS) {
            return null;
        }
        Set<Origin> shared = new HashSet<>();
        boolean twin = false;
        boolean differs = false;
        for (Value value : column) {
            differs |= value != null && !value.equals(first);
        }
        if (!differs && !column.contains(null)) {
            return null;
        }
        for (int path = 0; path < column.size(); path++) {
            if (!(column.get(path) instanceof ArrayValue array)) {
                differs |= !census(path)
                        .arraysIn(first.origins().iterator().next())
                        .isEmpty();
            } else if (!array.equals(first.at(array.address(), array.origins()))
                    || block.stack().arrayAt(array.address()) == null
                    || array.origins().size() != 1) {
                return null;
            } else if (census(path).arraysIn(array.origins().iterator().next()).size() > 1) {
                shared.addAll(array.origins());
            } else {
                twin |= states.get(path).mayHaveTwin(array);
            }
        }
        int number = block.numbers().of("array " + name);
        if (!differs || block.taken.contains(number) || !(shared.isEmpty() || block.allowsTwins())) {
            return null;
        }
        twins.addAll(shared);
        if (twin || !shared.isEmpty()) {
            twins.add(Origin.local(number));
        }
        named.add(number);
        Register target = block.stack().arrayLike(first.address(), number);
        moves.add(new Move(target, type, partsOf(column, 0)));
        return first.at(target, Set.of(Origin.local(number)));
    }

    private Value mergeUnlike(String name, List<@Nullable Value> column) {
        List<@Nullable Choice> choices = new ArrayList<>();
        boolean nullable = false;
        for (Value value : column) {
            choices.add(value == null ? null : Choice.from(value));
            nullable |= value != null && value.type().isNullable();
        }
        Map<Object, Integer> renamed = renamedKinds(name, choices);
        List<List<@Nullable Value>> groups = new ArrayList<>();
        List<List<@Nullable Operand>> groupFlags = new ArrayList<>();
        for (int path = 0; path < choices.size(); path++) {
            Choice choice = choices.get(path);
            for (int i = 0; choice != null && i < choice.options().size(); i++) {
                Value option = choice.options().get(i);
                option = option.is(Type.Kind.REFERENCE) ? follow(path, (Token) option, renamed) : option;
                int group = 0;
                while (group < groups.size()
                        && !firstOf(groups.get(group)).type().mergesWith(option.type())) {
                    group++;
                }
                if (group == groups.size()) {
                    groups.add(absent());
                    groupFlags.add(new ArrayList<>(Collections.nCopies(choices.size(), Constant.FALSE)));
                }
                groups.get(group).set(path, option);
                groupFlags.get(group).set(path, choice.flags().get(i));
            }
        }
        boolean definite = groups.size() == 1 && !nullable;
        List<Operand> flags = new ArrayList<>();
        List<Value> options = new ArrayList<>();
        for (int i = 0; i < groups.size(); i++) {
            flags.add(definite ? Constant.TRUE : mergePart(name + ".f" + i, groupFlags.get(i)));
            options.add(mergeAlike(name + ".o" + i, firstOf(groups.get(i)), groups.get(i)));
        }
        noteMixedForms(options);
        return Choice.of(flags, options, nullable);
    }

    /** A small array that is dense on one path and a list of rows on another could not stay in registers. */
    private void noteMixedForms(List<Value> options) {
        for (Value option : options) {
            IrType.Array memory =
                    option instanceof ArrayValue array ? block.stack().arrayAt(array.address()) : null;
            for (Value other : memory != null && memory.length() <= MAX_MOVED ? options : List.<Value>of()) {
                if (other.is(Type.Kind.REFERENCE) && other.type().symbol.equals(option.type().symbol)) {
                    block.mixedForms().add(option.type().symbol);
                }
            }
        }
    }

    /** Returns the number of the one cell that the unshared cells of a kind become, for each kind that has to. */
    private Map<Object, Integer> renamedKinds(String name, List<@Nullable Choice> choices) {
        Map<Object, List<@Nullable Token>> byKind = new HashMap<>();
        Set<Object> crowded = new HashSet<>();
        for (int path = 0; path < choices.size(); path++) {
            Choice choice = choices.get(path);
            for (Value option : choice == null ? List.<Value>of() : choice.options()) {
                if (option.is(Type.Kind.REFERENCE) && !isShared((Token) option)) {
                    Object kind = census(path).kind(option);
                    byKind.putIfAbsent(kind, absent());
                    if (requireNonNull(byKind.get(kind)).set(path, (Token) option) != null) {
                        crowded.add(kind);
                    }
                }
            }
        }
        Map<Object, Integer> renamed = new HashMap<>();
        for (var kind : byKind.entrySet()) {
            Token first = firstOf(kind.getValue());
            boolean differs = false;
            for (int path = 0; path < choices.size(); path++) {
                Token own = kind.getValue().get(path);
                differs |= own == null ? census(path).references(first.cell()) > 0 : !own.equals(first);
            }
            int number = block.numbers().of(List.of(name, kind.getKey()));
            if (differs && !crowded.contains(kind.getKey()) && !block.taken.contains(number)) {
                renamed.put(kind.getKey(), number);
            }
        }
        return renamed;
    }

    private boolean isShared(Token reference) {
        for (int path = 0; path < states.size(); path++) {
            if (census(path).references(reference.cell()) > 1) {
                return true;
            }
        }
        return false;
    }

    /** Returns what a path's reference becomes, and sees that its cell is merged. */
    private Token follow(int path, Token reference, Map<Object, Integer> renamed) {
        Integer number = renamed.isEmpty() || isShared(reference)
                ? null
                : renamed.get(census(path).kind(reference));
        int cell = number != null ? number : reference.cell();
        boolean first = (number != null ? named : kept).add(cell);
        if (cells.putIfAbsent(cell, absent()) == null) {
            unmerged.add(cell);
        }
        List<@Nullable Value> contents = requireNonNull(cells.get(cell));
        contents.set(path, states.get(path).contents(reference));
        for (int other = 0; first && number == null && other < states.size(); other++) {
            if (census(other).references(cell) > 0) {
                contents.set(other, states.get(other).contents(reference));
            }
        }
        return Token.reference(reference.type().symbol, cell);
    }

    private Census census(int path) {
        while (censuses.size() <= path) {
            censuses.add(new Census(states.get(censuses.size()), List.of()));
        }
        return censuses.get(path);
    }

    private <T> List<@Nullable T> absent() {
        List<@Nullable T> column = new ArrayList<>();
        while (column.size() < states.size()) {
            column.add(null);
        }
        return column;
    }

    private static List<@Nullable Operand> partsOf(List<@Nullable Value> column, int part) {
        List<@Nullable Operand> operands = new ArrayList<>();
        for (Value value : column) {
            operands.add(value == null ? null : value.parts().get(part));
        }
        return operands;
    }

    private static <T> T firstOf(List<@Nullable T> column) {
        for (T one : column) {
            if (one != null) {
                return one;
            }
        }
        throw new IllegalStateException("a column is empty");
    }
}
