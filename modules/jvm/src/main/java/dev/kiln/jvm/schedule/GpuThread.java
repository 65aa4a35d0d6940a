package dev.kiln.jvm.schedule;

import dev.kiln.gpu.internal.KernelThread;
import dev.kiln.jvm.data.Element;
import dev.kiln.jvm.data.LaunchMemory;
import dev.kiln.target.KilnException;
import dev.kiln.target.internal.Boxes;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread of a block. It runs on a virtual thread, which it keeps while it waits for others. */
public final class GpuThread extends KernelThread {
    /** A thread lets others run after this many atomic operations and meetings. */
    private static final int TURN = 1024;

    /** What a look at unchanged memory counts as, while threads have not been spinning for long. */
    private static final int POLL = TURN / 4;

    private static final int LONG_SPIN = 1 << 16;

    enum State {
        READY,
        /** It can run, but has stopped at a known place. */
        YIELDED,
        MEETING,
        AT_BARRIER,
        ENDED
    }

    /** Unwinds a thread of a launch that was abandoned. */
    private static final class Stop extends Error {
        private static final long serialVersionUID = 1;

        Stop() {
            super(null, null, false, false);
        }
    }

    private final Block block;
    private final GridRun run;
    private final Subgroup subgroup;
    private final int number;
    private final int lane;
    private final Triple id;
    private State state = State.READY;
    private @Nullable Thread worker;
    private @Nullable Path path;
    private @Nullable Object offer;
    private Subgroup.@Nullable Meeting meeting;
    private @Nullable Record example;
    private int used;
    private boolean hadItsTurn;

    GpuThread(Block block, Subgroup subgroup, int number, int lane) {
        this.block = block;
        this.subgroup = subgroup;
        this.number = number;
        this.lane = lane;
        run = block.run;
        id = run.threadIds.get(number);
    }

    /** Returns the one that calls. */
    public static GpuThread running() {
        return (GpuThread) current();
    }

    void run() {
        worker = Thread.currentThread();
        worker.setName(toString());
        becomeCurrent();
        try {
            run.job.body().run();
        } catch (Stop _) {
            // The launch has its failure already.
        } catch (Unfit unfit) {
            run.fail(unfit);
        } catch (Throwable thrown) {
            run.fail(Failures.located(thrown, toString()));
        }
        if (!run.isAbandoned()) {
            run.noteProgress();
            become(State.ENDED);
            block.noteEnd();
        } else {
            state = State.ENDED;
        }
    }

    boolean hasStarted() {
        return worker != null;
    }

    void resume() {
        run.carrier.resume(Objects.requireNonNull(worker));
    }

    State state() {
        return state;
    }

    void become(State next) {
        State before = state;
        state = next;
        subgroup.noteChange(before, next);
    }

    StackTraceElement[] stack() {
        return worker == null ? new StackTraceElement[0] : worker.getStackTrace();
    }

    public Path path() {
        if (path == null) {
            path = new Path();
        }
        return path;
    }

    public LaunchMemory memory() {
        return run.job.memory();
    }

    /** Hears of a store to an element of any array. */
    public void noteStore(Object array, int index) {
        memory().stored(array, index);
        block.shared.checkStore(array, index);
    }

    private void locate() {
        if (run.job.tracking() != Job.Tracking.REWRITTEN) {
            path().readStack();
        }
        path().checkDepth();
    }

    private void pause() {
        if (!run.isAbandoned()) {
            run.carrier.pause();
        }
        if (run.isAbandoned()) {
            throw new Stop();
        }
    }

    /** Counts an operation against the thread's turn. */
    private void spend(int cost) {
        used += cost;
        hadItsTurn = used >= TURN;
        if (hadItsTurn) {
            used = 0;
            block.endTurn();
        }
    }

    boolean hasHadItsTurn() {
        return hadItsTurn;
    }

    /** Follows a look at memory that the thread did not change, which may be a round of a loop that waits. */
    public void poll() {
        long polls = run.notePoll();
        if (run.isDeadlocked()) {
            run.fail(run.deadlock());
            throw new Stop();
        }
        mayYield(polls < LONG_SPIN ? POLL : 1);
    }

    private void mayYield(int cost) {
        spend(cost);
        if (hadItsTurn || (run.random != null && run.random.nextInt(4) == 0)) {
            if (run.job.tracking() == Job.Tracking.STACK) {
                locate();
            }
            block.requeue(this);
            become(State.YIELDED);
            pause();
            become(State.READY);
        }
    }

