package dev.kiln.frontend.java.specialize;

import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.value.Value;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/** The copies of one kernel's methods. Each is translated when a call first needs it. */
public final class Copies {
    /** Past this many copies of a method for constants, further calls pass theirs as they would any number. */
    public static final int MAX_FOR_CONSTANTS = 256;

    /** Makes one copy. */
    public interface Translator {
        Copy translate(Key key, @Nullable Place caller);
    }

    private final Translator translator;
    private final boolean onConstants;
    private final Map<Key, Copy> shared = new HashMap<>();

    /** A library's failure is reported at the user's line, so each such line has its own copy of what can fail. */
    private final Map<List<Object>, Copy> byLine = new HashMap<>();

    private final Map<MethodInfo, Integer> madeForConstants = new HashMap<>();
    private final SequencedSet<MethodInfo> running = new LinkedHashSet<>();

    /** @param onConstants whether calls with different constant integers get different copies */
    public Copies(Translator translator, boolean onConstants) {
        this.translator = translator;
        this.onConstants = onConstants;
    }

    /** Returns whether a copy of a method is being translated, so that a call of it would be recursion. */
    public boolean isRunning(MethodInfo method) {
        return running.contains(method);
    }

    /** Returns how many copies are being translated, each for a call in the one before. */
    public int depth() {
        return running.size();
    }

    /** Returns the innermost of the running methods that has reached the limit of copies, if any has. */
    public @Nullable MethodInfo exhausted() {
        for (MethodInfo method : running.reversed()) {
            if (madeForConstants.getOrDefault(method, 0) > MAX_FOR_CONSTANTS) {
                return method;
            }
        }
        return null;
    }

    public Copy forCall(MethodInfo method, List<Value> arguments, @Nullable Place caller) {
        var key = new Key(method, arguments, onConstants);
        Copy copy = find(key, caller);
        if (copy == null && key.hasConstants() && madeForConstants.merge(method, 1, Integer::sum) > MAX_FOR_CONSTANTS) {
            key = new Key(method, arguments, false);
            copy = find(key, caller);
        }
        if (copy == null) {
            running.add(method);
            copy = translator.translate(key, caller);
            running.remove(method);
            if (caller != null && copy.effects().canFail && method.isInLibrary()) {
                byLine.put(atLine(key, caller), copy);
            } else {
                shared.put(key, copy);
            }
        }
        return copy;
    }

    private @Nullable Copy find(Key key, @Nullable Place caller) {
        Copy copy = shared.get(key);
        return copy == null && caller != null ? byLine.get(atLine(key, caller)) : copy;
    }

    private static List<Object> atLine(Key key, Place caller) {
        Place own = caller.inUsersCode();
        return List.of(key, own.method(), own.line());
    }
}
