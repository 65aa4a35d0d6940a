package dev.kiln.frontend.java.state;

import static java.util.Objects.requireNonNull;

import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Label;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.target.portable.IrType;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A block of bytecode in one activation: the jumps into it, the state that they merge to, and its translation. */
public final class Block {
    /** One or more jumps from an IR block, as the cases of a switch may be. The function's entry has no source. */
    static final class Edge {
        final @Nullable Block source;
        final Block target;
        final Label label;
        final State state;
        final int count;

        /** Its place among the paths of its target's merge. */
        int path;

        Edge(@Nullable Block source, Block target, Label label, State state, int count) {
            this.source = source;
            this.target = target;
            this.label = label;
            this.state = state;
            this.count = count;
        }
    }

    /** A way out of an IR block, with the operands that leave by it. */
    public record Exit(Label label, List<Operand> operands) {}

    public final Activation activation;
    public final Position position;
    public final int start;
    public final Label label;
    public final List<Exit> claims = new ArrayList<>();
    public final List<Exit> returns = new ArrayList<>();
    public long weight;

    final List<Edge> in = new ArrayList<>();
    final List<Edge> out = new ArrayList<>();

    /** The names of parts that a loop is known to change. Merging them at once saves translating its body twice. */
    final Set<String> varying;

    /** The numbers that a merge here may not give, since what had them before is still in use. */
    final Set<Integer> taken = new HashSet<>();

    /** How often a jump back has made the state larger. */
    int growths;

    private final Blocks all;
    private final Builder stores;
    private final List<Block> endedLoops = new ArrayList<>();
    private boolean longer;
    private @Nullable State entry;
    private @Nullable Merge merge;
    private Builder code;

    Block(Blocks all, Activation activation, Position position, int start, Label label, Set<String> varying) {
        this.all = all;
        this.activation = activation;
        this.position = position;
        this.start = start;
        this.label = label;
        this.varying = varying;
        stores = new Builder(new Label(label.name() + ".m"));
        code = new Builder(label);
    }

    public boolean startsLoop() {
        return activation.startsLoop(start) && position.equals(activation.at(start));
    }

    /** Returns where it starts. The block in which results merge is at the method's end. */
    Place place() {
        return activation.place(Math.min(start, activation.code.size() - 1));
    }

    void spend(long steps) {
        all.spend(steps);
    }

    FunctionWriter stack() {
        return all.stack;
    }

    Numbering numbers() {
        return all.numbers;
    }

    boolean allowsTwins() {
        return !all.plan.writesTwins();
    }

    Set<ClassDesc> mixedForms() {
        return all.mixedForms;
    }

    String nameOfSlot(int slot) {
        return label.name() + ".v" + slot;
    }

    public State entry() {
        if (entry == null) {
            State first = in.getFirst().state;
            BitSet assigned = startsLoop() ? activation.flow.assignedInLoop(start) : null;
            for (int slot = 0; assigned != null && slot < activation.code.locals; slot++) {
                if (assigned.get(slot)) {
                    varying.add(nameOfSlot(first.suspendedSlots() + slot));
                }
            }
            entry = assigned == null && in.size() == 1 ? first : merge();
        }
        return entry.copy();
    }

    /** Takes in a jump back, and returns whether the block must be translated again. Its state only ever widens. */
    boolean widen() {
        State before = entry;
        entry = merge();
        for (Merge.Phi phi : requireNonNull(merge).phis) {
            if (phi.register().type() != IrType.Scalar.PTR) {
                varying.add(phi.register().name());
            }
        }
        growths += before != null && entry.size() > before.size() ? 1 : 0;
        return before == null || !entry.isSameAs(before);
    }

    private State merge() {
        List<State> states = new ArrayList<>(entry == null ? List.of() : List.of(entry));
        for (Edge edge : in) {
            edge.path = states.size();
            states.add(edge.state);
        }
        merge = new Merge(this, states);
        State merged = merge.run();
        all.spend(10L * states.size() * merged.size());
        return merged;
    }

    /** Forgets the state, since the jumps that made it are to be made again. */
    void reset() {
        entry = null;
        merge = null;
        growths = 0;
        taken.clear();
    }

    /** Forgets the last translation, and returns the builder for the next. */
    public Builder restart() {
        claims.clear();
        returns.clear();
        weight = 0;
        code = new Builder(label);
        return code;
    }

    /** Marks where this block's loop ends, by a branch back to it from a block that nothing reaches. */
    void endLoopAfter(Block last) {
        longer = true;
        last.endedLoops.add(this);
    }

    private Label loopEnd() {
        return new Label(label.name() + ".end");
    }

    /** Loads the arrays that move here where their paths end, and stores them where this block starts. */
    void writeMoves() {
        List<Merge.Move> moves = merge == null ? List.of() : merge.moves;
        for (int m = 0; m < moves.size(); m++) {
            Merge.Move move = moves.get(m);
            List<List<@Nullable Operand>> elements = new ArrayList<>();
            for (int i = 0; i < move.type().length(); i++) {
                elements.add(new ArrayList<>(move.sources()));
            }
            for (Edge edge : in) {
                Operand source = move.sources().get(edge.path);
                var loads = new Builder(new Label(label.name() + ".m" + m + ".e" + edge.path));
                for (int i = 0; source != null && i < elements.size(); i++) {
                    IrType element = move.type().element();
                    elements.get(i)
                            .set(edge.path, loads.load(element, loads.address(element, source, Constant.i64(i))));
                }
                requireNonNull(edge.source).code.insertBeforeEnd(edge.label, loads);
            }
            for (int i = 0; i < elements.size(); i++) {
                var phi = new Register(move.type().element(), label.name() + ".m" + m + ".v" + i);
                requireNonNull(merge).phis.add(new Merge.Phi(phi, elements.get(i)));
                stores.store(phi, stores.address(phi.type(), move.target(), Constant.i64(i)));
            }
        }
    }

    public void write(Builder function) {
        function.begin(label);
        for (Merge.Phi phi : merge == null ? List.<Merge.Phi>of() : merge.phis) {
            List<Exit> sources = new ArrayList<>();
            for (Edge edge : in) {
                Operand operand = phi.operands().get(edge.path);
                var source = new Exit(edge.label, operand == null ? List.of() : List.of(operand));
                sources.addAll(Collections.nCopies(edge.count, source));
            }
            if (longer) {
                sources.add(new Exit(loopEnd(), List.of()));
            }
            writePhi(function, phi.register(), 0, sources);
        }
        function.append(stores);
        function.append(code);
        for (Block header : endedLoops) {
            function.begin(header.loopEnd());
            function.jump(header.label);
        }
    }

    /** Merges one of the operands of some exits. A failure has no result to give, nor has a block that nothing reaches. */
    public static void writePhi(Builder out, Register phi, int part, List<Exit> sources) {
        List<Operand> values = new ArrayList<>();
        List<Label> labels = new ArrayList<>();
        for (Exit source : sources) {
            values.add(part < source.operands().size() ? source.operands().get(part) : new Operand.Poison(phi.type()));
            labels.add(source.label());
        }
        out.phi(phi, values, labels);
    }
}
