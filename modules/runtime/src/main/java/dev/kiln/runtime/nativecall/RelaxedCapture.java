package dev.kiln.runtime.nativecall;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.Set;

/**
 * Keeps Kiln from spoiling another library's stream capture. In a thread's default mode an allocation, a query or a wait
 * invalidates captures anywhere in the process, so such a call is made in the relaxed mode, and the thread's is put back.
 */
public final class RelaxedCapture implements Binding {
    /** These only queue work or read state, which every mode allows. So does a launch. */
    private static final Set<Call> SAFE = EnumSet.of(
            Call.ERROR_NAME,
            Call.ERROR_TEXT,
            Call.GET_CURRENT,
            Call.SET_CURRENT,
            Call.COPY_TO_DEVICE,
            Call.COPY_TO_HOST,
            Call.COPY_ON_DEVICE,
            Call.FILL_8,
            Call.FILL_16,
            Call.FILL_32,
            Call.STREAM_WAIT,
            Call.STREAM_IS_CAPTURING,
            Call.EVENT_RECORD,
            Call.GRAPH_SET_LAUNCH,
            Call.GRAPH_LAUNCH);

    private static final ThreadLocal<MemorySegment> MODE = new ThreadLocal<>();

    private final Binding driver;

    /** Wraps a driver that has {@link Call#EXCHANGE_CAPTURE_MODE}. */
    public RelaxedCapture(Binding driver) {
        this.driver = driver;
    }

    @Override
    public long call(Call call, long... arguments) {
        if (SAFE.contains(call)) {
            return driver.call(call, arguments);
        }
        // The mode belongs to the OS thread.
        return Thread.currentThread().isVirtual()
                ? Carrier.pinned(() -> callRelaxed(call, arguments))
                : callRelaxed(call, arguments);
    }

    private long callRelaxed(Call call, long[] arguments) {
        MemorySegment mode = MODE.get();
        if (mode == null) {
            mode = Arena.ofAuto().allocate(JAVA_INT);
            MODE.set(mode);
        }
        mode.set(JAVA_INT, 0, Codes.CAPTURE_MODE_RELAXED);
        long[] exchange = {mode.address()};
        // If the driver cannot even do this, the call itself says why.
        boolean exchanged = (int) driver.call(Call.EXCHANGE_CAPTURE_MODE, exchange) == Codes.SUCCESS;
        try {
            return driver.call(call, arguments);
        } finally {
            if (exchanged) {
                driver.call(Call.EXCHANGE_CAPTURE_MODE, exchange);
            }
        }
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
        return driver.launch(
                function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream, parameters, extra);
    }
}
