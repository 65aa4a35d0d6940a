package dev.kiln.frontend.java.state;

import dev.kiln.frontend.java.bytecode.Code;
import dev.kiln.frontend.java.bytecode.Frame;
import dev.kiln.frontend.java.bytecode.Liveness;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a function holds at one point: the frames of the running methods, and the objects whose fields can change.
 * Those are <i>cells</i>, known by number. Their fields are values like any variable, so a cell takes no memory.
 */
public final class State {
    public Frame<Value> frame;

    /** The slots of the methods that wait for an inlined call. The list is shared, and never changed. */
    private List<Value> suspended;

    final Map<Integer, Aggregate> cells;

    /**
     * The local arrays that a merge has copied though they were in use elsewhere, and their copies. The two can stand for
     * one array for as long as neither is written or compared. The set is shared, and never changed.
     */
    Set<Origin> twins = Set.of();

    public State(Frame<Value> frame) {
        this(frame, List.of(), new HashMap<>());
    }

    private State(Frame<Value> frame, List<Value> suspended, Map<Integer, Aggregate> cells) {
        this.frame = frame;
        this.suspended = suspended;
        this.cells = cells;
    }

    public State copy() {
        var copy = new State(frame.copy(), suspended, new HashMap<>(cells));
        copy.twins = twins;
        return copy;
    }

    public boolean mayHaveTwin(Value array) {
        return !twins.isEmpty() && !Collections.disjoint(twins, array.origins());
    }

    /** Notes that some local memory holds a new array. */
    public void renew(Origin origin) {
        if (twins.contains(origin)) {
            twins = new HashSet<>(twins);
            twins.remove(origin);
        }
    }

    /** Returns the slots of all the frames, the running one's last. */
    List<Value> roots() {
        if (suspended.isEmpty()) {
            return frame.slots;
        }
        List<Value> roots = new ArrayList<>(suspended);
        roots.addAll(frame.slots);
        return roots;
    }

    State with(List<Value> roots, Map<Integer, Aggregate> others) {
        int split = suspended.size();
        return new State(
                frame.withSlots(roots.subList(split, roots.size())), List.copyOf(roots.subList(0, split)), others);
    }

    public int suspendedSlots() {
        return suspended.size();
    }

    /** Suspends the running frame for another. */
    public void enter(Frame<Value> callee) {
        suspended = List.copyOf(roots());
        frame = callee;
    }

    public void leave(Activation.Return back) {
        frame = new Frame<Value>(back.caller().code.locals, Placeholder.UNSET)
                .withSlots(suspended.subList(back.suspended(), suspended.size()));
        suspended = List.copyOf(suspended.subList(0, back.suspended()));
    }

    /** Returns what is on top of the caller's stack, which for a constructor is its object. */
    public @Nullable Value callersTop() {
        return suspended.isEmpty() ? null : suspended.getLast();
    }

    /** Forgets the variables that are not read from an instruction on, so that what they hold counts as gone. */
    public void forgetDead(Code code, int index) {
        Liveness liveness = code.liveness();
        for (int slot = 0; slot < code.locals; slot++) {
            if (!liveness.isLive(slot, index)) {
                frame.setLocal(slot, Placeholder.UNSET);
            }
        }
    }

    /** Returns the fields of what a reference refers to, and any other value as it is. */
    public Value contents(Value value) {
        return value.is(Type.Kind.REFERENCE) ? Objects.requireNonNull(cells.get(((Token) value).cell())) : value;
    }

    public void update(Token reference, Aggregate contents) {
        cells.put(reference.cell(), contents);
    }

    /** Creates a cell. One that has its number from an earlier round of a loop, and is still in use, gets another. */
    public Token create(int cell, Aggregate contents, Numbering numbers) {
        if (cells.containsKey(cell)) {
            collect();
            vacate(cell, numbers);
        }
        cells.put(cell, contents);
        return Token.reference(contents.type().symbol, cell);
    }

    void vacate(int cell, Numbering numbers) {
        if (cells.containsKey(cell)) {
            vacate(numbers.older(cell), numbers);
            renumber(cell, numbers.older(cell));
        }
    }

    void renumber(int cell, int number) {
        Aggregate contents = Objects.requireNonNull(cells.remove(cell));
        cells.put(number, contents);
        replace(Token.reference(contents.type().symbol, cell), Token.reference(contents.type().symbol, number));
    }

    /**
     * Turns an object that can no longer change into a plain value, which needs no inlining and can be stored in memory.
     * It stays a cell if its constructor has handed it to anything.
     */
    public Value freeze(Token reference) {
        int direct = Collections.frequency(roots(), reference);
        if (new Census(this, List.of(reference)).references(reference.cell()) > direct + 1) {
            return reference;
        }
        Value contents = contents(reference);
        replace(reference, contents);
        cells.remove(reference.cell());
        return contents;
    }

    /** Replaces, wherever it is, a value that is or holds a reference. */
    public void replace(Value old, Value value) {
        frame = frame.withSlots(replace(frame.slots, old, value));
        suspended = replace(suspended, old, value);
        for (var cell : cells.entrySet()) {
            cell.setValue((Aggregate) replace(cell.getValue(), old, value));
        }
    }

    private static List<Value> replace(List<Value> values, Value old, Value value) {
        List<Value> replaced = new ArrayList<>();
        for (Value within : values) {
            replaced.add(replace(within, old, value));
        }
        return replaced;
    }

    private static Value replace(Value within, Value old, Value value) {
        if (!within.type().hasReferences) {
            return within;
        }
        return within.equals(old) ? value : within.withChildren(replace(within.children(), old, value));
    }

    /** Drops the cells that nothing refers to. */
    void collect() {
        if (!cells.isEmpty()) {
            // This runs at every jump, where a whole census would cost too much.
            Set<Integer> reached = new HashSet<>();
            List<Value> holders = new ArrayList<>();
            addHolders(suspended, holders);
            addHolders(frame.slots, holders);
            while (!holders.isEmpty()) {
                Value holder = holders.removeLast();
                if (!holder.is(Type.Kind.REFERENCE) || reached.add(((Token) holder).cell())) {
                    addHolders(contents(holder).children(), holders);
                }
            }
            cells.keySet().retainAll(reached);
        }
    }

    private static void addHolders(List<Value> values, List<Value> holders) {
        for (Value value : values) {
            if (value.type().hasReferences) {
                holders.add(value);
            }
        }
    }

    /** Returns the arrays in use that may be in some memory. */
    public List<ArrayValue> arraysIn(Origin origin) {
        return new Census(this, List.of()).arraysIn(origin);
    }

    /** Returns how many values it holds. */
    public int size() {
        int size = 0;
        for (Value root : roots()) {
            size += root.type().size;
        }
        for (Aggregate contents : cells.values()) {
            size += contents.type().size;
        }
        return size;
    }

    boolean isSameAs(State other) {
        return frame.slots.equals(other.frame.slots)
                && suspended.equals(other.suspended)
                && cells.equals(other.cells)
                && twins.equals(other.twins);
    }
}
