package dev.kiln.runtime;

import org.jspecify.annotations.Nullable;

/** The native side of an object that users hold. It never refers to that object, so the collector can tell of its loss. */
interface Disposable {
    /** Gives the native side back, at once or when queued work has finished with it. Called once. */
    void dispose();

    /** Returns what to call this in a warning when its holder forgot to close it, or null if that is normal. */
    default @Nullable String leakName() {
        return null;
    }
}
