package dev.kiln.runtime;

import dev.kiln.runtime.spi.DeviceContext;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The native side of a {@link Stream}. Its lock is taken after those of resources, and is held while work is queued. */
final class WorkQueue implements Disposable {
    final ReentrantLock lock = new ReentrantLock();
    final OpenDevice device;
    final DeviceContext context;
    final long handle;
    final Marks marks;
    final FaultRecords faults;
    final MemorySegment scratch;
    final MemorySegment arguments;
    private final boolean owned;
    private final Lifetime lifetime = new Lifetime("the stream");
    private final List<Link> links = new CopyOnWriteArrayList<>();
    private volatile boolean ordered = true;
    private volatile boolean closed;
    private volatile long reported;
    private volatile long checked;

    /** The furthest position of another queue that this one has been told to wait for. */
    private static final class Link {
        final WorkQueue queue;
        volatile long position;

        Link(WorkQueue queue) {
            this.queue = queue;
        }
    }

    WorkQueue(OpenDevice device, DeviceContext context, long handle, boolean owned) {
        this.device = device;
        this.context = context;
        this.handle = handle;
        this.owned = owned;
        marks = new Marks(context, handle);
        faults = new FaultRecords(this);
        Arena arena = Arena.ofAuto();
        scratch = arena.allocate(DeviceContext.SCRATCH_BYTES, 64);
        arguments = arena.allocate(Math.min(device.info.maxArgumentBytes(), 1 << 20), 64);
    }

    boolean isOrdered() {
        return ordered;
    }

    void setOrdered(boolean on) {
        ordered = on;
    }

    void checkOpen() {
        if (closed) {
            device.lifetime.check();
            throw new IllegalStateException("the stream is closed");
        }
    }

    /** Takes the lock of a queue that is open. */
    void lockOpen() {
        lock.lock();
        if (closed) {
            lock.unlock();
            checkOpen();
        }
    }

    /** Holds back later work until another queue reaches a position. The caller holds this queue's lock. */
    void follow(WorkQueue other, long position) {
        if (linkTo(other).position < position) {
            other.marks.holdBack(handle, position);
            followed(other, position);
        }
    }

    /** Notes a wait that the driver already has. The caller holds this queue's lock. */
    void followed(WorkQueue other, long position) {
        Link link = linkTo(other);
        link.position = Math.max(link.position, position);
    }

    private Link linkTo(WorkQueue other) {
        for (int i = links.size() - 1; i >= 0; i--) {
            Link link = links.get(i);
            if (link.queue == other) {
                return link;
            }
            if (link.queue.marks.isClosed()) {
                links.remove(i);
            }
        }
        var link = new Link(other);
        links.add(link);
        return link;
    }

    /** Returns whether work up to a position has been waited for in a way that throws its failures. */
    boolean hasReported(long position) {
        return position <= reported;
    }

    /** Waits for a position, and leaves any failure for the next wait of a user. */
    void await(long position) {
        if (lifetime.tryEnter()) {
            try {
                marks.await(position);
            } finally {
                lifetime.exit();
            }
        }
    }

    /** Waits for all work so far, and throws what failed. */
    void synchronize() {
        if (lifetime.tryEnter()) {
            try {
                long position = drain();
                throwFaults(position);
                reported = position;
            } catch (DeviceLostException lost) {
                throw device.report(lost);
            } finally {
                lifetime.exit();
            }
        }
    }

    /** Waits for all work so far, and returns its position. The caller keeps the stream open. */
    long drain() {
        long position = marks.submitted();
        try {
            context.synchronizeStream(handle);
            checked = position;
        } finally {
            marks.reach(position);
        }
        return position;
    }

    /** Throws the faults of work up to a position that has been reached, and of the work that it waited for. */
    void throwFaults(long position) {
        throwOwn(position, true);
        if (links.isEmpty()) {
            return;
        }
        // Otherwise a link may belong to later work.
        boolean drained = position == marks.submitted();
        List<WorkQueue> upstream = new ArrayList<>(List.of(this));
        for (int i = 0; i < upstream.size(); i++) {
            for (Link link : upstream.get(i).links) {
                link.queue.throwOwn(link.position, drained);
                if (!upstream.contains(link.queue)) {
                    upstream.add(link.queue);
                }
            }
        }
    }

    private void throwOwn(long position, boolean reached) {
        faults.throwAny(position);
        // Asking only until a position is reached keeps an old wait from taking a later failure from its owner.
        if (position > checked && lifetime.tryEnter()) {
            try {
                if (reached) {
                    checked = position;
                }
                context.checkStream(handle);
            } finally {
                lifetime.exit();
            }
        }
    }

    /** Waits for the work, destroys the stream, and only then throws what failed. */
    @Override
    public void dispose() {
        lock.lock();
        try {
            if (closed) {
                return;
            }
            closed = true;
        } finally {
            lock.unlock();
        }
        try {
            throwFaults(drain());
        } catch (DeviceLostException lost) {
            device.noteLost(lost);
        } finally {
            marks.reach(Long.MAX_VALUE);
            lifetime.end();
            destroy();
        }
    }

    private void destroy() {
        device.forget(this);
        links.clear();
        try {
            faults.close();
            marks.destroy();
            if (owned) {
                context.destroyStream(handle);
            }
        } catch (RuntimeException e) {
            OpenDevice.releaseFailed(e);
        }
    }

    @Override
    public @Nullable String leakName() {
        return owned ? "A stream of " + device.info.id() : null;
    }
}