    @Override
    public void barrier() {
        spend(1);
        locate();
        become(State.AT_BARRIER);
        block.arriveAtBarrier();
        pause();
    }

    private Subgroup.Meeting meet(@Nullable Object value) {
        if (run.job.tracking() == Job.Tracking.BARRIERS) {
            throw new KilnException(
                    "the device jvm cannot follow the calls that lead to this ballot or shuffle. Call it"
                            + " with no reflection, from classes whose loader gives their class files");
        }
        spend(1);
        locate();
        offer = value;
        become(State.MEETING);
        pause();
        return Objects.requireNonNull(meeting);
    }

    @Nullable
    Object offer() {
        return offer;
    }

    void leave(Subgroup.Meeting ended) {
        meeting = ended;
        become(State.READY);
    }

    @Override
    public long lanesWith(long value, long wanted) {
        Subgroup.Meeting met = meet(value);
        long found = 0;
        for (long rest = met.lanes(); rest != 0; rest &= rest - 1) {
            if (met.values().get(Long.numberOfTrailingZeros(rest)) instanceof Long other && other == wanted) {
                found |= Long.lowestOneBit(rest);
            }
        }
        return found;
    }

    @Override
    @SuppressWarnings("unchecked") // The lanes are at one call.
    public <T> T shuffle(T value, int source) {
        Subgroup.Meeting met = meet(Objects.requireNonNull(value, "a shuffle cannot carry null"));
        boolean present = source >= 0 && source < subgroupSize() && (met.lanes() >>> source & 1) != 0;
        return present ? (T) Objects.requireNonNull(met.values().get(source)) : value;
    }

    @Override
    public void fence() {
        poll();
    }

    @Override
    public Number atomic(Update update, Object memory, long index, Number value) {
        Number old = Atomics.load(memory, index);
        boolean changed = replace(memory, index, old, Atomics.combine(update, old, value));
        // An unchanged minimum, or a bit that is set already, is common in loops that do not wait.
        boolean onlyReads = update == Update.GET
                || update == Update.EXCHANGE
                || value.doubleValue() == (update == Update.AND ? -1 : 0);
        if (!changed && onlyReads && update != Update.MIN && update != Update.MAX) {
            poll();
        } else {
            mayYield(1);
        }
        return old;
    }

    @Override
    public Number compareAndExchange(Object memory, long index, Number expected, Number value) {
        Number old = Atomics.load(memory, index);
        if (Boxes.bitsOf(old) == Boxes.bitsOf(expected) && replace(memory, index, old, value)) {
            mayYield(1);
        } else {
            poll();
        }
        return old;
    }

    /** Returns whether the element changes. */
    private boolean replace(Object memory, long index, Number old, Number value) {
        if (Boxes.bitsOf(old) == Boxes.bitsOf(value)) {
            return false;
        }
        Atomics.store(memory, index, value);
        memory().stored(memory, (int) index);
        run.noteProgress();
        return true;
    }

    /** Hears that the kernel asks an object for its class, which may be to name the elements of a shared array. */
    public void noteExample(Record record) {
        example = record;
    }

    @Override
    public Object shared(Class<?> element, int... lengths) {
        Object site;
        if (run.job.tracking() == Job.Tracking.REWRITTEN) {
            site = path().site();
        } else {
            StackWalker.StackFrame frame = Path.caller();
            site = List.of(
                    frame.getDeclaringClass(), frame.getMethodName(), frame.getDescriptor(), frame.getByteCodeIndex());
        }
        return block.shared.get(
                site, element.isInstance(example) ? Element.like(example) : Element.of(element), lengths);
    }

    @Override
    public Error refusal(String problem) {
        return new Unfit(problem + Failures.here());
    }

    @Override
    public int[] overlay(int number, int length) {
        return (int[]) block.shared.get(new SharedArrays.Overlay(number), Element.of(int.class), new int[] {length});
    }

    @Override
    public int threadId(int axis) {
        return id.along(axis);
    }

    @Override
    public int blockId(int axis) {
        return block.id.along(axis);
    }

    @Override
    public int blockDim(int axis) {
        return run.job.block().along(axis);
    }

    @Override
    public int gridDim(int axis) {
        return run.job.grid().along(axis);
    }

    @Override
    public int laneId() {
        return lane;
    }

    @Override
    public int subgroupSize() {
        return run.job.subgroupSize();
    }

    @Override
    public void printf(String format, Object[] values) {
        Printf.print(format, values);
    }

    @Override
    public String toString() {
        return run.nameOf(number, block.name);
    }
}
