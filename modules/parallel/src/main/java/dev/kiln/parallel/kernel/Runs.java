package dev.kiln.parallel.kernel;

import dev.kiln.parallel.plan.Scratch;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Stream;
import java.util.function.BinaryOperator;

/** Combines the values of each run of equal keys, by a scan that starts afresh with each run and counts them. */
public final class Runs {
    private Runs() {}

    /** Waits for the number of runs, and queues their writing. */
    public static <K, V> Pairs reduce(
            Stream stream, Scratch scratch, Memory<K> keys, Memory<V> values, BinaryOperator<V> operator) {
        Monoid<Tally> monoid = Tally.monoid(values.kind, operator);
        Source<Tally> source = new Source.Mapped<>(
                new Source.Indices(0, keys.length()), i -> Tally.of(values.kind, values.get(i), isEdge(keys, i)));
        Split split = Split.few(stream, keys.length());
        Buffer total = Memory.allocate(scratch, Kind.TALLY, 1);
        Carries<Tally> carries = Reduce.firstPass(stream, scratch, split, source, monoid, total);
        long runs = Math.max(Memory.read(stream, Kind.TALLY, total).starts(), 0);
        Pairs result = Pairs.allocate(scratch, keys.kind, values.kind, runs);
        Memory<K> runKeys = Memory.of(keys.kind, result.keys());
        Memory<V> runValues = Memory.of(values.kind, result.values());
        Sink<Tally> sink = (i, tally) -> {
            if (isEdge(keys, i)) {
                runKeys.set(tally.starts() - 1, keys.get(i));
            }
            if (isEdge(keys, i + 1)) {
                runValues.set(tally.starts() - 1, runValues.kind.of(tally.bits(), 0));
            }
        };
        Scan.secondPass(stream, split, source, monoid, carries, sink, false);
        return result;
    }

    /** Returns whether a run starts or ends before an index. Keys compare as their boxes do. */
    private static <K> boolean isEdge(Memory<K> keys, long index) {
        return index == 0 || index == keys.length() || !keys.get(index).equals(keys.get(index - 1));
    }
}
