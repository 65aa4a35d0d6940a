package dev.kiln.parallel.sort;

import static dev.kiln.target.ElementType.I32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.IntView;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Grid;
import dev.kiln.testing.Needs;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("gpu")
class RadixSortOnGpuTest extends RadixSortTest {
    @Override
    Device open(DeviceOptions options) {
        Needs.gpu(Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        return Kiln.device("cuda", options);
    }

    @Override
    DeviceOptions withSubgroupsOf(int size) {
        return DeviceOptions.defaults();
    }

    @Test
    void moreTilesThanRunAtOnceAreStable() {
        try (var device = open(DeviceOptions.defaults())) {
            assertSorts(device, device.info(), "f32", "i32", 4_000_001);
        }
    }

    /** The keys are some copies of the least int, and then every int once: multiplying by an odd number permutes them. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void moreKeysThanAnIntCanCountAreSorted(boolean waits) {
        int extra = 1000;
        long length = (1L << 32) + extra;
        try (var device = open(DeviceOptions.defaults())) {
            Needs.gpu(device.freeMemory() > 10 * length);
            try (var keys = device.allocate(I32, length);
                    var wrong = device.upload(new long[1])) {
                IntView all = keys.ints();
                device.kernel(() -> {
                            long i = Gpu.globalIdLongX();
                            if (i < length) all.set(i, i < extra ? Integer.MIN_VALUE : (int) i * 0x9e3779b1);
                        })
                        .launch(Grid.cover(length));
                RadixSort.sort(
                        device.info().toBuilder().blocksMayWait(waits).build(),
                        device.stream(),
                        keys,
                        keys,
                        null,
                        null);
                device.kernel((long[] count) -> {
                            long i = Gpu.globalIdLongX();
                            if (i < length && all.get(i) != Integer.MIN_VALUE + Math.max(0, i - extra)) {
                                Gpu.atomicAdd(count, 0, 1);
                            }
                        })
                        .launch(Grid.cover(length), wrong);
                assertThat(wrong.toLongArray()).containsExactly(0);
            }
        }
    }
}
