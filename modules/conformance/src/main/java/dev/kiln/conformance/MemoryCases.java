package dev.kiln.conformance;

import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.F64;
import static dev.kiln.target.ElementType.I16;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I8;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.runtime.PinnedMemory;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Copies, fills, sizes beyond an {@code int}, and running out. */
abstract class MemoryCases extends DeviceCases {
    MemoryCases(DeviceContractTest contract) {
        super(contract);
    }

    @Test
    void copiesOfAnySizeComeBackUnchanged() {
        for (int size : new int[] {0, 1, 1000, (1 << 20) + 1, (40 << 20) + 3}) {
            byte[] bytes = new byte[size];
            new Random(size).nextBytes(bytes);
            try (Buffer first = device().upload(bytes);
                    Buffer second = device().allocate(I8, size)) {
                assertThat(Arrays.mismatch(second.copyFrom(first).toByteArray(), bytes))
                        .isEqualTo(-1);
                assertThat(Arrays.mismatch(
                                first.fill(0).copyFrom(bytes, device().stream()).toByteArray(), bytes))
                        .isEqualTo(-1);
            }
        }
    }

    @Test
    void fillsOnlyTheSliceForEverySize() {
        assertThat(fillMiddle(I8, -2).toByteArray()).containsExactly(0, -2, -2, -2, 0);
        assertThat(fillMiddle(I16, -300).toShortArray()).containsExactly(0, -300, -300, -300, 0);
        assertThat(fillMiddle(F32, 1.5).toFloatArray()).containsExactly(0, 1.5f, 1.5f, 1.5f, 0);
        assertThat(fillMiddle(F64, 0.1).toDoubleArray()).containsExactly(0, 0.1, 0.1, 0.1, 0);
    }

    private Buffer fillMiddle(ElementType type, double value) {
        Buffer buffer = zeros(type, 5);
        buffer.slice(1, 3).fill(value);
        return buffer;
    }

    @Test
    void queuesCopiesThroughPinnedMemory() {
        int[] values = IntStream.range(0, 1000).toArray();
        Buffer buffer = zeros(I32, 1000);
        try (Stream stream = device().newStream();
                PinnedMemory in = device().allocatePinned(4000);
                PinnedMemory out = device().allocatePinned(4000)) {
            in.segment().copyFrom(MemorySegment.ofArray(values));
            buffer.copyFrom(in.segment(), stream);
            kernel("add").launch(stream, Grid.cover(1000), buffer, buffer, 1000);
            buffer.copyTo(out.segment(), stream);
            stream.synchronize();
            assertThat(out.segment().toArray(JAVA_INT))
                    .isEqualTo(Arrays.stream(values).map(i -> 2 * i).toArray());
        }
    }

    @Test
    void aKernelWritesTheLastOf600MillionFloats() {
        try (Buffer floats = device().allocate(F32, Math.min(600_000_000, largest() / Float.BYTES))) {
            kernel("put").launch(ONE, floats, floats.length() - 1, 42f);
            assertThat(floats.slice(floats.length() - 1, 1).toFloatArray()).containsExactly(42f);
        }
    }

    @Test
    void fillsMoreBytesThanAnIntCounts() {
        try (Buffer bytes = device().allocate(I8, Math.min((1L << 31) + 64, largest()))) {
            bytes.fill(7);
            assertThat(bytes.slice(0, 64).toByteArray()).containsOnly(7);
            assertThat(bytes.slice(bytes.length() - 128, 128).toByteArray()).containsOnly(7);
        }
    }

    /** Leaves a small device room for what else it holds. */
    private long largest() {
        return Math.min(device().info().maxAllocationBytes(), device().info().totalMemory() / 4 * 3);
    }

    @Test
    void worksAfterRunningOutOfMemory() {
        // The driver refuses the first, unless it has a largest allocation, and the runtime the second.
        long total = device().info().totalMemory();
        Buffer held = keep(device().allocate(I8, 64 << 20));
        for (long size : new long[] {total, 2 * total}) {
            assertThatThrownBy(() -> device().allocate(I8, size)).isInstanceOf(OutOfDeviceMemoryException.class);
        }
        assertThat(held.slice(0, 2).fill(3).toByteArray()).containsExactly(3, 3);
        assertThat(ints(1, 2).toIntArray()).containsExactly(1, 2);
    }

    @Test
    void wrappedMemoryAndStreamsOutliveTheirWrappers() {
        Buffer owner = ints(1, 2);
        try (Stream real = device().newStream()) {
            try (Stream stream = device().wrapStream(real.handle());
                    Buffer wrapped = device().wrap(owner.address(), I32, 2)) {
                kernel("add").launch(stream, Grid.cover(2), wrapped, wrapped, 2);
            }
            device().trim();
            kernel("add").launch(real, Grid.cover(2), owner, owner, 2);
            assertThat(owner.toIntArray()).containsExactly(4, 8);
        }
    }

    @Test
    void closingTwiceIsHarmlessAndUseAfterCloseIsAnException() {
        Kernel put = kernel("put");
        Buffer closed = zeros(F32, 1);
        Buffer open = zeros(F32, 1);
        closed.close();
        closed.close();
        assertThatIllegalStateException().isThrownBy(() -> put.launch(ONE, closed, 0L, 1f));
        assertThatIllegalStateException().isThrownBy(closed::toFloatArray);
        device().close();
        device().close();
        assertThatIllegalStateException().isThrownBy(() -> put.launch(ONE, open, 0L, 1f));
    }
}
