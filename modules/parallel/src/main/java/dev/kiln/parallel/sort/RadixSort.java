package dev.kiln.parallel.sort;

import static dev.kiln.parallel.sort.Order.DIGITS;

import dev.kiln.parallel.plan.Scratch;
import dev.kiln.parallel.plan.Style;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts a buffer, and another beside it. Safe for many threads at once. */
public final class RadixSort {
    /** A CPU's run is long enough to be worth its table of digits. */
    private static final int SERIAL_GRAIN = 1 << 14;

    /** A run's counts fit an int. */
    private static final int MAX_RUN = 1 << 30;

    private RadixSort() {}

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
        Order order = Order.of(keys.type());
        requireAlike(keys, sortedKeys);
        if (values != null || sortedValues != null) {
            if (values == null || sortedValues == null) {
                throw new IllegalArgumentException("a sort takes values and a buffer for the sorted ones, or neither");
            }
            if (values.length() != keys.length()
                    || !List.of(4, 8).contains(values.type().size())) {
                throw new IllegalArgumentException("cannot sort " + values + " by " + keys
                        + ". Give one value of four or eight bytes for each key");
            }
            requireAlike(values, sortedValues);
        }
        if (keys.length() == 0) {
            return;
        }
        try (var scratch = new Scratch(stream.device())) {
            int count = keys.type().size();
            List<Column> keyMoves = moves(count, keys, sortedKeys, scratch);
            List<Column> valueMoves =
                    values == null || sortedValues == null ? null : moves(count, values, sortedValues, scratch);
            List<Pass> passes = new ArrayList<>();
            for (int number = 0; number < count; number++) {
                Column beside = valueMoves == null ? new Column.Absent() : valueMoves.get(number);
                passes.add(new Pass(number, keys.length(), order, keyMoves.get(number), beside));
            }
            switch (Style.of(stream.device().info())) {
                case SERIAL -> serially(stream, passes, scratch);
                case TILES -> inTiles(stream, passes, scratch);
                case SINGLE_PASS -> inSweeps(stream, passes, scratch);
            }
        }
    }

    private static void requireAlike(Buffer input, Buffer output) {
        if (!input.type().equals(output.type()) || input.length() != output.length()) {
            throw new IllegalArgumentException(
                    "cannot sort " + input + " into " + output + ". Give an output of the same type and length");
        }
    }

    /** The passes are even in number, so they go to a spare buffer and to the output by turns. */
    private static List<Column> moves(int passes, Buffer input, Buffer output, Scratch scratch) {
        Buffer spare = scratch.allocate(input.type(), input.length());
        List<Column> moves = new ArrayList<>();
        for (int number = 0; number < passes; number += 2) {
            moves.add(Column.of(number == 0 ? input : output, spare));
            moves.add(Column.of(spare, output));
        }
        return moves;
    }

    private static void serially(Stream stream, List<Pass> passes, Scratch scratch) {
        Device device = stream.device();
        long runLength = runLength(device, passes, 2, SERIAL_GRAIN);
        inRuns(
                stream,
                passes,
                scratch,
                runLength,
                device.kernel(SerialKernels::count),
                device.kernel(SerialKernels::move));
    }

    private static void inTiles(Stream stream, List<Pass> passes, Scratch scratch) {
        Device device = stream.device();
        Tiling tiling = Tiling.of(
                device.info(),
                passes.getFirst().keys().words() + passes.getFirst().values().words());
        long runLength = runLength(device, passes, tiling.perSm(), tiling.size());
        Kernel move = device.withConstant(0, tiling).kernel(TileKernels::move);
        inRuns(stream, passes, scratch, runLength, device.kernel(TileKernels::count), move);
    }

    private static void inRuns(
            Stream stream, List<Pass> passes, Scratch scratch, long runLength, Kernel count, Kernel move) {
        int blocks = (int) Math.ceilDiv(passes.getFirst().length(), runLength);
        long each = Runs.tableLength(blocks);
        Buffer tables = scratch.allocate(ElementType.I64, passes.size() * each).fill(0, stream);
        for (Pass pass : passes) {
            var runs = new Runs(
                    blocks, runLength, tables.slice(pass.number() * each, each).longs());
            count.launch(stream, Grid.blocks(blocks), pass, runs);
            move.launch(stream, Grid.blocks(blocks), pass, runs);
        }
    }

    private static void inSweeps(Stream stream, List<Pass> passes, Scratch scratch) {
        Device device = stream.device();
        Pass first = passes.getFirst();
        Tiling tiling =
                Tiling.of(device.info(), first.keys().words() + first.values().words());
        long tiles = Math.ceilDiv(first.length(), tiling.size());
        long runLength = runLength(device, passes, 8, tiling.size());
        Buffer table = scratch.allocate(ElementType.I64, (passes.size() + 1 + tiles) * DIGITS)
                .fill(0, stream);
        Buffer totals = table.slice(0, (long) passes.size() * DIGITS);
        Buffer tickets = table.slice(totals.length(), DIGITS);
        Buffer states = table.slice(totals.length() + DIGITS, tiles * DIGITS);
        device.kernel(SweepKernels::count)
                .launch(stream, Grid.blocks(Math.ceilDiv(first.length(), runLength)), first, runLength, totals);
        Kernel move = device.withConstant(0, tiling).kernel(SweepKernels::move);
        for (Pass pass : passes) {
            move.launch(stream, Grid.blocks(tiles), pass, totals, tickets, states);
        }
    }

    /** Returns the multiple of a grain that gives each multiprocessor about so many runs. */
    private static long runLength(Device device, List<Pass> passes, int each, int grain) {
        long share =
                Math.ceilDiv(passes.getFirst().length(), each * device.info().multiprocessors());
        return Math.ceilDiv(Math.min(share, MAX_RUN), grain) * grain;
    }
}
