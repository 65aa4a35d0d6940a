package dev.kiln.runtime.trace;

import jdk.jfr.FlightRecorder;
import org.slf4j.LoggerFactory;

/**
 * Says whether JFR is recording Kiln's events. Asking JFR would load its classes, which a runtime image may lack, so that
 * waits for a sign that something else has started it. Safe for many threads.
 */
public final class Tracing {
    /** JFR sets this when a recording first writes to disk, which all do by default. */
    private static final String REPOSITORY = "jdk.jfr.repository";

    private static volatile boolean linked;
    private static volatile boolean unusable;

    private Tracing() {}

    /** Every launch asks this, so it allocates nothing. */
    public static boolean isOn() {
        return (linked || (System.getProperty(REPOSITORY) != null && link())) && Events.anyEnabled();
    }

    /**
     * Does what is too slow for a launch: it looks for a recording that stays in memory, and commits the events of work
     * that has ended with nothing after it. A device's own thread calls it now and then.
     */
    @SuppressWarnings("deprecation") // No other method sees the boot loader's packages.
    public static void poll() {
        if (linked) {
            StreamTrace.commitAllFinished();
        } else if (Package.getPackage("jdk.jfr") != null) { // It is known once one of its classes is loaded.
            link();
        }
    }

    private static synchronized boolean link() {
        try {
            if (!linked && !unusable && FlightRecorder.isInitialized()) {
                Events.register();
                linked = true;
            }
        } catch (LinkageError absent) {
            unusable = true;
            LoggerFactory.getLogger(Tracing.class)
                    .warn("Kiln cannot record its JFR events. Add the module jdk.jfr", absent);
        }
        return linked;
    }
}
