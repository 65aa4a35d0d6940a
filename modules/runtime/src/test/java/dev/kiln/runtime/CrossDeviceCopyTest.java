package dev.kiln.runtime;

import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.I32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

final class CrossDeviceCopyTest extends OnFakeDevice {
    private final FakeDriver otherDriver = new FakeDriver();
    private final Device other =
            Devices.of(List.of(otherDriver), List.of(otherDriver)).open("fake");

    @AfterEach
    void closeTheOther() {
        other.close();
        assertThat(otherDriver.context.violations).isEmpty();
        assertThat(otherDriver.context.pinned).isEmpty();
    }

    @Test
    void aLargeBufferPassesThroughLittleStagingMemory() {
        int[] values = new SplittableRandom(1).ints((14 << 20) + 5).toArray();
        Buffer to = other.allocate(I32, values.length).copyFrom(device.upload(values));
        assertThat(Arrays.mismatch(to.toIntArray(), values)).isEqualTo(-1);
        for (FakeContext side : List.of(context, otherDriver.context)) {
            assertThat(side.pinned.values().stream()
                            .mapToLong(MemorySegment::byteSize)
                            .sum())
                    .isLessThan(33 << 20);
        }
    }

    @Test
    void waitsForWritesOfTheSourceAndReadsOfTheDestination() {
        Stream writing = other.newStream();
        Stream reading = device.newStream();
        Buffer from = other.allocate(I32, 1).fill(7, writing);
        Buffer to = cell(1);
        Buffer sum = cell(0);
        add().launch(reading, ONE, to, sum);
        to.copyFrom(from);
        from.fill(0).close();
        assertThat(to.toIntArray()).containsExactly(7);
        assertThat(sum.toIntArray()).containsExactly(1);
    }

    @Test
    void throwsAFailedCheckOfTheSource() {
        Buffer from = cell(0);
        Buffer to = other.upload(new int[] {3});
        device.kernel(FakeDriver.source("fail", "i32, ptr, fault")).launch(device.newStream(), ONE, 2, from);
        assertThatThrownBy(() -> to.copyFrom(from)).isInstanceOf(ArithmeticException.class);
        assertThat(to.toIntArray()).containsExactly(3);
    }

    @Test
    void refusesWhatAnyCopyDoes() {
        Buffer to = device.allocate(I32, 2);
        Buffer from = other.allocate(I32, 4);
        to.slice(0, 0).copyFrom(from.slice(4, 0));
        assertThatThrownBy(() -> to.copyFrom(from)).hasMessageContaining("cannot copy i32[4] to i32[2]");
        assertThatThrownBy(() -> to.copyFrom(from.slice(0, 2).as(F32))).hasMessageContaining("cannot copy f32[2]");
        assertThatThrownBy(() -> to.copyFrom(from.strided(0, new long[] {2}, new long[] {2})))
                .hasMessageContaining("not contiguous");
        assertThatThrownBy(() -> to.copyFrom(from.slice(0, 2), other.stream())).hasMessageContaining("another Device");
        for (Device capturing : List.of(device, other)) {
            assertThatThrownBy(() -> capturing.stream().capture(() -> to.copyFrom(from.slice(0, 2))))
                    .hasMessageContaining("cannot capture a copy between devices");
        }
        other.close();
        assertThatIllegalStateException().isThrownBy(() -> to.copyFrom(from));
    }
}
