package dev.kiln.frontend.java.specialize;

import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The copies of one kernel's methods, inlined or not, and the limits on them. Each is translated when a call needs it. */
public final class Copies {
    /** Past this many copies of a method for constants, further calls pass theirs as they would any number. */
    public static final int MAX_FOR_CONSTANTS = 256;

    private static final int MAX_OF_A_METHOD = 2048;
    private static final int MAX_INLINED = 20_000;
    private static final int MAX_DEPTH = 200;
    private static final int SHALLOW = 32;

    /** What the copies need of their kernel. */
    public interface Translator {
        Copy translate(Call call);

        void refuse(Place place, String problem);
    }

    private final Translator translator;
    private final boolean onConstants;
    private final Map<Key, Copy> shared = new HashMap<>();

    /** A library's failure is reported at the user's line, so each such line has its own copy of what can fail. */
    private final Map<List<Object>, Copy> byLine = new HashMap<>();

    private final Map<MethodInfo, Integer> madeForConstants = new HashMap<>();
    private final Map<MethodInfo, Set<Key>> made = new HashMap<>();

    /** The methods whose recursion has been found to have no end. */
    private final Set<MethodInfo> endless = new HashSet<>();

    private int inlined;
    private int nesting;

    /** Whether a limit has been passed. No further call is then followed, so that the error comes soon. */
    private boolean runaway;

    /** Takes whether calls with different constant integers get different copies. */
    public Copies(Translator translator, boolean onConstants) {
        this.translator = translator;
        this.onConstants = onConstants;
    }

    public boolean isRunaway() {
        return runaway;
    }

    /** Returns the innermost of some calls whose method has reached the limit of copies for constants, if any has. */
    public @Nullable MethodInfo exhausted(Call innermost) {
        for (Call call = innermost; call != null; call = call.caller()) {
            if (madeForConstants.getOrDefault(call.key().method, 0) > MAX_FOR_CONSTANTS) {
                return call.key().method;
            }
        }
        return null;
    }

    public Copy forKernel(MethodInfo method, List<Value> arguments) {
        return translator.translate(Call.of(new Key(method, arguments, onConstants), null, null));
    }

    /** Returns the copy that serves a call, or null if the call is refused. */
    public @Nullable Copy forCall(MethodInfo method, List<Value> arguments, Place place, Call caller) {
        var key = new Key(method, arguments, onConstants);
        Copy copy = find(key, place);
        if (copy == null && key.hasConstants() && madeForConstants.merge(method, 1, Integer::sum) > MAX_FOR_CONSTANTS) {
            key = new Key(method, arguments, false);
            copy = find(key, place);
        }
        if (copy != null) {
            return copy;
        }
        made.putIfAbsent(method, new HashSet<>());
        Set<Key> keys = Objects.requireNonNull(made.get(method));
        keys.add(key);
        Call call = Call.of(key, place, caller);
        if (keys.size() > MAX_OF_A_METHOD) {
            giveUp(place, Refusals.tooManyShapes(method, MAX_OF_A_METHOD));
        }
        if (!admits(call, place)) {
            return null;
        }
        copy = ++nesting == SHALLOW ? DeepStack.run(() -> translator.translate(call)) : translator.translate(call);
        nesting--;
        if (copy.effects().canFail
                && (method.isInLibrary()
                        || (!method.isUsers() && place.toBlame().method().isUsers()))) {
            byLine.put(atLine(key, place), copy);
        } else {
            shared.put(key, copy);
        }
        return copy;
    }

    /** Returns a call that is to be inlined, or null if it is refused. */
    public @Nullable Call forInlining(MethodInfo method, List<Value> arguments, Place place, Call caller) {
        Call call = Call.of(new Key(method, arguments, true), place, caller);
        if (++inlined > MAX_INLINED) {
            giveUp(place, call.isRecursive() ? Refusals.recursion(method) : Refusals.tooManyInlined(MAX_INLINED));
        }
        return admits(call, place) ? call : null;
    }

    /** A method may call itself for as long as what is known of its arguments changes, as it does down a tree. */
    private boolean admits(Call call, Place place) {
        MethodInfo method = call.key().method;
        boolean tooDeep = call.depth() >= MAX_DEPTH;
        if (!runaway && call.isRecursive() && (tooDeep || call.repeats() || endless.contains(method))) {
            endless.add(method);
            translator.refuse(place, Refusals.recursion(method));
            return false;
        }
        if (tooDeep) {
            giveUp(place, Refusals.tooDeep(MAX_DEPTH));
        }
        return !runaway;
    }

    /** Reports that a limit is passed, unless one has been. */
    public void giveUp(Place place, String problem) {
        if (!runaway) {
            translator.refuse(place, problem);
        }
        runaway = true;
    }

    private @Nullable Copy find(Key key, Place caller) {
        Copy copy = shared.get(key);
        return copy == null ? byLine.get(atLine(key, caller)) : copy;
    }

    private static List<Object> atLine(Key key, Place caller) {
        Place own = caller.toBlame();
        return List.of(key, own.method(), own.line());
    }
}
