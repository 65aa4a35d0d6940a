package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Copies;
import dev.kiln.frontend.java.specialize.Copy;
import dev.kiln.frontend.java.specialize.Key;
import dev.kiln.frontend.java.specialize.Plan;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.KilnException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The functions, shared arrays and check sites of one kernel. Kernels share none of them, so each stands alone. */
final class KernelUnit {
    private static final int MAX_CALL_DEPTH = 200;

    final Program program;
    final Plan plan;
    final FaultSites sites = new FaultSites();
    private final Copies copies;
    private final Map<List<Object>, SharedCall> sharedCalls = new HashMap<>();

    /** Whether a thread can learn anything from another. */
    boolean cooperates;

    boolean hasLoops;

    private boolean lacksConstant;

    KernelUnit(Program program, Plan plan) {
        this.program = program;
        this.plan = plan;
        copies = new Copies(this::translate, plan.onConstants());
    }

    /** Returns the plan that the kernel, now translated, turns out to need, or null if it had that one. */
    @Nullable
    Plan betterPlan() {
        if (lacksConstant) {
            return plan.onConstants() ? null : new Plan(true, Plan.Waiting.NONE);
        }
        if (cooperates && hasLoops && plan.waiting() == Plan.Waiting.NONE) {
            return new Plan(plan.onConstants(), sites.isEmpty() ? Plan.Waiting.MARKED : Plan.Waiting.POLLED);
        }
        return null;
    }

    /** Refuses what needs a constant and has none, which another plan may give it. */
    void refuseForWantOfConstant(Place place, String problem) {
        lacksConstant = true;
        MethodInfo exhausted = copies.exhausted();
        program.report(
                place, exhausted == null ? problem : Refusals.tooManyCopies(exhausted, Copies.MAX_FOR_CONSTANTS));
    }

    Copy kernel(MethodInfo method, List<Value> arguments) {
        return copies.forCall(method, arguments, null);
    }

    /** Returns the copy of a method that serves a call, or null if the call is refused. */
    @Nullable
    Copy callee(MethodInfo method, List<Value> arguments, Place caller) {
        if (copies.isRunning(method) || copies.depth() >= MAX_CALL_DEPTH) {
            program.report(
                    caller, copies.isRunning(method) ? Refusals.recursion(method) : Refusals.tooDeep(MAX_CALL_DEPTH));
            return null;
        }
        return copies.forCall(method, arguments, caller);
    }

    private Copy translate(Key key, @Nullable Place caller) {
        try {
            return new MethodTranslator(this, key, caller).translate();
        } catch (KilnException e) {
            throw e;
        } catch (RuntimeException e) {
            throw ClassInfo.damaged("the code of " + key.method, e);
        }
    }

    /** Every copy of a method has the same calls for shared arrays. */
    SharedCall sharedCall(Place place, int instruction, Type element) {
        List<Object> site = List.of(place.method(), instruction, element);
        SharedCall call = sharedCalls.get(site);
        if (call == null) {
            call = new SharedCall(this, place, element, sharedCalls.size());
            sharedCalls.put(site, call);
        }
        return call;
    }
}
