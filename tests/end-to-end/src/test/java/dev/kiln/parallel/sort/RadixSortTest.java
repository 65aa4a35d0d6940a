package dev.kiln.parallel.sort;

import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.F64;
import static dev.kiln.target.ElementType.I16;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelSignature;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares each form of the sort with the JDK's. Keys and values are held as their bits. */
class RadixSortTest {
    private static final double[] SPECIAL = {
        0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, -Float.MIN_VALUE, 1, -1
    };

    private final Random random = new Random(17);

    record Pair(short low, short high) {}

    Device open(DeviceOptions options) {
        return Kiln.device("host", options);
    }

    /** Describes a GPU, whose kernels run on any device that has subgroups at least as wide. */
    static DeviceInfo gpu(Device device, boolean waits, int subgroupSize, int sharedKiB) {
        return DeviceInfo.builder("gpu", 0, "a GPU", device.target())
                .blocksMayWait(waits)
                .subgroupSize(subgroupSize)
                .maxSharedBytes(sharedKiB << 10)
                .build();
    }

    @ParameterizedTest
    @CsvSource({"i32,", "i64, f32", "f32, i64", "f64,"})
    void theDevicesOwnFormSorts(String keys, @Nullable String values) {
        try (var device = open(DeviceOptions.defaults())) {
            for (int length : new int[] {0, 1, 2, 257, 16_383, 16_384, 16_385, 70_001}) {
                assertSorts(device, device.info(), keys, values, length);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "true, 32, 64, i32,",
        "true, 32, 64, f32, i32",
        "true, 64, 32, f64, f64",
        "true, 1, 32, i64,",
        "false, 64, 64, i64, i32",
        "false, 8, 32, f32,",
        "false, 16, 32, i32, i64"
    })
    void aGpusFormSortsAroundEveryBoundary(
            boolean waits, int subgroupSize, int sharedKiB, String keys, @Nullable String values) {
        try (var device = open(withSubgroupsOf(subgroupSize))) {
            DeviceInfo gpu = gpu(device, waits, subgroupSize, sharedKiB);
            int words = (ElementType.parse(keys).size()
                            + (values == null ? 0 : ElementType.parse(values).size()))
                    / 4;
            Tiling tiling = Tiling.of(gpu, words);
            int tile = tiling.size();
            for (int edge : new int[] {1, tiling.width(), tile / Tiling.STRIPS, tile, 2 * tile}) {
                for (int length = edge - 1; length <= edge + 1; length++) {
                    assertSorts(device, gpu, keys, values, length);
                }
            }
            assertSorts(device, gpu, keys, values, 17 * tile + 5);
        }
    }

    DeviceOptions withSubgroupsOf(int size) {
        return DeviceOptions.defaults().withSubgroupSize(Math.max(32, size));
    }

    /** The sanitizer throws at a missing barrier, and the JVM runs the kernels as they are written. */
    @ParameterizedTest
    @CsvSource({"host, true", "host, false", "jvm, true"})
    void aGpusFormHasNoRace(String name, boolean waits) {
        try (var device = Kiln.device(name, DeviceOptions.defaults().withSanitize(name.equals("host")))) {
            DeviceInfo gpu = gpu(device, waits, 32, 32);
            assertSorts(device, gpu, "f64", "i32", 5 * Tiling.of(gpu, 3).size() + 1);
        }
    }

    @Test
    void theWidestTileFitsTheLeastSharedMemory() {
        try (var device = Kiln.device("host");
                var longs = device.allocate(I64, 1)) {
            var pass = new Pass(0, 1, Order.of(I64), Column.of(longs, longs), Column.of(longs, longs));
            var move = device.withConstant(0, Tiling.of(gpu(device, true, 32, 32), 4))
                    .kernel(SweepKernels::move)
                    .prepare(Grid.blocks(1), pass, longs);
            String bytes = move.kernel().signature().properties().get(KernelSignature.SHARED_BYTES);
            assertThat(Integer.parseInt(bytes)).isBetween(24 << 10, 32 << 10);
        }
    }

    @Test
    void runsMayFillSeveralGroups() {
        try (var device = open(DeviceOptions.defaults())) {
            DeviceInfo many =
                    gpu(device, false, 8, 32).toBuilder().multiprocessors(100).build();
            assertSorts(device, many, "f32", null, 66 * Tiling.of(many, 1).size() + 1);
        }
    }

    @Test
    void aSortMayBeInPlaceAndCarryRecords() {
        try (var device = open(DeviceOptions.defaults());
                var keys = device.upload(new int[] {3, -1, 3, 0}).reshape(2, 2);
                var values = device.upload(IntStream.range(0, 4)
                        .mapToObj(i -> new Pair((short) i, (short) -i))
                        .toArray(Pair[]::new))) {
            RadixSort.sort(device.stream(), keys, keys, values, values);
            assertThat(keys.toIntArray()).containsExactly(-1, 0, 3, 3);
            assertThat(values.toArray(Pair.class))
                    .extracting(pair -> (int) pair.high())
                    .containsExactly(-1, -3, 0, -2);
        }
    }

    @Test
    void aCapturedSortCanBeReplayed() {
        try (var device = open(DeviceOptions.defaults());
                var keys = device.allocate(I32, 20_000);
                var graph = device.stream()
                        .capture(() ->
                                RadixSort.sort(gpu(device, true, 32, 64), device.stream(), keys, keys, null, null))) {
            for (int replay = 0; replay < 2; replay++) {
                int[] numbers = random.ints(20_000).toArray();
                keys.copyFrom(numbers);
                graph.launch();
                assertThat(keys.toIntArray())
                        .isEqualTo(IntStream.of(numbers).sorted().toArray());
            }
        }
    }

    @Test
    void runningOutOfMemoryLeavesTheInputAndNoScratch() {
        long[] bits = random.longs(1 << 17).toArray();
        try (var device = open(DeviceOptions.defaults().withMemoryLimit(7 << 19));
                var keys = device.upload(bits);
                var values = device.upload(bits)) {
            long used = device.usedMemory();
            assertThatThrownBy(() -> RadixSort.sort(device.stream(), keys, keys, values, values))
                    .isInstanceOf(OutOfDeviceMemoryException.class);
            assertThat(device.usedMemory()).isEqualTo(used);
            assertThat(keys.toLongArray()).isEqualTo(bits);
        }
    }

    @Test
    void buffersThatDoNotFitAreRefused() {
        try (var device = open(DeviceOptions.defaults());
                var ints = device.allocate(I32, 4);
                var shorts = device.allocate(I16, 4)) {
            var stream = device.stream();
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> RadixSort.sort(stream, shorts, shorts, null, null))
                    .withMessageContaining("keys of i16");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> RadixSort.sort(stream, ints, ints.as(F32), null, null))
                    .withMessageContaining("same type and length");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> RadixSort.sort(stream, ints, ints, shorts, shorts))
                    .withMessageContaining("four or eight bytes");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> RadixSort.sort(stream, ints, ints, ints, null))
                    .withMessageContaining("or neither");
        }
    }

    /** Sorts slices that start one element into their buffers, and sees that the elements around them stay. */
    void assertSorts(Device device, DeviceInfo as, String keyName, @Nullable String valueName, int length) {
        ElementType keyType = ElementType.parse(keyName);
        ElementType valueType = valueName == null ? I32 : ElementType.parse(valueName);
        long[] keys = keys(keyType, length + 2);
        long[] values = LongStream.range(0, length + 2)
                .map(i -> valueType.size() == 4 ? i : i * 0x100000001L)
                .toArray();
        Integer[] order = IntStream.range(0, length + 2).boxed().toArray(Integer[]::new);
        Arrays.sort(order, 1, length + 1, Comparator.comparing(i -> keys[i], comparator(keyType)));
        try (var keysIn = upload(device, keyType, keys);
                var keysOut = upload(device, keyType, keys);
                var valuesIn = upload(device, valueType, values);
                var valuesOut = upload(device, valueType, values)) {
            RadixSort.sort(
                    as,
                    device.stream(),
                    keysIn.as(keyType).slice(1, length),
                    keysOut.as(keyType).slice(1, length),
                    valueName == null ? null : valuesIn.as(valueType).slice(1, length),
                    valueName == null ? null : valuesOut.as(valueType).slice(1, length));
            assertThat(download(keysOut))
                    .as("%d keys", length)
                    .isEqualTo(Arrays.stream(order).mapToLong(i -> keys[i]).toArray());
            assertThat(download(valuesOut))
                    .as("%d values", length)
                    .isEqualTo(
                            valueName == null
                                    ? values
                                    : Arrays.stream(order)
                                            .mapToLong(i -> values[i])
                                            .toArray());
            assertThat(download(keysIn)).isEqualTo(keys);
            assertThat(download(valuesIn)).isEqualTo(values);
        }
    }

    /** Mixes any bits with many equal keys: small and extreme integers, which as floats are subnormals and NaNs. */
    private long[] keys(ElementType type, int length) {
        boolean narrow = type.size() == Integer.BYTES;
        return LongStream.generate(() -> {
                    double special = SPECIAL[random.nextInt(SPECIAL.length)];
                    long bits = switch (random.nextInt(5)) {
                        case 0 -> random.nextInt(-3, 4);
                        case 1 -> (narrow ? Integer.MAX_VALUE : Long.MAX_VALUE) + random.nextInt(-2, 3);
                        case 2 ->
                            narrow ? Float.floatToRawIntBits((float) special) : Double.doubleToRawLongBits(special);
                        default -> random.nextLong();
                    };
                    return narrow ? (int) bits : bits;
                })
                .limit(length)
                .toArray();
    }

    private static Comparator<Long> comparator(ElementType type) {
        if (type.equals(F32)) {
            return Comparator.comparingDouble(bits -> Float.intBitsToFloat(bits.intValue()));
        }
        return type.equals(F64) ? Comparator.comparingDouble(Double::longBitsToDouble) : Comparator.naturalOrder();
    }

    private static Buffer upload(Device device, ElementType type, long[] bits) {
        return type.size() == Long.BYTES
                ? device.upload(bits)
                : device.upload(Arrays.stream(bits).mapToInt(one -> (int) one).toArray());
    }

    private static long[] download(Buffer buffer) {
        return buffer.type().equals(I64)
                ? buffer.toLongArray()
                : Arrays.stream(buffer.toIntArray()).asLongStream().toArray();
    }
}
