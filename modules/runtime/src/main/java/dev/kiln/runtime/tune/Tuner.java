package dev.kiln.runtime.tune;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.runtime.Tuning.Origin;
import dev.kiln.runtime.device.OpenDevice;
import dev.kiln.runtime.launch.GridRequest;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.target.CompilerCrashException;
import dev.kiln.target.KilnException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives each launch of a kernel with choices the one that is fastest for its size. Safe for many threads. */
public final class Tuner {
    public final List<Settings> choices;

    private final OpenDevice device;
    private final Subject subject;
    private final Variants variants;
    private final Outcomes outcomes;

    /** Each choice's kernel, once it has been needed. */
    private final AtomicReferenceArray<@Nullable Kernel> kernels;

    /** A launch of the winner, with its grid set. */
    public record Result(Launch launch, GridRequest grid, Outcome outcome) {}

    /** Takes the device's outcomes. With the cache off, the kernel keeps its own. */
    public Tuner(OpenDevice device, Outcomes shared, Subject subject, List<Settings> choices, Variants variants) {
        this.device = device;
        this.subject = subject;
        this.choices = choices;
        this.variants = variants;
        outcomes = subject.allowsCache() ? shared : new Outcomes(device.state.info, false);
        kernels = new AtomicReferenceArray<>(choices.size());
    }

    public String name() {
        return subject.name;
    }

    /** Returns the winner's launch for a queue, and first finds the winner if it must. */
    public Result prepare(WorkQueue queue, Function<Settings, GridRequest> grids, Object[] arguments) {
        var traits = new Traits();
        traits.addArguments(arguments);
        traits.addGrid(grids.apply(choices.getFirst()));
        var search = new Search(new Outcomes.Key(subject, traits, Set.of()), grids, arguments);
        Result known = search.recall();
        if (known != null) {
            return known;
        }
        try {
            return search.tune(queue);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new KilnException("interrupted while tuning " + name() + ". The buffers are as they were", e);
        }
    }

    /** The search for one launch's choice. */
    private final class Search {
        private final Function<Settings, GridRequest> grids;
        private final Object[] arguments;
        private Outcomes.Key key;

        Search(Outcomes.Key key, Function<Settings, GridRequest> grids, Object[] arguments) {
            this.key = key;
            this.grids = grids;
            this.arguments = arguments.clone();
        }

        /** Returns null if the choices must be tried, and leaves the key under which their outcome belongs. */
        @Nullable
        Result recall() {
            while (true) {
                Outcomes.Known known = outcomes.find(key, choices.size());
                if (known == null) {
                    return null;
                }
                int index = known.outcome().winner();
                Candidate winner = candidate(index, gridOf(index));
                if (!winner.compiled() || !outcomes.confirm(key, known, winner.code())) {
                    return null;
                }
                if (winner.fits()) {
                    return new Result(winner.launch(), winner.grid, known.outcome());
                }
                // A shared array that an argument sizes may fit some launches of a class, and not others.
                Set<Integer> excluded = new HashSet<>(key.excluded());
                if (!excluded.add(index)) {
                    return null;
                }
                key = new Outcomes.Key(subject, key.launch(), excluded);
            }
        }

        Result tune(WorkQueue queue) throws InterruptedException {
            // The user's function is called on the user's thread.
            List<GridRequest> all = new ArrayList<>();
            for (int index = 0; index < choices.size(); index++) {
                all.add(gridOf(index));
            }
            // Another thread may not read a confined segment.
            Arrays.setAll(arguments, i -> arguments[i] instanceof MemorySegment struct ? onHeap(struct) : arguments[i]);
            List<Candidate> candidates = Compiles.all(all.size(), index -> candidate(index, all.get(index)));
            List<Candidate> fitting = fitting(candidates);
            if (fitting.size() == 1) {
                return decide(candidates, fitting.getFirst(), Origin.ONLY_FIT, new TreeMap<>());
            }
            finishEarlierWork(queue);
            device.timing.lockInterruptibly();
            try {
                Result meanwhile = recall();
                if (meanwhile != null) {
                    return meanwhile;
                }
                SortedMap<Integer, Long> nanos = Stopwatch.time(device, name(), fitting);
                if (nanos.isEmpty()) {
                    throw noneFits(candidates);
                }
                int fastest = Collections.min(nanos.entrySet(), Map.Entry.comparingByValue())
                        .getKey();
                return decide(candidates, candidates.get(fastest), Origin.TIMED, nanos);
            } finally {
                device.timing.unlock();
            }
        }

        private Result decide(
                List<Candidate> candidates, Candidate winner, Origin origin, SortedMap<Integer, Long> nanos) {
            SortedMap<Integer, String> misfits = new TreeMap<>();
            boolean lasting = true;
            for (Candidate candidate : candidates) {
                if (!candidate.fits()) {
                    // A compiler that ran out of time or memory may not do so again.
                    lasting &= !(candidate.misfit() instanceof CompilerCrashException);
                    misfits.put(candidate.index, candidate.reason());
                }
            }
            var outcome = new Outcome(winner.index, Outcomes.hash(winner.code()), origin, nanos, misfits);
            outcomes.add(key, outcome, winner.code(), lasting);
            return new Result(winner.launch(), winner.grid, outcome);
        }

        private GridRequest gridOf(int index) {
            return choices.get(index).applyTo(grids.apply(choices.get(index)));
        }

        private Candidate candidate(int index, GridRequest grid) {
            return Candidate.of(
                    index, choices.get(index), grid, () -> variants.binder().apply(kernel(index), arguments));
        }
    }

    /** One that is too long for a struct is refused by its size alone. */
    private static MemorySegment onHeap(MemorySegment struct) {
        return struct.byteSize() > Character.MAX_VALUE ? struct : MemorySegment.ofArray(struct.toArray(JAVA_BYTE));
    }

    private Kernel kernel(int index) {
        Kernel kernel = kernels.get(index);
        if (kernel == null) {
            kernels.compareAndSet(index, null, variants.loader().apply(choices.get(index)));
            return kernel(index);
        }
        return kernel;
    }

    /** The stream may hold another library's work on the buffers, of which their clocks know nothing. */
    private void finishEarlierWork(WorkQueue queue) {
        device.state.lifetime.enter();
        try {
            if (device.queues.capture() != null || queue.context.isCapturing(queue.publicHandle())) {
                throw new IllegalStateException("cannot time the choices of " + name() + ", since nothing runs during a"
                        + " capture. Call its prepare with buffers of these sizes before the capture");
            }
            queue.synchronize();
        } finally {
            device.state.lifetime.exit();
        }
    }

    private List<Candidate> fitting(List<Candidate> candidates) {
        List<Candidate> fitting = candidates.stream().filter(Candidate::fits).toList();
        if (fitting.isEmpty()) {
            throw noneFits(candidates);
        }
        return fitting;
    }

    /** A fault that all the choices share is the kernel's or the launch's, and is thrown as it would be with none. */
    private RuntimeException noneFits(List<Candidate> candidates) {
        if (candidates.stream().map(Candidate::reason).distinct().count() == 1) {
            return candidates.getFirst().misfit();
        }
        var text = new StringBuilder("no choice of " + name() + " can run on " + device.state.info.id()
                + ". Add one that avoids these faults:");
        candidates.forEach(candidate -> text.append(candidate.choice.lineWith(candidate.reason())));
        return new KilnException(text.toString(), candidates.getFirst().misfit());
    }
}
