package dev.kiln.e2e.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.e2e.parallel.OnStyledDevice.On;
import dev.kiln.gpu.IntView;
import dev.kiln.parallel.IntPipeline;
import dev.kiln.parallel.KeyedBuffers;
import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Buffer;
import dev.kiln.target.ElementType;
import java.math.BigInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Lengths that no int holds, signed or not. The results are known by arithmetic. */
class LongPipelinesTest {
    private static final long LENGTH = (1L << 32) + 4099;

    @Test
    void aRangeOnTheHost() {
        try (var device = Kiln.device("host")) {
            assertThat(Parallel.range(device, LENGTH).sum())
                    .isEqualTo(BigInteger.valueOf(LENGTH)
                            .multiply(BigInteger.valueOf(LENGTH - 1))
                            .shiftRight(1)
                            .longValue());
            assertThat(Parallel.range(device, LENGTH).filter(i -> i << 33 == 0).toArray())
                    .containsExactly(0, 1L << 31, 1L << 32);
        }
    }

    @Nested
    @Tag("gpu")
    @On("cuda")
    class Cuda extends InMemory {}

    @Nested
    @Tag("gpu")
    @On(value = "cuda", style = "TILES")
    class CudaTiles extends InMemory {}

    /** It needs 35 GB. */
    abstract static class InMemory extends OnStyledDevice {
        @Test
        void everyOperation() {
            Buffer x = own(Parallel.range(device, LENGTH).mapToInt(i -> (int) i).toBuffer());
            Buffer y = own(device.allocate(ElementType.I32, LENGTH));
            Buffer count = own(device.allocate(ElementType.I64, 1));
            IntPipeline ints = Parallel.ints(x);
            IntView out = y.ints();
            assertThat(ints.count()).isEqualTo(LENGTH);
            assertThat(ints.reduce((_, b) -> b)).hasValue(4098);
            assertThat(ints.map(v -> v & 1).histogram(2)).containsExactly(LENGTH / 2 + 1, LENGTH / 2);

            ints.scan(0, Integer::sum).into(y);
            assertThat(Parallel.range(device, LENGTH)
                            .filter(i -> out.get(i) != (int) ((i * (i + 1)) >>> 1))
                            .count())
                    .isZero();

            ints.filter(v -> v != 5).into(y, count);
            assertThat(count.toLongArray()).containsExactly(LENGTH - 2);
            assertThat(LongStream.of(4, 5, 1L << 31, LENGTH - 3).mapToInt(out::get))
                    .containsExactly(4, 6, Integer.MIN_VALUE + 1, 4098);

            Parallel.range(device, LENGTH).forEach(i -> out.set(i, (int) (i >> 31)));
            try (KeyedBuffers runs = ints.reduceRuns(Parallel.ints(y), (_, b) -> b)) {
                assertThat(runs.keys().toIntArray()).containsExactly(0, 1, 2);
                assertThat(runs.values().toIntArray()).containsExactly(Integer.MAX_VALUE, -1, 4098);
            }
        }
    }
}
