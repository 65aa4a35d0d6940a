package dev.kiln.target.spi;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TimeListener;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Times the steps of a compile, one after another, for the time listener and for JFR. For one thread. */
public final class StepTimer {
    private static final boolean HAS_JFR =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private final TargetAttribute target;
    private final @Nullable TimeListener listener;
    private long start;
    private @Nullable Object event;

    private StepTimer(TargetAttribute target, @Nullable TimeListener listener) {
        this.target = target;
        this.listener = listener;
    }

    /** Starts timing the first step. */
    public static StepTimer start(TargetAttribute target, CompileOptions options) {
        var timer = new StepTimer(target, options.timeListener().orElse(null));
        timer.restart();
        return timer;
    }

    /** Reports the step that has just ended, and starts timing the next. */
    public void finished(String step) {
        long nanos = System.nanoTime() - start;
        if (event != null) {
            StepEvents.commit(event, step, target.toString());
        }
        if (listener != null) {
            listener.onStep(step, target, Duration.ofNanos(nanos));
        }
        restart();
    }

    private void restart() {
        event = HAS_JFR ? StepEvents.begin() : null;
        start = System.nanoTime();
    }
}
