package dev.kiln.frontend.java.state;

import dev.kiln.frontend.java.ir.Label;
import dev.kiln.frontend.java.specialize.Plan;
import java.lang.constant.ClassDesc;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of one function, which are translated in order. When a jump back changes the state of a loop's first block,
 * all that follows from it is dropped and translated again.
 */
public final class Blocks {
    /** A loop that makes its state larger this often is linking objects to those of earlier rounds. */
    private static final int MAX_GROWTHS = 64;

    /** A tree doubles each time, so it must be found sooner. */
    private static final int FEW_GROWTHS = 4;

    private static final long MANY_STEPS = 5_000_000;

    public static final Label FIRST = new Label("b0");

    public final Numbering numbers = new Numbering();

    /** The types of small local arrays that had better be lists everywhere, since they merge with lists. */
    public final Set<ClassDesc> mixedForms = new HashSet<>();

    final FunctionWriter stack;
    final Plan plan;
    private final LongConsumer work;
    private final TreeMap<Position, Block> blocks = new TreeMap<>();
    private final Map<Position, Set<String>> varying = new HashMap<>();
    private @Nullable Block unbounded;
    private long spent;

    /** Takes a counter of steps, which throws when there have been too many. */
    public Blocks(FunctionWriter stack, Plan plan, LongConsumer work) {
        this.plan = plan;
        this.stack = stack;
        this.work = work;
    }

    void spend(long steps) {
        spent += steps;
        work.accept(steps);
    }

    /** Returns the block of an instruction, for a jump that is about to be added. */
    public Block at(Activation from, int start) {
        Activation activation = from.towards(start, plan.unrolled());
        return at(activation, activation.at(start), start);
    }

    public Block at(Activation activation, Position position, int start) {
        Block block = blocks.get(position);
        if (block == null) {
            varying.putIfAbsent(position, new HashSet<>());
            var label = new Label("b" + numbers.of(position));
            block = new Block(this, activation, position, start, label, Objects.requireNonNull(varying.get(position)));
            blocks.put(position, block);
        }
        return block;
    }

    /** Adds a jump. The state is the target's from now on. */
    public void jump(@Nullable Block source, Label from, int count, Block target, State state) {
        if (target.start < target.activation.code.size()) {
            state.forgetDead(target.activation.code, target.start);
        }
        state.collect();
        spend(state.size());
        var edge = new Block.Edge(source, target, from, state, count);
        target.in.add(edge);
        if (source != null) {
            source.out.add(edge);
        }
    }

    /** Returns the block to translate after one that has just been, or null if the function is done. */
    public @Nullable Block next(Block done) {
        Block again = null;
        for (Block.Edge edge : done.out) {
            Block target = edge.target;
            if (target.position.compareTo(done.position) <= 0 && target.widen()) {
                boolean grows = target.growths > (isCostly() ? FEW_GROWTHS : MAX_GROWTHS);
                unbounded = unbounded == null && grows ? target : unbounded;
                if (unbounded == null && (again == null || target.position.compareTo(again.position) < 0)) {
                    again = target;
                }
            }
        }
        if (again != null) {
            dropFrom(again);
            return again;
        }
        var later = blocks.higherEntry(done.position);
        return later == null ? null : later.getValue();
    }

    private void dropFrom(Block header) {
        for (Block block : blocks.tailMap(header.position, true).values()) {
            for (Block.Edge edge : block.out) {
                edge.target.in.remove(edge);
            }
            block.out.clear();
        }
        for (var later = blocks.tailMap(header.position, false).values().iterator(); later.hasNext(); ) {
            Block block = later.next();
            block.reset();
            if (block.in.isEmpty()) {
                later.remove();
            }
        }
    }

    public boolean isCostly() {
        return spent > MANY_STEPS;
    }

    /** Returns the start of a loop whose objects no fixed amount of memory would hold, if there is one. */
    public @Nullable Block unbounded() {
        return unbounded;
    }

    /** Only the lanes of one round may meet in a loop, so targets must know where it ends in the source. */
    public void markLoopEnds() {
        for (Block block : blocks.values()) {
            Integer last =
                    block.startsLoop() ? block.activation.flow.longerLoops().get(block.start) : null;
            if (last != null) {
                block.endLoopAfter(
                        blocks.lowerEntry(block.activation.at(last + 1)).getValue());
            }
        }
    }

    /** Returns the blocks, ready to be written. */
    public Collection<Block> finish() {
        for (Block block : blocks.values()) {
            block.writeMoves();
        }
        return blocks.values();
    }
}
