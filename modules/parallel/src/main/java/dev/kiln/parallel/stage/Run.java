package dev.kiln.parallel.stage;

import dev.kiln.parallel.kernel.Compact;
import dev.kiln.parallel.kernel.Each;
import dev.kiln.parallel.kernel.Memory;
import dev.kiln.parallel.kernel.Scan;
import dev.kiln.parallel.kernel.Source;
import dev.kiln.parallel.plan.Scratch;
import dev.kiln.parallel.sort.RadixSort;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Stream;
import java.util.function.LongFunction;

/** One running of a pipeline: it fuses the stages that it can, and writes the others to scratch memory. */
final class Run implements AutoCloseable {
    final Scratch scratch;
    private final Stream stream;

    /** The user's buffers that the last step writes, which an input may overlap. */
    private final Buffer[] targets;

    Run(Stream stream, Buffer... targets) {
        this.stream = stream;
        this.targets = targets;
        scratch = new Scratch(stream.device());
    }

    /** Returns a stage fused, for a step that writes each element at its own index, or none to the target. */
    <T> Source<T> fuse(Stage<T> stage) {
        return fuse(stage, false);
    }

    /** Returns a stage fused, for a step that may write an element anywhere in the target if it {@code moves} them. */
    @SuppressWarnings("unchecked") // A range is a stage of longs.
    <T> Source<T> fuse(Stage<T> stage, boolean moves) {
        return switch (stage) {
            case Stage.Stored<T> stored -> Memory.of(stage.kind(), apartFromTarget(stored.buffer(), moves));
            case Stage.Range range -> (Source<T>) new Source.Indices(range.start(), range.length());
            case Stage.Mapped<?, T> mapped -> fuseMap(mapped, moves);
            case Stage.Zipped<T> zipped -> {
                Source<T> left = fuseWithoutGaps(zipped.left(), moves);
                Source<T> right = fuseWithoutGaps(zipped.right(), moves);
                requireSameLength("the two sides of a zip", left.length(), right.length());
                yield new Source.Zipped<>(left, right, zipped.function());
            }
            case Stage.Scanned<T> _, Stage.Sorted<T> _ -> Memory.of(stage.kind(), toScratch(stage));
        };
    }

    private <S, T> Source<T> fuseMap(Stage.Mapped<S, T> mapped, boolean moves) {
        return new Source.Mapped<>(fuse(mapped.input(), moves), mapped.function());
    }

    private <T> Source<T> fuseWithoutGaps(Stage<T> stage, boolean moves) {
        return stage.hasGaps() ? Memory.of(stage.kind(), toScratch(stage)) : fuse(stage, moves);
    }

    /** Returns a buffer of a stage's elements, which is the user's own if that is all the stage is. */
    <T> Buffer read(Stage<T> stage) {
        return stage instanceof Stage.Stored<T> stored ? apartFromTarget(stored.buffer(), false) : toScratch(stage);
    }

    <T> Buffer toScratch(Stage<T> stage) {
        return write(stage, length -> Memory.allocate(scratch, stage.kind(), length));
    }

    /** Queues the writing of a stage's elements to the buffer that is given for their number, and returns that buffer. */
    <T> Buffer write(Stage<T> stage, LongFunction<Buffer> place) {
        if (stage.hasGaps()) {
            return Compact.counted(stream, scratch, stage.kind(), fuse(stage, true), place);
        }
        if (stage instanceof Stage.Sorted<T> sorted) {
            Buffer input = read(sorted.input());
            Buffer output = place.apply(input.length());
            RadixSort.sort(stream, overlap(input, output) ? output : input, output, null, null);
            return output;
        }
        if (stage instanceof Stage.Scanned<T> scanned) {
            Source<T> source = fuseWithoutGaps(scanned.input(), false);
            Buffer output = place.apply(source.length());
            Scan.queue(stream, scratch, source, scanned.monoid(), scanned.exclusive(), output);
            return output;
        }
        Source<T> source = fuse(stage);
        Buffer output = place.apply(source.length());
        Each.store(stream, source, Memory.of(stage.kind(), output));
        return output;
    }

    /** Returns an input, or a copy of it if one thread could overwrite what another has yet to read. */
    private Buffer apartFromTarget(Buffer input, boolean moves) {
        for (Buffer target : targets) {
            if (overlap(input, target) && (moves || !inStep(input, target))) {
                return scratch.allocate(input.type(), input.length()).copyFrom(input, stream);
            }
        }
        return input;
    }

    private static boolean inStep(Buffer a, Buffer b) {
        return a.address() == b.address() && a.type().size() == b.type().size();
    }

    static boolean overlap(Buffer a, Buffer b) {
        return a.address() < b.address() + b.byteSize() && b.address() < a.address() + a.byteSize();
    }

    static void requireSameLength(String subject, long first, long second) {
        if (first != second) {
            throw new IllegalArgumentException(
                    subject + " have " + first + " and " + second + " elements. Give both the same number");
        }
    }

    @Override
    public void close() {
        scratch.close();
    }
}
