package dev.kiln.bench;

import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TimeListener;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Where the time of many compiles went: the median of each step. */
final class Steps implements TimeListener {
    private final Map<String, Samples> times = new LinkedHashMap<>();

    @Override
    public synchronized void onStep(String step, TargetAttribute target, Duration time) {
        times.computeIfAbsent(step, _ -> new Samples()).add(time.toNanos() / 1e9);
    }

    @Override
    public synchronized String toString() {
        var line = new StringBuilder("steps in ms:");
        times.forEach(
                (step, samples) -> line.append(String.format(Locale.ROOT, " %s %.2f", step, samples.median() * 1e3)));
        return line.toString();
    }
}
