package dev.kiln.parallel.sort;

import dev.kiln.parallel.plan.Scratch;
import dev.kiln.parallel.plan.Style;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import org.jspecify.annotations.Nullable;

/** Sorts a buffer, and another beside it. Safe for many threads at once. */
public final class RadixSort {
    /** A CPU's run is long enough to be worth its table of digits. */
    private static final int SERIAL_GRAIN = 1 << 14;

    private static final int RUNS_PER_MULTIPROCESSOR = 4;

    /** A run's counts fit an int. */
    private static final int MAX_RUN = 1 << 30;

    /** A buffer to sort, the one to sort it into, and one to hold it between passes. */
    private record Route(Buffer input, Buffer spare, Buffer output) {
        /** The passes are even in number, so they go to the spare buffer and to the output by turns. */
        Column in(int pass) {
            return pass % 2 == 1 ? Column.of(spare, output) : Column.of(pass == 0 ? input : output, spare);
        }
    }

    private final DeviceInfo info;
    private final Stream stream;
    private final Device device;
    private final Scratch scratch;
    private final Order order;
    private final Route keys;
    private final @Nullable Route values;
    private final long length;
    private final int passes;

    private RadixSort(
            DeviceInfo info, Stream stream, Scratch scratch, Order order, Route keys, @Nullable Route values) {
        this.info = info;
        this.stream = stream;
        this.scratch = scratch;
        this.order = order;
        this.keys = keys;
        this.values = values;
        device = stream.device();
        length = keys.input.length();
        passes = keys.input.type().size();
    }

    /**
     * Queues a stable sort on a stream, and does not wait. Floats are in the order of {@code Arrays.sort}, and NaNs keep
     * their bits. An input is written only if it is also given as its output.
     *
     * @param keys of i32, i64, f32 or f64
     * @param values of any type of four or eight bytes, or null, as {@code sortedValues} then is
     * @throws IllegalArgumentException if the types or the lengths do not fit
     * @throws dev.kiln.runtime.OutOfDeviceMemoryException before anything is queued, if there is no room for a second
     *     copy of the inputs
     */
    public static void sort(
            Stream stream, Buffer keys, Buffer sortedKeys, @Nullable Buffer values, @Nullable Buffer sortedValues) {
        sort(stream.device().info(), stream, keys, sortedKeys, values, sortedValues);
    }

    /** Sorts in the form that suits a description, which in a test is that of another device. */
    static void sort(
            DeviceInfo info,
            Stream stream,
            Buffer keys,
            Buffer sortedKeys,
            @Nullable Buffer values,
            @Nullable Buffer sortedValues) {
        Order order = Order.of(keys.type());
        if ((values == null) != (sortedValues == null)) {
            throw new IllegalArgumentException("a sort takes values and a buffer for the sorted ones, or neither");
        }
        if (values != null && (values.length() != keys.length() || !Column.holds(values.type()))) {
            throw new IllegalArgumentException(
                    "cannot sort " + values + " by " + keys + ". Give one value of four or eight bytes for each key");
        }
        try (var scratch = new Scratch(stream.device())) {
            Route ofKeys = route(keys, sortedKeys, scratch);
            Route ofValues = values == null || sortedValues == null ? null : route(values, sortedValues, scratch);
            if (keys.length() > 0) {
                new RadixSort(info, stream, scratch, order, ofKeys, ofValues).queue();
            }
        }
    }

    private static Route route(Buffer input, Buffer output, Scratch scratch) {
        if (!input.type().equals(output.type()) || input.length() != output.length()) {
            throw new IllegalArgumentException(
                    "cannot sort " + input + " into " + output + ". Give an output of the same type and length");
        }
        return new Route(input, scratch.allocate(input.type(), input.length()), output);
    }

    private void queue() {
        Style style = Style.of(info);
        if (style == Style.SERIAL) {
            inRuns(runLength(SERIAL_GRAIN), device.kernel(SerialKernels::count), device.kernel(SerialKernels::move));
            return;
        }
        Pass first = pass(0);
        Tiling tiling = Tiling.of(info, first.keys().words() + first.values().words());
        if (style == Style.SINGLE_PASS) {
            inSweeps(tiling, first);
        } else {
            inRuns(
                    runLength(tiling.size()),
                    device.kernel(TileKernels::count),
                    device.withConstant(0, tiling).kernel(TileKernels::move));
        }
    }

    private void inRuns(long runLength, Kernel count, Kernel move) {
        int blocks = (int) Math.ceilDiv(length, runLength);
        long each = Runs.tableLength(blocks);
        Buffer tables = zeros(passes * each);
        for (int number = 0; number < passes; number++) {
            Pass pass = pass(number);
            var runs = new Runs(
                    blocks, runLength, tables.slice(number * each, each).longs());
            count.launch(stream, Grid.blocks(blocks), pass, runs);
            move.launch(stream, Grid.blocks(blocks), pass, runs);
        }
    }

    private void inSweeps(Tiling tiling, Pass first) {
        long tiles = Math.ceilDiv(length, tiling.size());
        long runLength = runLength(tiling.size());
        Buffer table = zeros(SweepKernels.tableLength(tiles));
        device.kernel(SweepKernels::count)
                .launch(stream, Grid.blocks(Math.ceilDiv(length, runLength)), first, runLength, table);
        Kernel move = device.withConstant(0, tiling).kernel(SweepKernels::move);
        for (int number = 0; number < passes; number++) {
            move.launch(stream, Grid.blocks(tiles), pass(number), table);
        }
    }

    private Pass pass(int number) {
        return new Pass(
                number, length, order, keys.in(number), values == null ? new Column.Absent() : values.in(number));
    }

    /** Allocates the last of the scratch memory, and queues the first work. */
    private Buffer zeros(long longs) {
        return scratch.allocate(ElementType.I64, longs).fill(0, stream);
    }

    /** Returns how many keys a block counts: a multiple of a grain. */
    private long runLength(int grain) {
        long share = Math.ceilDiv(length, RUNS_PER_MULTIPROCESSOR * info.multiprocessors());
        return Math.ceilDiv(Math.min(share, MAX_RUN), grain) * grain;
    }
}
