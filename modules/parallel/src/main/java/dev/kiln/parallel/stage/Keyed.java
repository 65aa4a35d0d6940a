package dev.kiln.parallel.stage;

import dev.kiln.parallel.kernel.Memory;
import dev.kiln.parallel.kernel.Pairs;
import dev.kiln.parallel.kernel.Runs;
import dev.kiln.parallel.sort.RadixSort;
import dev.kiln.runtime.Stream;
import java.util.function.BinaryOperator;

/** The ways to end two pipelines, of keys and of values. The caller closes the results. */
public final class Keyed {
    private Keyed() {}

    public static Pairs sort(Stream stream, Stage<?> keys, Stage<?> values) {
        try (var run = new Run(stream)) {
            return read(stream, run, keys, values, true).keep(run.scratch);
        }
    }

    public static <K, V> Pairs reduce(
            Stream stream, Stage<K> keys, Stage<V> values, BinaryOperator<V> operator, boolean sort) {
        try (var run = new Run(stream)) {
            Pairs pairs = read(stream, run, keys, values, sort);
            Memory<K> eachKey = Memory.of(keys.kind(), pairs.keys());
            Memory<V> eachValue = Memory.of(values.kind(), pairs.values());
            return Runs.reduce(stream, run.scratch, eachKey, eachValue, operator)
                    .keep(run.scratch);
        }
    }

    private static Pairs read(Stream stream, Run run, Stage<?> keys, Stage<?> values, boolean sort) {
        var input = new Pairs(run.read(keys), run.read(values));
        Run.requireSameLength(
                "the keys and the values", input.keys().length(), input.values().length());
        if (!sort) {
            return input;
        }
        Pairs sorted = Pairs.allocate(
                run.scratch, keys.kind(), values.kind(), input.keys().length());
        RadixSort.sort(stream, input.keys(), sorted.keys(), input.values(), sorted.values());
        return sorted;
    }
}
