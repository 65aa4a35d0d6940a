package dev.kiln.target.spi;

import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** The only class that touches JFR, which a linked JRE may lack. */
final class StepEvents {
    @Name("dev.kiln.CompileStep")
    @Label("Compile Step")
    @Category("Kiln")
    @StackTrace(false)
    static final class CompileStep extends Event {
        @Label("Step")
        String step = "";

        @Label("Target")
        String target = "";
    }

    private StepEvents() {}

    /** Loading an event class is slow, so it waits until something records. */
    static @Nullable Object begin() {
        if (!FlightRecorder.isInitialized()) {
            return null;
        }
        var event = new CompileStep();
        event.begin();
        return event;
    }

    static void commit(Object begun, String step, String target) {
        var event = (CompileStep) begun;
        event.step = step;
        event.target = target;
        event.commit();
    }
}
