package dev.kiln.runtime.trace;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** The events. Their names and fields are in users' recordings and settings, so they stay as they are. */
@SuppressWarnings("UnusedVariable") // JFR reads the fields.
final class Events {
    private static final EventType[] TYPES = {
        EventType.getEventType(Launch.class),
        EventType.getEventType(GraphLaunch.class),
        EventType.getEventType(Copy.class),
        EventType.getEventType(Wait.class)
    };

    private Events() {}

    static void register() {
        FlightRecorder.addPeriodicEvent(Unfinished.class, () -> {
            var event = new Unfinished();
            event.count = StreamTrace.commitAllFinished();
            event.commit();
        });
    }

    static boolean anyEnabled() {
        for (EventType type : TYPES) {
            if (type.isEnabled()) {
                return true;
            }
        }
        return false;
    }

    /** Queued work. It is committed once the device has done it, by whoever notices, so a stack would mislead. */
    @Category("Kiln")
    @StackTrace(false)
    abstract static class Work extends Event {
        @Label("Device")
        String device = "";

        @Label("Stream")
        long stream;

        @Label("Queued By")
        String queuedBy = "";

        @Label("Device Time")
        @Timespan
        long deviceTime = Long.MIN_VALUE; // JFR shows this as N/A.
    }

    @Name("dev.kiln.Launch")
    @Label("Kernel Launch")
    static final class Launch extends Work {
        @Label("Kernel")
        String kernel = "";

        @Label("Grid")
        @Description("Blocks along x, y and z")
        String grid = "";

        @Label("Block")
        @Description("Threads along x, y and z")
        String block = "";

        @Label("Dynamic Shared Memory")
        @DataAmount
        int sharedBytes;
    }

    @Name("dev.kiln.GraphLaunch")
    @Label("Graph Launch")
    static final class GraphLaunch extends Work {
        @Label("Kernels")
        String kernels = "";

        @Label("Steps")
        int steps;
    }

    @Name("dev.kiln.Copy")
    @Label("Copy or Fill")
    static final class Copy extends Work {
        @Label("Kind")
        String kind = "";

        @Label("Bytes")
        @DataAmount
        long bytes;
    }

    @Name("dev.kiln.Wait")
    @Label("Wait for a Device")
    @Category("Kiln")
    static final class Wait extends Event {
        @Label("Device")
        String device = "";

        @Label("Waited For")
        String waitedFor = "";
    }

    @Name("dev.kiln.Unfinished")
    @Label("Unfinished Work")
    @Description("Launches and copies that have no event yet, because the device has not done them")
    @Category("Kiln")
    @Period("endChunk")
    @StackTrace(false)
    static final class Unfinished extends Event {
        @Label("Count")
        int count;
    }
}
