package dev.kiln.frontend.java.specialize;

import dev.kiln.frontend.java.bytecode.Place;
import org.jspecify.annotations.Nullable;

/**
 * A method that is being translated, and the calls that led to it, whether they are inlined or not.
 *
 * @param place where it is called, which for a kernel is nowhere
 */
public record Call(Key key, @Nullable Place place, @Nullable Call caller, int depth) {
    static Call of(Key key, @Nullable Place place, @Nullable Call caller) {
        return new Call(key, place, caller, caller == null ? 0 : caller.depth + 1);
    }

    /** Returns whether a caller has the same key, so that translating this call would lead to it again. */
    public boolean repeats() {
        for (Call outer = caller; outer != null; outer = outer.caller) {
            if (outer.key.equals(key)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether a caller is the same method, with any arguments. */
    public boolean isRecursive() {
        for (Call outer = caller; outer != null; outer = outer.caller) {
            if (outer.key.method.equals(key.method)) {
                return true;
            }
        }
        return false;
    }
}
