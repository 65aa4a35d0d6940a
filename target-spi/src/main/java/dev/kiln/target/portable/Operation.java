package dev.kiln.target.portable;

import static dev.kiln.target.PortableOperation.INDICES;
import static dev.kiln.target.PortableOperation.SUBGROUP;
import static dev.kiln.target.portable.Effect.SAME_IN_BLOCK;
import static dev.kiln.target.portable.Effect.SPANS_BLOCK;
import static dev.kiln.target.portable.Effect.SPANS_LANES;
import static dev.kiln.target.portable.Effect.STAYS_A_CALL;
import static dev.kiln.target.portable.IrType.Scalar.I1;
import static dev.kiln.target.portable.IrType.Scalar.I32;
import static dev.kiln.target.portable.IrType.Scalar.I64;
import static dev.kiln.target.portable.IrType.Scalar.PTR;
import static dev.kiln.target.portable.IrType.Scalar.VOID;

import dev.kiln.target.PortableOperation;
import dev.kiln.target.portable.Overload.Form;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The catalogue of the {@code kiln.*} functions. An entry has the group that a target must support for it, its effects
 * and its overloads. An expansion calls only what stands before it here. Every overload that is added must have one,
 * since a target that was built earlier does not define it.
 */
@SuppressWarnings("ImmutableEnumChecker") // The sets and lists are unmodifiable.
public enum Operation {
    THREAD_ID(INDICES, Set.of(), Overloads.alongAxes("thread_id", null)),
    BLOCK_ID(INDICES, Set.of(SAME_IN_BLOCK), Overloads.alongAxes("block_id", null)),
    BLOCK_DIM(INDICES, Set.of(SAME_IN_BLOCK), Overloads.alongAxes("block_dim", null)),
    GRID_DIM(INDICES, Set.of(SAME_IN_BLOCK), Overloads.alongAxes("grid_dim", null)),
    GLOBAL_ID(INDICES, Set.of(), Overloads.alongAxes("global_id", Overloads.GLOBAL_ID)),
    GLOBAL_SIZE(INDICES, Set.of(SAME_IN_BLOCK), Overloads.alongAxes("global_size", Overloads.GLOBAL_SIZE)),
    BARRIER(PortableOperation.BARRIER, Set.of(SPANS_BLOCK), Form.of("barrier", VOID)),
    LANE_ID(SUBGROUP, Set.of(), Form.of("lane_id", I32)),
    SUBGROUP_SIZE(SUBGROUP, Set.of(SAME_IN_BLOCK), Form.of("subgroup_size", I32)),
    BALLOT(SUBGROUP, Set.of(SPANS_LANES), Form.of("ballot", I64, I1)),
    SHUFFLE_IDX(SUBGROUP, Set.of(SPANS_LANES), Overloads.shuffles("shuffle.idx")),
    SHUFFLE_UP(SUBGROUP, Set.of(SPANS_LANES), Overloads.shuffles("shuffle.up")),
    SHUFFLE_DOWN(SUBGROUP, Set.of(SPANS_LANES), Overloads.shuffles("shuffle.down")),
    SHUFFLE_XOR(SUBGROUP, Set.of(SPANS_LANES), Overloads.shuffles("shuffle.xor")),
    MATCH(SUBGROUP, Set.of(SPANS_LANES), Overloads.match(I32, ""), Overloads.match(I64, ".i64")),
    SUBGROUP_BARRIER(
            SUBGROUP, Set.of(SPANS_LANES), Form.of("subgroup_barrier", VOID).expandingTo(Overloads.SUBGROUP_BARRIER)),

    // The rest belong to no group: only Kiln writes calls of them.

    /**
     * The lanes on this path, for a target's instruction that takes a mask. It costs no vote, and so may have bits for
     * lanes that have returned or that the subgroup never had.
     */
    LANES(null, Set.of(SPANS_LANES), Form.of("lanes", I64).expandingTo(Overloads.LANES)),
    /** A ballot among the lanes of a mask, which is the first parameter of every {@code among} operation. */
    AMONG_BALLOT(null, Set.of(SPANS_LANES), Among.ballot()),
    AMONG_SHUFFLE_IDX(null, Set.of(SPANS_LANES), Among.shuffleByIndex()),
    AMONG_SHUFFLE_UP(null, Set.of(SPANS_LANES), Among.shuffleByDistance("up", "sub")),
    AMONG_SHUFFLE_DOWN(null, Set.of(SPANS_LANES), Among.shuffleByDistance("down", "add")),
    AMONG_SHUFFLE_XOR(null, Set.of(SPANS_LANES), Among.shuffleByDistance("xor", "xor")),
    /** A barrier that only some of the lanes may want. The others go on to a vote that needs them all. */
    AMONG_BARRIER(null, Set.of(SPANS_LANES, SPANS_BLOCK), Among.barrier()),
    /** Whether any thread of the block votes yes. It takes a number that no other vote of the block has, not a mask. */
    AMONG_BLOCK(null, Set.of(SPANS_BLOCK), Among.blockVote()),

