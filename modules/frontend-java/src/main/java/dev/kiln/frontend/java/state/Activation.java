package dev.kiln.frontend.java.state;

import dev.kiln.frontend.java.bytecode.Code;
import dev.kiln.frontend.java.bytecode.ControlFlow;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.specialize.Call;
import dev.kiln.frontend.java.specialize.Plan;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A method as it runs within a function: the function's own, or one that is inlined at a call. Each round of a loop that
 * is written out is an activation too, so that it has blocks of its own.
 */
public final class Activation {
    private static final int MAX_ROUNDS = 64;

    private record Round(Activation outer, int first, int last, int number) {}

    /**
     * How an inlined method gets back to its caller.
     *
     * @param index the calling instruction
     * @param suspended how many slots the callers of the caller have
     * @param results the type that the method returns, and then those of the lambdas that it was called through
     */
    public record Return(Activation caller, int index, int suspended, List<ClassDesc> results) {}

    public final Call call;
    public final MethodInfo method;
    public final Code code;
    public final ControlFlow flow;
    public final @Nullable Return back;
    private final Position start;
    private final @Nullable Round round;

    public Activation(Call call, Position start, @Nullable Return back) {
        this(call, start, back, null);
    }

    private Activation(Call call, Position start, @Nullable Return back, @Nullable Round round) {
        this.round = round;
        this.call = call;
        this.start = start;
        this.back = back;
        method = call.key().method;
        code = method.code();
        flow = code.flow();
    }

    public Position at(int index) {
        return start.then(index);
    }

    public boolean startsLoop(int index) {
        return flow.startsLoop(index) && (round == null || round.first != index);
    }

    private Activation round(int first, int last, int number) {
        return new Activation(call, at(first).then(number), back, new Round(this, first, last, number));
    }

    /** Returns the activation that a jump leads to, which may be a loop's first round, its next, or what is around it. */
    Activation towards(int target, Set<Plan.Loop> unrolled) {
        if (round != null && target == round.first) {
            return round.outer.round(round.first, round.last, round.number + 1);
        }
        if (round != null && (target < round.first || target > round.last)) {
            return round.outer.towards(target, unrolled);
        }
        boolean enters = !unrolled.isEmpty() && unrolled.contains(new Plan.Loop(method, target));
        return enters ? round(target, flow.lastOfLoop(target), 0) : this;
    }

    /** Returns the loop that this is a round of, if that has gone on for too long to be written out. */
    public Plan.@Nullable Loop overrun() {
        return round != null && round.number > MAX_ROUNDS ? new Plan.Loop(method, round.first) : null;
    }

    /** Returns the loops that an instruction is in, the innermost first, with those around the calls that led to it. */
    public List<Plan.Loop> loopsAround(int index) {
        List<Plan.Loop> loops = new ArrayList<>();
        for (int header = index; header >= 0; header--) {
            if (flow.startsLoop(header) && flow.lastOfLoop(header) >= index) {
                loops.add(new Plan.Loop(method, header));
            }
        }
        loops.addAll(back == null ? List.of() : back.caller.loopsAround(back.index));
        return loops;
    }

    public Place place(int index) {
        return new Place(method, code.line(index), call.place());
    }
}
