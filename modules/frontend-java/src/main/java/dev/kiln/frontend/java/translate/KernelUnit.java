package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.linkage.Verifier;
import dev.kiln.frontend.java.needs.SharedSite;
import dev.kiln.frontend.java.refusal.FaultSites;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Call;
import dev.kiln.frontend.java.specialize.Copies;
import dev.kiln.frontend.java.specialize.Copy;
import dev.kiln.frontend.java.specialize.FloatFunctions;
import dev.kiln.frontend.java.specialize.Plan;
import dev.kiln.frontend.java.specialize.RequiredBlock;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.KilnException;
import java.lang.constant.ClassDesc;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The functions, shared arrays and check sites of one kernel. Kernels share none of them, so each stands alone. */
final class KernelUnit implements Copies.Translator {
    final Program program;
    final Plan plan;
    final FaultSites sites = new FaultSites();
    final RequiredBlock block = new RequiredBlock();

    final Copies copies;

    /** The most that has been asked of each overlay of shared memory. */
    final Map<Integer, Integer> overlayBytes = new HashMap<>();

    private final Map<List<Object>, SharedSite> sharedCalls = new HashMap<>();
    private final Set<ClassDesc> compared;
    private final Set<ClassDesc> listed;
    private final Set<Plan.Loop> unrolled;
    private final Set<Plan.Loop> endless;
    private final int earlierRefusals;

    /** Whether a thread can learn anything from another. */
    boolean cooperates;

    boolean hasLoops;
    boolean writesTwins;

    KernelUnit(Program program, Plan plan) {
        this.program = program;
        this.plan = plan;
        copies = new Copies(this, plan.onConstants());
        compared = new HashSet<>(plan.compared());
        listed = new HashSet<>(plan.listed());
        unrolled = new HashSet<>(plan.unrolled());
        endless = new HashSet<>(plan.endless());
        writesTwins = plan.writesTwins();
        earlierRefusals = program.refusals();
    }

    /** Returns the plan that the kernel, now translated, turns out to need, or null if it had that one. */
    @Nullable
    Plan betterPlan() {
        if (!compared.equals(plan.compared())
                || !listed.equals(plan.listed())
                || !endless.equals(plan.endless())
                || writesTwins != plan.writesTwins()) {
            return plan(plan.onConstants(), Plan.Waiting.NONE);
        }
        // With constants an array may get its length, and what was refused may prove to be out of reach.
        if (program.refusals() > earlierRefusals) {
            boolean untried = !plan.onConstants() || !unrolled.equals(plan.unrolled());
            return untried && !copies.isRunaway() ? plan(true, Plan.Waiting.NONE) : null;
        }
        if (cooperates && hasLoops && plan.waiting() == Plan.Waiting.NONE) {
            return plan(plan.onConstants(), sites.isEmpty() ? Plan.Waiting.MARKED : Plan.Waiting.POLLED);
        }
        return null;
    }

    private Plan plan(boolean onConstants, Plan.Waiting waiting) {
        unrolled.removeAll(endless);
        return new Plan(onConstants, waiting, compared, listed, unrolled, endless, writesTwins);
    }

    /** Asks for the first loop that has not been tried to be written out, once constants alone have not helped. */
    void unrollOneOf(List<Plan.Loop> loops) {
        for (Plan.Loop loop : plan.onConstants() ? loops : List.<Plan.Loop>of()) {
            if (!plan.unrolled().contains(loop) && !endless.contains(loop)) {
                unrolled.add(loop);
                return;
            }
        }
    }

    void cannotUnroll(Plan.Loop loop) {
        endless.add(loop);
    }

    /** Asks for a plan in which the objects of a class keep their identity. Returns false if this is one already. */
    boolean compare(ClassDesc type) {
        compared.add(type);
        return !plan.compared().contains(type);
    }

    /** Asks for a plan in which the local arrays of a type are lists. Returns false if this is one already. */
    boolean list(ClassDesc arrayType) {
        listed.add(arrayType);
        return !plan.listed().contains(arrayType);
    }

    /** Refuses what needs a constant and has none, or says which limit has taken it away. */
    void refuseForWantOfConstant(Place place, Call call, String problem) {
        MethodInfo exhausted = copies.exhausted(call);
        refuse(place, exhausted == null ? problem : Refusals.tooManyCopies(exhausted, Copies.MAX_FOR_CONSTANTS));
    }

    @Override
    public void refuse(Place place, String problem) {
        program.report(place, problem);
    }

    Copy kernel(MethodInfo method, List<Value> arguments) {
        return copies.forKernel(method, arguments);
    }

    @Override
    public Copy translate(Call call) {
        try {
            Copy known = call.caller() == null
                    ? null
                    : FloatFunctions.addTo(program.module, call, part -> program.translatePart(part, call));
            return known != null ? known : new MethodTranslator(this, call).translate();
        } catch (KilnException e) {
            throw e;
        } catch (RuntimeException e) {
            throw Verifier.explain(call.key().method, program.classes, e);
        }
    }

    /** Every copy of a method has the same calls for shared arrays. */
    SharedSite sharedCall(Place place, int instruction, Type element) {
        return sharedCall(List.of(place.method(), instruction, element), place, element, null);
    }

    /** Returns the one call that stands for all those of an overlay. */
    SharedSite overlay(Place place, int number, String conflict) {
        return sharedCall(List.of(number), place, Type.INT, conflict);
    }

    /** Returns the error for asking for an overlay while it is in use, or null if the memory is no overlay. */
    @Nullable
    String conflictOf(Origin shared) {
        for (SharedSite call : sharedCalls.values()) {
            if (call.origin.equals(shared)) {
                return call.conflict;
            }
        }
        return null;
    }

    private SharedSite sharedCall(List<Object> site, Place place, Type element, @Nullable String conflict) {
        SharedSite call = sharedCalls.get(site);
        if (call == null) {
            String position = (conflict == null ? place.inUsersCode() : place.toBlame()).position();
            call = new SharedSite(
                    program.supplies,
                    element,
                    sharedCalls.size(),
                    conflict,
                    position,
                    problem -> refuse(place, problem));
            sharedCalls.put(site, call);
        }
        return call;
    }
}
