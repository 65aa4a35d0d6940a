package dev.kiln.runtime.lifetime;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/** Disposes of each of a device's objects exactly once: when it is closed, is forgotten, or the device closes. */
public final class DeviceCleaner {
    private final Lifetime device;
    private final ReferenceQueue<Object> queue = new ReferenceQueue<>();
    private final Set<Entry> entries = ConcurrentHashMap.newKeySet();
    private final PhantomReference<Object> deviceHolder;

    DeviceCleaner(Lifetime device, Object holder) {
        this.device = device;
        deviceHolder = new PhantomReference<>(holder, queue);
    }

    /** Ties a native side to the object that users hold. */
    public final class Entry extends PhantomReference<Object> {
        private final Disposable subject;

        private Entry(Object holder, Disposable subject) {
            super(holder, queue);
            this.subject = subject;
        }

        public void close() {
            // A device that is closing disposes of every entry itself.
            if (device.tryEnter()) {
                try {
                    dispose();
                } finally {
                    device.exit();
                }
            }
        }

        private void dispose() {
            if (entries.remove(this)) {
                clear();
                subject.dispose();
            }
        }
    }

    /** The caller is inside the device's lifetime. */
    public Entry track(Object holder, Disposable subject) {
        var entry = new Entry(holder, subject);
        entries.add(entry);
        return entry;
    }

    /** Disposes of forgotten objects until none has come for a while. Returns false if the device is closed or forgotten. */
    public boolean runUntilIdleFor(long millis) {
        while (true) {
            try {
                Reference<?> next = queue.remove(millis);
                if (!(next instanceof Entry entry)) {
                    return next == null;
                }
                clean(entry);
            } catch (InterruptedException e) {
                // Ending here would close a device that is still in use.
                LoggerFactory.getLogger(DeviceCleaner.class).debug("The cleaner ignores an interrupt", e);
            }
        }
    }

    /** Finds forgotten objects now, because memory has run out. */
    public void collect() {
        System.gc();
        // Taking the lock waits for an object that the cleaner's thread is disposing of.
        synchronized (this) {
            for (Entry entry : entries) {
                if (entry.refersTo(null) && entry.subject.holdsMemory()) {
                    clean(entry);
                }
            }
        }
    }

    public void disposeAll() {
        for (Entry entry : entries) {
            entry.dispose();
        }
    }

    public void stop() {
        deviceHolder.enqueue();
    }

    private synchronized void clean(Entry entry) {
        String leak = entries.contains(entry) ? entry.subject.leakName() : null;
        try {
            entry.close();
            if (leak != null) {
                LoggerFactory.getLogger(DeviceCleaner.class).warn("{} was never closed. Use try-with-resources", leak);
            }
        } catch (RuntimeException | AssertionError e) {
            LoggerFactory.getLogger(DeviceCleaner.class).warn("Work failed, and nothing waited for it", e);
        }
    }
}
