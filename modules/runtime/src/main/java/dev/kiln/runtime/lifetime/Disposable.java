package dev.kiln.runtime.lifetime;

import org.jspecify.annotations.Nullable;

/** The native side of an object that users hold. It never refers to that object, which could then not be collected. */
public interface Disposable {
    /** Gives the native side back, at once or when queued work has finished with it. Called once. */
    void dispose();

    /** Returns what to call this in a warning when its holder forgot to close it, or null if that is normal. */
    default @Nullable String leakName() {
        return null;
    }

    /** Returns whether disposing of this frees memory, so that it is worth doing when an allocation has failed. */
    default boolean holdsMemory() {
        return false;
    }
}
