package dev.kiln.target;

import java.time.Duration;

/** Hears how long each step of a compile took. It is called on a compiler thread, for several targets at once. */
@FunctionalInterface
public interface TimeListener {
    /** Receives one step, such as {@code parse}, {@code optimize} or {@code assemble}. Plug-ins add their own. */
    void onStep(String step, TargetAttribute target, Duration time);
}
