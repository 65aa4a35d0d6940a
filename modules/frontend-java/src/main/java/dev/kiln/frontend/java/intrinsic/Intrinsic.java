package dev.kiln.frontend.java.intrinsic;

import dev.kiln.frontend.java.value.Value;
import java.util.Set;

/** A row of the table: what a call of a method does to the kernel around it, and how it is written in IR. */
public record Intrinsic(Set<Effect> effects, Handler handler) {
    /** What the translator must know of a call, whatever its IR. */
    public enum Effect {
        /** Threads make the call together. */
        MEETS_THREADS,
        /** It orders the thread's accesses to memory, so that another thread can rely on them. */
        ORDERS_MEMORY,
        /** It updates an element of its first argument atomically. The result tells of other threads. */
        UPDATES_ATOMICALLY
    }

    /** Writes a call. */
    public interface Handler {
        /** Returns the result, which is ignored if the method is void. No argument is a placeholder. */
        Value write(CallSite call);
    }
}
