package dev.kiln.runtime.code;

import dev.kiln.runtime.lifetime.DeviceState;
import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.target.GpuObject;
import dev.kiln.target.internal.Initializers;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A device's loaded modules, least recently used out first. Every kernel object holds its module's lease, and a module
 * is unloaded only when the collector has taken the lease and the module's queued launches have finished.
 */
public class ModuleCache {
    private static final int MOST_REQUESTS = 64;
    private static final int OVERFLOW = 512;

    private final DeviceState device;
    private final DeviceQueues queues;
    private final int capacity;
    private final Map<Object, Slot> slots = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<CodeRequest, Slot> answered = new HashMap<>();
    private final Map<CodeRequest, PendingCompile> compiling = new HashMap<>();
    private long collectAt;

    /** Keeps a module loaded while it is reachable. */
    public static final class Lease {
        public final LoadedModule module;

        private Lease(LoadedModule module) {
            this.module = module;
        }
    }

    private static final class Slot {
        final Object key;
        final LoadedModule module;
        final List<CodeRequest> requests = new ArrayList<>(1);
        WeakReference<@Nullable Lease> lease = new WeakReference<>(null);

        Slot(Object key, LoadedModule module) {
            this.key = key;
            this.module = module;
        }

        Lease lease() {
            Lease held = lease.get();
            if (held == null) {
                held = new Lease(module);
                lease = new WeakReference<>(held);
            }
            return held;
        }
    }

    /** One compile, whose outcome every thread that asked meanwhile shares. */
    private final class PendingCompile {
        private @Nullable Lease lease;
        private @Nullable RuntimeException failure;

        synchronized Lease join(CodeRequest request) {
            if (failure != null) {
                throw failure;
            }
            if (lease == null) {
                try {
                    lease = insert(request.resolve(), request);
                } catch (RuntimeException e) {
                    // An interrupt concerns only the thread that got it.
                    failure = Thread.currentThread().isInterrupted() ? null : e;
                    throw e;
                } finally {
                    synchronized (ModuleCache.this) {
                        compiling.remove(request, this);
                    }
                }
            }
            return lease;
        }
    }

    public ModuleCache(DeviceQueues queues, int capacity) {
        this.queues = queues;
        device = queues.device;
        this.capacity = capacity;
        collectAt = (long) capacity + OVERFLOW;
    }

    public Lease get(CodeRequest request) {
        PendingCompile compile;
        boolean begun;
        synchronized (this) {
            Slot slot = answered.get(request);
            if (slot != null) {
                slots.put(slot.key, slot);
                return slot.lease();
            }
            compile = compiling.get(request);
            begun = compile != null;
            if (compile == null) {
                compile = new PendingCompile();
                compiling.put(request, compile);
            }
        }
        if (begun && Initializers.areRunning()) {
            // That compile may be waiting to read this very class's constants.
            compile = new PendingCompile();
        }
        Lease lease = compile.join(request);
        collectIfOvergrown();
        return lease;
    }

    /** Returns the lease of an object, sharing the module of an equal one. */
    public Lease get(GpuObject object) {
        Lease lease = insert(object, null);
        collectIfOvergrown();
        return lease;
    }

    private Lease insert(GpuObject object, @Nullable CodeRequest request) {
        // Asked outside the lock, since the answer may load plug-ins.
        boolean repeatable = request != null && request.isRepeatable(object);
        List<LoadedModule> evicted = new ArrayList<>();
        Lease lease;
        device.lifetime.enter();
        try {
            synchronized (this) {
                Object key = request == null || request.allowsCache() ? object : new Object();
                Slot slot = slots.get(key);
                boolean grows = slot == null;
                if (slot == null) {
                    slot = new Slot(key, new LoadedModule(queues, object));
                    slots.put(key, slot);
                }
                lease = slot.lease();
                if (request != null && repeatable && answered.putIfAbsent(request, slot) == null) {
                    slot.requests.add(request);
                    if (slot.requests.size() > MOST_REQUESTS) {
                        answered.remove(slot.requests.removeFirst());
                    }
                }
                if (grows) {
                    evict(evicted);
                }
            }
            unload(evicted);
        } finally {
            device.lifetime.exit();
        }
        return lease;
    }

    /**
     * Forces a garbage collection once the cache is far beyond its capacity, as the JDK does for direct buffers. Leases
     * are tiny, so a large heap might otherwise not collect for thousands of modules.
     */
    private void collectIfOvergrown() {
        synchronized (this) {
            if (slots.size() <= collectAt) {
                return;
            }
            // One thread collects, and the others go on.
            collectAt = Long.MAX_VALUE;
        }
        collectGarbage();
        List<LoadedModule> evicted = new ArrayList<>();
        device.lifetime.enter();
        try {
            synchronized (this) {
                evict(evicted);
                collectAt = Math.max(2L * slots.size() - capacity, (long) capacity + OVERFLOW);
            }
            unload(evicted);
        } finally {
            device.lifetime.exit();
        }
    }

    /** Called with no lock held, since a collection may block this thread for long. A test overrides it to check that. */
    protected void collectGarbage() {
        System.gc();
    }

    private void unload(List<LoadedModule> evicted) {
        for (LoadedModule module : evicted) {
            module.assumeUsedByAllQueues();
            module.dispose();
        }
        queues.releases.poll();
    }

    private void evict(List<LoadedModule> evicted) {
        // Only the oldest are candidates, so modules that are in use do not push out the recent ones.
        Iterator<Slot> oldestFirst = slots.values().iterator();
        for (int excess = slots.size() - capacity; excess > 0; excess--) {
            Slot slot = oldestFirst.next();
            if (slot.lease.refersTo(null)) {
                oldestFirst.remove();
                for (CodeRequest request : slot.requests) {
                    answered.remove(request);
                }
                evicted.add(slot.module);
            }
        }
    }

    /** Unloads everything. The device's streams are idle. */
    public void close() {
        List<Slot> all;
        synchronized (this) {
            all = new ArrayList<>(slots.values());
            slots.clear();
            answered.clear();
        }
        for (Slot slot : all) {
            slot.module.dispose();
        }
    }
}
