package dev.kiln.runtime.device;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.code.ModuleCache;
import dev.kiln.runtime.lifetime.DeviceState;
import dev.kiln.runtime.lifetime.Failures;
import dev.kiln.runtime.memory.MemoryPool;
import dev.kiln.runtime.memory.Transfers;
import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.runtime.specialize.ShapedModules;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.runtime.trace.Tracing;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.LoggerFactory;

/** The native side of a device. Its thread creates the context, and then cleans up after forgotten objects. */
public final class OpenDevice implements Runnable {
    private static final long POLL_MILLIS = 1000;

    public final DeviceState state;
    public final DeviceQueues queues;
    public final MemoryPool pool;
    public final Transfers transfers;
    public final ModuleCache modules;
    public final ShapedModules shapedModules;

    /** Held while a kernel's choices are timed, which two threads would disturb each other in. */
    public final ReentrantLock timing = new ReentrantLock();

    private final Driver driver;

    private OpenDevice(Driver driver, DeviceInfo info, DeviceOptions options, Object holder) {
        this.driver = driver;
        state = new DeviceState(info, holder);
        queues = new DeviceQueues(state);
        pool = new MemoryPool(queues, options);
        transfers = new Transfers(queues);
        modules = new ModuleCache(queues, options.kernelCacheSize());
        shapedModules = new ShapedModules(options.kernelCacheSize());
    }

    /**
     * Starts opening a device in the background.
     *
     * @param holder the object that users hold; the device closes itself once that is unreachable
     */
    public static OpenDevice start(Driver driver, DeviceInfo info, DeviceOptions options, Object holder) {
        var device = new OpenDevice(driver, info, options, holder);
        var thread = new Thread(null, device, "kiln-device-" + info.id(), 0, false);
        thread.setDaemon(true);
        thread.start();
        return device;
    }

    @Override
    public void run() {
        try {
            Tracing.poll();
            state.opened(createContext());
        } catch (Throwable e) {
            state.failedToOpen(e);
            return;
        }
        while (state.cleaner.runUntilIdleFor(POLL_MILLIS)) {
            Tracing.poll();
        }
        String id = state.info.id();
        try {
            if (close()) {
                LoggerFactory.getLogger(OpenDevice.class).warn("{} was never closed. Use try-with-resources", id);
            }
        } catch (RuntimeException | AssertionError e) {
            LoggerFactory.getLogger(OpenDevice.class).warn("Work failed on {}, and nothing waited for it", id, e);
        }
    }

    private DeviceContext createContext() {
        DeviceContext context = driver.open(state.info);
        try {
            queues.createDefault(context);
            return context;
        } catch (RuntimeException e) {
            context.close();
            throw e;
        }
    }

    /** Releases everything, and only then throws a failure that nothing waited for. Returns false if already closed. */
    public boolean close() {
        if (!state.lifetime.end()) {
            return false;
        }
        if (state.awaitOpening()) {
            try {
                queues.close();
            } finally {
                releaseAll();
            }
        }
        return true;
    }

    private void releaseAll() {
        try {
            state.cleaner.disposeAll();
            modules.close();
            queues.releases.sweep();
            pool.trimTo(0);
            transfers.close();
            state.context().close();
        } catch (DriverException e) {
            Failures.logFailedRelease(e);
        } finally {
            state.cleaner.stop();
        }
        state.throwUnreportedLoss();
    }
}
