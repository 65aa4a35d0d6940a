package dev.kiln.frontend.java.bytecode;

import java.util.List;

/**
 * Where a branch or a switch may go, as indices of instructions. A switch has a target for each key, and then its
 * default.
 */
public record Jump(List<Integer> keys, List<Integer> targets) {
    static final Jump NONE = new Jump(List.of(), List.of());

    /** Returns the target of a branch, or the default of a switch. */
    public int target() {
        return targets.getLast();
    }

    /** Returns where a switch goes for a value. */
    public int targetOf(int key) {
        int index = keys.indexOf(key);
        return index < 0 ? target() : targets.get(index);
    }
}