    /** Makes a failure known, and says whether this thread is to describe it: record, site, index and length. */
    FAULT_CLAIM(
            null,
            Set.of(STAYS_A_CALL),
            Form.of("fault.claim", I1, PTR, I32, I64, I64).expandingTo(FaultRecord.CLAIM)),
    /** Fills in the rest of the fault record, with the same parameters. */
    FAULT_DESCRIBE(
            null,
            Set.of(STAYS_A_CALL),
            Form.of("fault.describe", VOID, PTR, I32, I64, I64).expandingTo(FaultRecord.describe())),

    /** The third parameter plus the products of the signed bytes of the first with those of the second. */
    DOT4(null, Set.of(STAYS_A_CALL), Form.of("dot4", I32, I32, I32, I32).expandingTo(Overloads.DOT4)),

    /** Asks for a constant number of copies of the body of the loop around it, or with 0 for as many as are fit. */
    HINT_UNROLL(null, Set.of(STAYS_A_CALL), Form.of("hint.unroll", VOID, I32).expandingTo("  ret void\n")),
    /** Marks a thread that has failed a check, and does nothing more but return. */
    HINT_STOP(null, Set.of(STAYS_A_CALL), Overloads.hint("stop")),
    /** Marks a barrier that must also see the stores of the threads that have returned. */
    HINT_AFTER_RETURNS(null, Set.of(STAYS_A_CALL), Overloads.hint("after_returns")),
    /** Begins each round of a loop that may wait for another thread. */
    HINT_WAIT(null, Set.of(STAYS_A_CALL), Overloads.hint("wait")),
    /** Follows that mark. Given the fault record and a counter of rounds, it says now and then if a thread has failed. */
    HINT_POLL(null, Set.of(), Form.of("hint.poll", I1, PTR, PTR).expandingTo(FaultRecord.POLL));

    /** How the name of every operation begins. */
    public static final String PREFIX = "kiln.";

    private static final Map<String, Overload> BY_SYMBOL = new LinkedHashMap<>();

    static {
        for (Operation operation : values()) {
            for (Overload overload : operation.overloads) {
                BY_SYMBOL.put(overload.symbol(), overload);
            }
        }
    }

    private final @Nullable PortableOperation group;
    private final Set<Effect> effects;
    private final List<Overload> overloads;

    Operation(@Nullable PortableOperation group, Set<Effect> effects, Form... forms) {
        this.group = group;
        this.effects = effects;
        List<Overload> all = new ArrayList<>();
        for (Form form : forms) {
            all.add(new Overload(this, form));
        }
        overloads = List.copyOf(all);
    }

    /** Returns the overload that a function's name stands for. */
    public static @Nullable Overload find(String symbol) {
        return BY_SYMBOL.get(symbol);
    }

    /** Returns every overload, oldest first. */
    public static Collection<Overload> allOverloads() {
        return Collections.unmodifiableCollection(BY_SYMBOL.values());
    }

    /** Returns the group that a target must support, or null if users' IR may not call this operation. */
    public @Nullable PortableOperation group() {
        return group;
    }

    public boolean has(Effect effect) {
        return effects.contains(effect);
    }

    /** Returns whether threads make the call together, so that no pass may move it to another path. */
    public boolean isConvergent() {
        return has(Effect.SPANS_LANES) || has(Effect.SPANS_BLOCK);
    }

    /** Returns the overloads. Those of an index are for x, y and z. */
    public List<Overload> overloads() {
        return overloads;
    }

    /** Returns the only overload, or the one for 32-bit integers. */
    public Overload basic() {
        return overloads.getFirst();
    }

    /** Returns the form of a ballot or a shuffle that names the lanes which it spans. */
    public Operation among() {
        return switch (this) {
            case BALLOT -> AMONG_BALLOT;
            case SHUFFLE_IDX -> AMONG_SHUFFLE_IDX;
            case SHUFFLE_UP -> AMONG_SHUFFLE_UP;
            case SHUFFLE_DOWN -> AMONG_SHUFFLE_DOWN;
            case SHUFFLE_XOR -> AMONG_SHUFFLE_XOR;
            default -> throw new IllegalStateException(this + " has no form that takes a mask");
        };
    }
}
