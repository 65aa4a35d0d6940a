package dev.kiln.runtime;

import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.target.KilnException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The native side of a {@link Device}. Its thread creates the context, and then cleans up after forgotten objects. */
final class OpenDevice implements Runnable {
    final DeviceInfo info;
    final Lifetime lifetime;
    final Reaper reaper;
    final Retired retired = new Retired();
    final MemoryPool pool;
    final Transfers transfers;
    final Chunks faultChunks;
    final ModuleCache modules;
    final StreamHandles streams;
    private final Driver driver;
    private final Set<WorkQueue> queues = new LinkedHashSet<>();
    private final ArrayDeque<LaunchMemory> spareLaunchMemory = new ArrayDeque<>();
    private final Lifetime opening = new Lifetime("opening");
    private volatile @Nullable WorkQueue defaultQueue;
    private volatile @Nullable Throwable openFailure;
    private volatile @Nullable DeviceLostException lost;
    private volatile boolean lossReported;
    private volatile boolean severalQueues;

    OpenDevice(Driver driver, DeviceInfo info, DeviceOptions options, Object holder) {
        this.driver = driver;
        this.info = info;
        lifetime = new Lifetime("device " + info.id());
        reaper = new Reaper(lifetime, holder);
        pool = new MemoryPool(this, options);
        transfers = new Transfers(this);
        faultChunks = new Chunks(this, FaultRecords.SLOTS * KernelFault.RECORD_BYTES, 1);
        modules = new ModuleCache(this, options.kernelCacheSize());
        streams = new StreamHandles(this);
    }

    void start() {
        opening.enter();
        var thread = new Thread(null, this, "kiln-device-" + info.id(), 0, false);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void run() {
        try {
            open();
        } catch (Throwable e) {
            openFailure = e;
            return;
        } finally {
            opening.exit();
        }
        reaper.run();
        try {
            if (close()) {
                LoggerFactory.getLogger(Device.class).warn("{} was never closed. Use try-with-resources", info.id());
            }
        } catch (RuntimeException | AssertionError e) {
            LoggerFactory.getLogger(Device.class).warn("Work failed on {}, and nothing waited for it", info.id(), e);
        }
    }

    private void open() {
        DeviceContext context = driver.open(info);
        try {
            defaultQueue = remember(new WorkQueue(this, context, context.createStream(), true));
        } catch (RuntimeException e) {
            context.close();
            throw e;
        }
    }

    /** Waits for the context if it is still being created. */
    WorkQueue defaultQueue() {
        WorkQueue queue = defaultQueue;
        if (queue == null) {
            opening.end();
            queue = defaultQueue;
        }
        if (queue == null) {
            Throwable cause = openFailure;
            String why = cause instanceof KilnException ? cause.getMessage() : String.valueOf(cause);
            throw new KilnException("cannot open " + info + ": " + why, cause);
        }
        return queue;
    }

    DeviceContext context() {
        return defaultQueue().context;
    }

    WorkQueue addQueue(long handle, boolean owned) {
        return remember(new WorkQueue(this, context(), handle, owned));
    }

    private synchronized WorkQueue remember(WorkQueue queue) {
        queues.add(queue);
        severalQueues = queues.size() > 1;
        return queue;
    }

    synchronized void forget(WorkQueue queue) {
        queues.remove(queue);
        severalQueues = queues.size() > 1;
        spareLaunchMemory.push(queue.memory);
    }

    synchronized LaunchMemory takeLaunchMemory() {
        return spareLaunchMemory.isEmpty() ? new LaunchMemory() : spareLaunchMemory.pop();
    }

    /** Returns the open queues, oldest first. */
    synchronized List<WorkQueue> queues() {
        return new ArrayList<>(queues);
    }

    boolean hasSeveralQueues() {
        return severalQueues;
    }

    /** Keeps a loss that a close ran into, where throwing would hide the exception that led to the close. */
    void noteLost(DeviceLostException e) {
        lost = e;
    }

    /** Notes that a wait is throwing the loss, so that closing need not. */
    DeviceLostException report(DeviceLostException e) {
        lossReported = true;
        return e;
    }

    /** Releases everything, and only then throws a failure that nothing waited for. Returns false if already closed. */
    boolean close() {
        if (!lifetime.end()) {
            return false;
        }
        opening.end();
        if (defaultQueue != null) {
            try {
                closeQueues();
            } finally {
                releaseAll();
            }
        }
        return true;
    }

    private void closeQueues() {
        List<Throwable> failures = new ArrayList<>();
        for (WorkQueue queue : queues()) {
            try {
                queue.dispose();
            } catch (RuntimeException | AssertionError e) {
                failures.add(e);
            }
        }
        KernelFault.throwFirst(failures);
    }

    private void releaseAll() {
        try {
            reaper.disposeAll();
            modules.close();
            retired.sweep();
            pool.trimTo(0);
            transfers.close();
            faultChunks.close();
            context().close();
        } catch (DriverException e) {
            releaseFailed(e);
        } finally {
            reaper.stop();
        }
        DeviceLostException loss = lost;
        if (loss != null && !lossReported) {
            throw loss;
        }
    }

    /** Nobody can act on a failure to give something back, and on a lost device every attempt fails. */
    static void releaseFailed(RuntimeException e) {
        if (!(e instanceof DeviceLostException)) {
            LoggerFactory.getLogger(Device.class).warn("Could not release a device's resource", e);
        }
    }
}
