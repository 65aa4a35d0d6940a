package dev.kiln.host.sanitizer;

import dev.kiln.host.abi.Event;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.runtime.SanitizerException;
import java.util.concurrent.Semaphore;

/** One CPU thread of a checked launch, which takes the events of the blocks that it runs. */
final class Worker implements Runnable {
    /** A block that polls this often with no plain write between, or has this many events, may be waiting for another. */
    private static final int POLLS_PER_TURN = 1 << 14;

    private static final int EVENTS_PER_TURN = 1 << 23;

    final Semaphore turn = new Semaphore(0);

    private final CheckedLaunch launch;
    private final BlockOrder order;
    private final Bounds bounds;
    private final RaceDetector races;
    private boolean declared;
    private boolean inBlock;
    private int polls;
    private int events;
    private long printWord;
    private int printThread;

    Worker(CheckedLaunch launch) {
        this.launch = launch;
        order = new BlockOrder(launch.timeline, launch.shape.threads, launch.published);
        bounds = new Bounds(launch, order);
        races = new RaceDetector(launch, order);
    }

    @Override
    public void run() {
        turn.acquireUninterruptibly();
        try {
            Sanitizer.WORKER.set(this);
            launch.entry.run();
            if (inBlock) {
                // A trap, say, has ended the launch. Its cause may be a value that nothing wrote.
                launch.stop(races.unwritten());
            }
        } finally {
            Sanitizer.WORKER.remove();
            launch.leave();
        }
    }

    /**
     * Ends the launch. An invalid access may be the result of an earlier read, which is then the better report. Any report may
     * be the result of a failed check, which the runtime throws.
     */
    void fail(Throwable failure) {
        bounds.forgetShadows();
        boolean isRace = failure instanceof SanitizerException report && report.kind() == SanitizerException.Kind.RACE;
        if (failure instanceof SanitizerException && launch.shape.hasFailedCheck()) {
            launch.stop(races.unwritten());
        } else {
            launch.stop(isRace || races.unwritten() == null ? failure : races.unwritten());
        }
    }

    long observe(long word, int thread, long object, long address, long size) {
        races.checkOverwrites();
        if (++events > EVENTS_PER_TURN || polls > POLLS_PER_TURN) {
            pause();
        }
        if (launch.isStopped()) {
            return Event.STOP;
        }
        Event event = Event.of(word);
        if (event != Event.READ && event != Event.WRITE && event != Event.UPDATE) {
            return other(word, thread, object, address, size);
        }
        if (size != 0) {
            access(word, thread, object, address, size);
        }
        if (Event.has(word, Event.OBSERVES)) {
            polls++;
        } else if (event == Event.WRITE) {
            polls = 0;
        }
        return 0;
    }

    private void access(long word, int thread, long object, long address, long size) {
        Shadow shadow = bounds.check(word, thread, object, address, size);
        if (shadow != null) {
            races.access(shadow, word, thread, address, size);
        }
    }

    private void pause() {
        if (events > EVENTS_PER_TURN) {
            // The block may never end, with a value that nothing wrote.
            throwUnwritten();
            events = 0;
        }
        polls = 0;
        if (inBlock && launch.pass(this)) {
            order.resume();
        }
    }

    private void throwUnwritten() {
        SanitizerException report = races.unwritten();
        if (report != null) {
            throw report;
        }
    }

    private long other(long word, int thread, long object, long address, long size) {
        switch (Event.of(word)) {
            case FENCE -> order.fence(word, thread);
            case ARRIVE -> order.arrive(word, thread, size);
            case LEAVE -> order.leave(thread);
            case BARRIER -> {
                throwUnwritten();
                order.barrier();
            }
            case BEGIN -> {
                return begin(address);
            }
            case END -> {
                throwUnwritten();
                inBlock = false;
            }
            case LOCAL -> bounds.addLocal(thread, address, size);
            case LOCAL_END -> bounds.removeLocal(thread, address);
            case SHARED -> {
                if (!bounds.knowsShared(address)) {
                    bounds.addShared(named(Region.Kind.SHARED, object, address, size));
                }
            }
            case VARIABLE -> launch.addVariable(named(Region.Kind.VARIABLE, object, address, size));
            case CONSTANT -> launch.addVariable(named(Region.Kind.CONSTANT, object, address, size));
            case MALLOC -> {
                return malloc(size);
            }
            case FREE -> free(word, thread, address);
            case PRINT -> {
                printWord = Event.READ.word() | Event.at(Event.site(word));
                printThread = thread;
            }
            case CALL -> {
                if (size != 0) {
                    throw launch.reports.misuse(word, order.block, thread, "calls", address, "where no function is");
                }
            }
            default -> throw new IllegalStateException("an object holds the event " + Event.of(word));
        }
        return 0;
    }

    /** Returns 0 if the code is to declare its variables. */
    private long begin(long dynamicShared) {
        order.begin(launch.claimBlock());
        bounds.clearLocals();
        inBlock = true;
        polls = 0;
        events = 0;
        if (declared) {
            return 1;
        }
        declared = true;
        launch.shape.dynamicShared(dynamicShared).forEach(bounds::addShared);
        return 0;
    }

    private static Region named(Region.Kind kind, long name, long address, long size) {
        return new Region(kind, name == 0 ? "" : Sanitizer.MEMORY.getString(name), address, size);
    }

    private long malloc(long size) {
        try {
            return size < 0 ? 0 : launch.kernel.sanitizer.memory().allocate(Region.Kind.MALLOC, size);
        } catch (OutOfDeviceMemoryException none) {
            return 0;
        }
    }

    private void free(long word, int thread, long address) {
        if (address == 0) {
            return;
        }
        DeviceMemory memory = launch.kernel.sanitizer.memory();
        Region region = memory.nearest(address, 1);
        if (region == null || region.kind != Region.Kind.MALLOC || region.start != address) {
            throw launch.reports.misuse(word, order.block, thread, "frees", address, "which malloc did not return");
        }
        if (region.freed) {
            throw launch.reports.misuse(word, order.block, thread, "frees", address, "which is already freed");
        }
        memory.free(address);
        launch.shadows.remove(region);
    }

    void checkPrinted(long address, int size) {
        access(printWord, printThread, 0, address, size);
    }
}
