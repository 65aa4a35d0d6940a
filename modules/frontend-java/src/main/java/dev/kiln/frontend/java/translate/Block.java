package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Frame;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A block of bytecode: the jumps into it, the frame that they merge to, and its latest translation. */
final class Block {
    /** One or more jumps from an IR block, as the cases of a switch may be. */
    record Edge(String label, Frame<Value> frame, int count) {}

    /** A way out of the function from an IR block, with the operands that leave by it. */
    record Exit(String label, List<String> operands) {}

    final int start;
    final String label;
    final List<Exit> claims = new ArrayList<>();
    final List<Exit> returns = new ArrayList<>();
    CharSequence text = "";
    long weight;

    private final Map<Integer, Edge> edges = new TreeMap<>();
    private final BitSet merged = new BitSet();
    private final boolean loopHeader;
    private final List<String> endedLoops = new ArrayList<>();
    private boolean longer;
    private Frame<Value> entry;

    Block(int start, int from, Edge first, @Nullable BitSet assignedInLoop) {
        this.start = start;
        label = labelAt(start);
        loopHeader = assignedInLoop != null;
        edges.put(from, first);
        entry = first.frame().copy();
        // Merging at once what the loop assigns saves translating its body twice.
        for (int slot = 0; assignedInLoop != null && slot < entry.slots.size(); slot++) {
            Value value = entry.slots.get(slot);
            if (assignedInLoop.get(slot)) {
                entry.slots.set(slot, phi(slot, value.type, value.origins));
            }
        }
    }

    static String labelAt(int index) {
        return "b" + index;
    }

    Frame<Value> entry() {
        return entry.copy();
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
        if (known.equals(incoming) || known.is(Type.Kind.UNUSABLE)) {
            return known;
        }
        if (incoming.is(Type.Kind.UNUSABLE)) {
            return incoming;
        }
        if (known.is(Type.Kind.REFUSED) || incoming.is(Type.Kind.REFUSED)) {
            return Value.REFUSED;
        }
        if (!known.type.equals(incoming.type)) {
            return known.type.isPrimitive() ? Value.NONE : Value.unusable(Refusals.MIXED_TYPES);
        }
        Set<Integer> origins = new HashSet<>(known.origins);
        origins.addAll(incoming.origins);
        return phi(slot, known.type, origins);
    }

    private Value phi(int slot, Type type, Set<Integer> origins) {
        merged.set(slot);
        return Value.named(type, "%" + label + ".v" + slot, origins);
    }

    /** Marks where this block's loop ends, by a branch back to it from a block that nothing reaches. */
    void endLoopAfter(Block last) {
        longer = true;
        last.endedLoops.add(label);
    }

    void write(StringBuilder out) {
        out.append(label).append(":\n");
        for (int slot = merged.nextSetBit(0); slot >= 0; slot = merged.nextSetBit(slot + 1)) {
            Value value = entry.slots.get(slot);
            List<Exit> sources = new ArrayList<>();
            for (Edge edge : edges.values()) {
                for (int i = 0; i < edge.count(); i++) {
                    sources.add(new Exit(edge.label(), edge.frame().slots.get(slot).parts));
                }
            }
            if (longer) {
                sources.add(new Exit(label + ".end", List.of()));
            }
            writePhis(out, value.parts, value.type.parts, sources);
        }
        out.append(text);
        for (String header : endedLoops) {
            out.append(header).append(".end:\n  br label %").append(header).append('\n');
        }
    }

    static void writePhis(StringBuilder out, List<String> names, List<String> types, List<Exit> sources) {
        for (int part = 0; part < types.size(); part++) {
            out.append("  ").append(names.get(part)).append(" = phi ").append(types.get(part));
            String separator = " [";
            for (Exit source : sources) {
                // A failure has no result to give, nor has a block that nothing reaches.
                String operand =
                        part < source.operands().size() ? source.operands().get(part) : "poison";
                out.append(separator)
                        .append(operand)
                        .append(", %")
                        .append(source.label())
                        .append(']');
                separator = ", [";
            }
            out.append('\n');
        }
    }
}
