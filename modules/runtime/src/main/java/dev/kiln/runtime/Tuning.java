package dev.kiln.runtime;

import dev.kiln.runtime.tune.Outcome;
import dev.kiln.runtime.tune.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Which {@link Choice} won for a {@linkplain Launch#tuning launch}, and how the others did. Immutable. */
public final class Tuning {
    /** How this process came by the result. It is the same for every launch that shares the result. */
    public enum Origin {
        /** It timed the choices. */
        TIMED,
        /** It read the result from the disk cache, and timed nothing. */
        REMEMBERED,
        /** It found that only one choice fits, and timed nothing. */
        ONLY_FIT
    }

    private final Choice choice;
    private final Origin origin;
    private final Map<Choice, Duration> times = new LinkedHashMap<>();
    private final Map<Choice, String> passedOver = new LinkedHashMap<>();

    Tuning(List<Settings> choices, Outcome outcome) {
        choice = new Choice(choices.get(outcome.winner()));
        origin = outcome.origin();
        outcome.nanos().forEach((index, nanos) -> times.put(new Choice(choices.get(index)), Duration.ofNanos(nanos)));
        outcome.misfits().forEach((index, reason) -> passedOver.put(new Choice(choices.get(index)), reason));
    }

    /** Returns the choice that runs. */
    public Choice choice() {
        return choice;
    }

    /** Returns whether the choices were timed by this process. */
    public Origin origin() {
        return origin;
    }

    /** Returns the median time of each choice that was timed, by whichever process, in the order of the list. */
    public Map<Choice, Duration> times() {
        return Collections.unmodifiableMap(times);
    }

    /** Returns each choice that did not compile or did not fit, with the reason, in the order of the list. */
    public Map<Choice, String> passedOver() {
        return Collections.unmodifiableMap(passedOver);
    }

    /** Returns a report for people: the winner and its origin, and then a line for each choice. */
    @Override
    public String toString() {
        var text = new StringBuilder(choice + ": " + origin);
        times.forEach((timed, time) ->
                text.append(String.format(Locale.ROOT, "\n  %s: %.1f us", timed, time.toNanos() / 1e3)));
        passedOver.forEach((misfit, reason) -> text.append(misfit.settings.lineWith(reason)));
        return text.toString();
    }
}
