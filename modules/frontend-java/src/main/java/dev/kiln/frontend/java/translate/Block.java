package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Frame;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Label;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A block of bytecode: the jumps into it, the frame that they merge to, and its latest translation. */
final class Block {
    /** One or more jumps from an IR block, as the cases of a switch may be. */
    record Edge(Label label, Frame<Value> frame, int count) {}

    /** A way out of an IR block, with the operands that leave by it. */
    record Exit(Label label, List<Operand> operands) {}

    final int start;
    final Label label;
    final List<Exit> claims = new ArrayList<>();
    final List<Exit> returns = new ArrayList<>();
    long weight;

    private final Map<Integer, Edge> edges = new TreeMap<>();
    private final BitSet merged = new BitSet();
    private final boolean loopHeader;
    private final List<Block> endedLoops = new ArrayList<>();
    private boolean longer;
    private Frame<Value> entry;
    private Builder code;

    Block(int start, int from, Edge first, @Nullable BitSet assignedInLoop) {
        this.start = start;
        label = labelAt(start);
        code = new Builder(label);
        loopHeader = assignedInLoop != null;
        edges.put(from, first);
        entry = first.frame().copy();
        // Merging at once what the loop assigns saves translating its body twice.
        for (int slot = 0; assignedInLoop != null && slot < entry.slots.size(); slot++) {
            Value value = entry.slots.get(slot);
            if (assignedInLoop.get(slot) && !(value instanceof Placeholder)) {
                entry.slots.set(slot, withPhis(slot, value, List.of(), value.origins()));
            }
        }
    }

    static Label labelAt(int index) {
        return new Label("b" + index);
    }

    Frame<Value> entry() {
        return entry.copy();
    }

    /** Forgets the last translation, and returns the builder for the next. */
    Builder restart() {
        claims.clear();
        returns.clear();
        weight = 0;
        code = new Builder(label);
        return code;
    }

    /** Takes a jump, or a newer form of one, and returns whether the block must be translated again. */
    boolean enter(int from, Edge edge) {
        edges.put(from, edge);
        List<Value> before = entry.slots;
        List<Value> incoming = edge.frame().slots;
        if (before.size() != incoming.size()) {
            throw new IllegalArgumentException("its operand stack differs between paths");
        }
        entry = edge.frame().copy();
        if (edges.size() > 1 || loopHeader) {
            for (int slot = 0; slot < before.size(); slot++) {
                entry.slots.set(slot, merge(slot, before.get(slot), incoming.get(slot)));
            }
        }
        return !entry.slots.equals(before);
    }

    private Value merge(int slot, Value known, Value incoming) {
        if (known.equals(incoming) || Placeholder.isUnusable(known)) {
            return known;
        }
        if (Placeholder.isUnusable(incoming)) {
            return incoming;
        }
        if (known.isRefused() || incoming.isRefused()) {
            return Placeholder.REFUSED;
        }
        if (known instanceof Placeholder || !known.type().equals(incoming.type())) {
            return known.type().isPrimitive() ? Placeholder.UNSET : Placeholder.unusable(Refusals.MIXED_TYPES);
        }
        Set<Origin> origins = new HashSet<>(known.origins());
        origins.addAll(incoming.origins());
        return withPhis(slot, known, incoming.parts(), origins);
    }

    /** Keeps the parts on which the paths agree, so that a constant field or length stays one. */
    private Value withPhis(int slot, Value known, List<Operand> incoming, Set<Origin> origins) {
        merged.set(slot);
        List<Operand> parts = new ArrayList<>(known.parts());
        for (int i = 0; i < parts.size(); i++) {
            if (incoming.isEmpty() || !parts.get(i).equals(incoming.get(i))) {
                parts.set(i, phi(slot, i, parts.get(i)));
            }
        }
        return Value.of(known.type(), parts, origins);
    }

    private Register phi(int slot, int part, Operand like) {
        return new Register(like.type(), label.name() + ".v" + slot + "." + part);
    }

    /** Marks where this block's loop ends, by a branch back to it from a block that nothing reaches. */
    void endLoopAfter(Block last) {
        longer = true;
        last.endedLoops.add(this);
    }

    private Label loopEnd() {
        return new Label(label.name() + ".end");
    }

    void write(Builder out) {
        out.begin(label);
        for (int slot = merged.nextSetBit(0); slot >= 0; slot = merged.nextSetBit(slot + 1)) {
            writePhis(out, slot);
        }
        out.append(code);
        for (Block header : endedLoops) {
            out.begin(header.loopEnd());
            out.jump(header.label);
        }
    }

    private void writePhis(Builder out, int slot) {
        List<Exit> sources = new ArrayList<>();
        for (Edge edge : edges.values()) {
            var source = new Exit(edge.label(), edge.frame().slots.get(slot).parts());
            sources.addAll(Collections.nCopies(edge.count(), source));
        }
        if (longer) {
            sources.add(new Exit(loopEnd(), List.of()));
        }
        List<Operand> parts = entry.slots.get(slot).parts();
        for (int part = 0; part < parts.size(); part++) {
            Register phi = phi(slot, part, parts.get(part));
            if (phi.equals(parts.get(part))) {
                writePhi(out, phi, part, sources);
            }
        }
    }

    /** Merges one of the operands of some exits. A failure has no result to give, nor has a block that nothing reaches. */
    static void writePhi(Builder out, Register phi, int part, List<Exit> sources) {
        List<Operand> values = new ArrayList<>();
        List<Label> labels = new ArrayList<>();
        for (Exit source : sources) {
            values.add(part < source.operands().size() ? source.operands().get(part) : new Operand.Poison(phi.type()));
            labels.add(source.label());
        }
        out.phi(phi, values, labels);
    }
}
