package dev.kiln.runtime.nativecall;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Makes one device current for each call, and then puts back what was. What is current belongs to the OS thread, and any
 * other library may change it, so the driver is asked each time and nothing is remembered.
 */
public final class DeviceBinding implements Binding {
    /** Handles up to this one name a default stream of whatever is current. */
    private static final long LAST_DEFAULT_STREAM = Codes.STREAM_PER_THREAD;

    private static final ThreadLocal<Scratch> SCRATCH = new ThreadLocal<>();

    private final Binding driver;
    private final long device;
    private final boolean launchesUnbound;
    private final boolean staysOnIdleThreads;

    private DeviceBinding(Binding driver, long device, boolean launchesUnbound, boolean staysOnIdleThreads) {
        this.driver = driver;
        this.device = device;
        this.launchesUnbound = launchesUnbound;
        this.staysOnIdleThreads = staysOnIdleThreads;
    }

    /** Binds a driver whose threads each have a current device number, on which a launch depends. */
    public static DeviceBinding ofDevice(Binding driver, int index) {
        return new DeviceBinding(driver, index, false, false);
    }

    /**
     * Binds a driver whose functions and streams know their context. A launch from outside it then either works or is
     * refused with no effect, so it is tried first with no other call.
     *
     * @param isDefault whether any library would choose this context for a thread that has none, so that it may stay
     */
    public static DeviceBinding ofContext(Binding driver, long context, boolean isDefault) {
        return new DeviceBinding(driver, context, true, isDefault);
    }

    @Override
    public long call(Call call, long... arguments) {
        return Thread.currentThread().isVirtual()
                ? Carrier.pinned(() -> callBound(call, arguments))
                : callBound(call, arguments);
    }

    @Override
    public int launch(
            long function,
            int gridX,
            int gridY,
            int gridZ,
            int blockX,
            int blockY,
            int blockZ,
            int sharedBytes,
            long stream,
            long parameters,
            long extra) {
        if (launchesUnbound
                && Long.compareUnsigned(stream, LAST_DEFAULT_STREAM) > 0
                && driver.launch(
                                function,
                                gridX,
                                gridY,
                                gridZ,
                                blockX,
                                blockY,
                                blockZ,
                                sharedBytes,
                                stream,
                                parameters,
                                extra)
                        == Codes.SUCCESS) {
            return Codes.SUCCESS;
        }
        if (Thread.currentThread().isVirtual()) {
            return (int) Carrier.pinned(() -> launchBound(
                    function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream, parameters, extra));
        }
        return launchBound(
                function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream, parameters, extra);
    }

    private long callBound(Call call, long[] arguments) {
        Scratch scratch = scratch();
        long previous = current(scratch);
        int code = enter(previous, scratch);
        if (code != Codes.SUCCESS) {
            return code;
        }
        try {
            return driver.call(call, arguments);
        } finally {
            leave(previous, scratch);
        }
    }

    private int launchBound(
            long function,
            int gridX,
            int gridY,
            int gridZ,
            int blockX,
            int blockY,
            int blockZ,
            int sharedBytes,
            long stream,
            long parameters,
            long extra) {
        Scratch scratch = scratch();
        long previous = current(scratch);
        int code = enter(previous, scratch);
        if (code != Codes.SUCCESS) {
            return code;
        }
        try {
            return driver.launch(
                    function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream, parameters, extra);
        } finally {
            leave(previous, scratch);
        }
    }

    /** The query fails only while the driver shuts down, and the call that follows it then fails too. */
    private long current(Scratch scratch) {
        scratch.result.set(JAVA_LONG, 0, 0);
        driver.call(Call.GET_CURRENT, scratch.argument(scratch.result.address()));
        return scratch.result.get(JAVA_LONG, 0);
    }

    private int enter(long previous, Scratch scratch) {
        return previous == device ? Codes.SUCCESS : (int) driver.call(Call.SET_CURRENT, scratch.argument(device));
    }

    private void leave(long previous, Scratch scratch) {
        if (previous != device && !(previous == 0 && staysOnIdleThreads)) {
            driver.call(Call.SET_CURRENT, scratch.argument(previous));
        }
    }

    private static Scratch scratch() {
        Scratch scratch = SCRATCH.get();
        if (scratch == null) {
            scratch = new Scratch();
            SCRATCH.set(scratch);
        }
        return scratch;
    }

    /** What one thread reuses, so that binding around a launch allocates nothing. */
    private static final class Scratch {
        final MemorySegment result = Arena.ofAuto().allocate(JAVA_LONG);
        private final long[] arguments = new long[1];

        long[] argument(long value) {
            arguments[0] = value;
            return arguments;
        }
    }
}
