package dev.kiln.runtime;

import static dev.kiln.target.ElementType.BF16;
import static dev.kiln.target.ElementType.F16;
import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.F64;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I64;
import static dev.kiln.target.ElementType.I8;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class MemoryTest extends OnFakeDevice {
    private static final int MIB = 1 << 20;

    @Test
    void copiesAcrossChunkBoundaries() {
        for (int size : new int[] {0, 1, 256 << 10, (256 << 10) + 1, 2 * MIB, 17 * MIB + 3}) {
            byte[] bytes = new byte[size];
            new Random(size).nextBytes(bytes);
            try (Buffer buffer = device.upload(bytes)) {
                assertThat(Arrays.mismatch(buffer.toByteArray(), bytes)).isEqualTo(-1);
            }
        }
    }

    @Test
    void aQueuedUploadIsDoneWithItsSourceOnReturn() {
        Buffer buffer = device.allocate(I32, 100);
        for (int i = 0; i < 100; i++) {
            try (Arena arena = Arena.ofConfined()) {
                buffer.slice(i, 1).copyFrom(arena.allocateFrom(JAVA_INT, i), device.stream());
            }
        }
        assertThat(buffer.toIntArray()).isEqualTo(IntStream.range(0, 100).toArray());
    }

    @Test
    void pinnedCopiesAreQueuedAndOutliveClose() {
        Buffer buffer = device.allocate(I32, 2);
        PinnedMemory in = device.allocatePinned(16);
        PinnedMemory out = device.allocatePinned(8);
        in.segment().copyFrom(MemorySegment.ofArray(new int[] {1, 2, 3, 4}));
        buffer.copyFrom(in.segment().asSlice(4, 8), device.stream()).copyTo(out.segment(), device.stream());
        in.close();
        assertThat(context.pending(device.stream().handle())).isEqualTo(2);
        device.synchronize();
        assertThat(out.segment().toArray(JAVA_INT)).containsExactly(2, 3);
        assertThat(context.pinned).hasSize(1);
        assertThatIllegalStateException()
                .isThrownBy(() -> buffer.copyFrom(in.segment().asSlice(0, 8)));
    }

    @Test
    void fillsEveryType() {
        assertThat(device.allocate(I8, 2).fill(200).toByteArray()).containsOnly(-56);
        assertThat(device.allocate(F16, 2).fill(1.5).toShortArray()).containsOnly(0x3e00);
        assertThat(device.allocate(BF16, 2).fill(1).toShortArray()).containsOnly(0x3f80);
        assertThat(device.allocate(F32, 2).fill(0.1f).toFloatArray()).containsOnly(0.1f);
        assertThat(device.allocate(F64, 13).fill(0.1).toDoubleArray()).containsOnly(0.1);
        Buffer longs = device.allocate(I64, 7).fill(-1);
        longs.slice(1, 5).fill(Long.MAX_VALUE);
        assertThat(longs.toLongArray()).startsWith(-1, Long.MAX_VALUE).endsWith(Long.MAX_VALUE, -1);
        assertThat(device.upload(new boolean[] {true, false}).toBooleanArray()).containsExactly(true, false);
        assertThat(device.upload(new char[] {65_000}).toCharArray()).containsExactly((char) 65_000);
        assertThatThrownBy(() -> device.allocate(I8, 1).fill(256)).hasMessageContaining("does not fit");
        assertThatThrownBy(() -> longs.fill(0.5)).hasMessageContaining("does not fit");
    }

    @Test
    void refusesViewsAndCopiesThatDoNotFit() {
        Buffer floats = device.allocate(F32, 8);
        assertThatThrownBy(() -> floats.slice(4, 5)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> floats.reshape(3, 3)).hasMessageContaining("lengths differ");
        assertThatThrownBy(() -> floats.strided(0, new long[] {5}, new long[] {2}))
                .hasMessageContaining("to 8");
        assertThatThrownBy(() -> floats.strided(0, new long[] {5}, new long[] {1L << 62}))
                .hasMessageContaining("reaches");
        assertThatThrownBy(
                        () -> floats.strided(0, new long[] {2}, new long[] {2}).fill(0))
                .hasMessageContaining("contiguous");
        assertThatThrownBy(() -> floats.copyFrom(new float[7])).hasMessageContaining("32 bytes");
        assertThatThrownBy(floats::toIntArray).hasMessageContaining("array of i32");
        assertThatThrownBy(() -> floats.slice(1, 2).as(F64)).hasMessageContaining("address");
        assertThatThrownBy(() -> floats.slice(0, 4).copyFrom(floats.slice(2, 4)))
                .hasMessageContaining("overlap");
        assertThatThrownBy(() -> device.allocate(F32, -1)).hasMessageContaining("negative");
    }

    @Test
    void reusesMemoryUpToThePoolLimit() {
        reopen(DeviceOptions.defaults().withPoolLimit(2 * MIB));
        for (int i = 0; i < 10; i++) {
            device.allocate(I8, MIB - i).close();
        }
        assertThat(context.allocations).isEqualTo(1);
        IntStream.range(0, 5).mapToObj(i -> device.allocate(I8, MIB)).toList().forEach(Buffer::close);
        assertThat(device.pooledMemory()).isEqualTo(2 * MIB);
        device.trim();
        assertThat(device.freeMemory()).isEqualTo(FakeDriver.MEMORY);
    }

    @Test
    void smallBuffersThatAreClosedInUseShareAnEvent() {
        var addresses = new HashSet<Long>();
        for (int i = 0; i < 100; i++) {
            try (Buffer scratch = device.allocate(I32, 1).fill(i)) {
                addresses.add(scratch.address());
            }
        }
        assertThat(context.records).isBetween(1, 4);
        assertThat(addresses).as("the fills have not run, so nothing is reused").hasSize(100);
        cell(1).toIntArray();
        device.allocate(I32, 1).close();
        assertThat(device.usedMemory()).as("the one open cell").isEqualTo(256);
    }

    @Test
    void runningOutFirstReclaimsClosedAndForgottenBuffers() {
        Buffer busy = device.allocate(I8, 40 * MIB);
        busy.slice(0, 1).fill(1);
        busy.close();
        device.allocate(I8, 42 * MIB);
        try (Buffer kept = device.allocate(I8, 44 * MIB)) {
            assertThatThrownBy(() -> device.allocate(I8, 40 * MIB))
                    .isInstanceOf(OutOfDeviceMemoryException.class)
                    .hasMessageContaining("Open buffers hold " + kept.byteSize());
            assertThatThrownBy(() -> device.allocate(F64, 1L << 40, 1L << 40))
                    .isInstanceOf(OutOfDeviceMemoryException.class);
            assertThat(cell(3).toIntArray()).containsExactly(3);
        }
    }

    @Test
    void theCleanerFreesAForgottenBufferButNotOneWithAView() throws InterruptedException {
        Buffer view = device.upload(new int[] {1, 2}).slice(1, 1);
        device.allocate(I8, MIB);
        while (device.usedMemory() > MIB) {
            System.gc();
            Thread.sleep(5);
        }
        assertThat(view.toIntArray()).containsExactly(2);
    }

    @Test
    void keepsToTheMemoryLimit() {
        reopen(DeviceOptions.defaults().withMemoryLimit(3 * MIB));
        device.allocate(I8, 2 * MIB).close();
        try (Buffer all = device.allocate(I8, 3 * MIB)) {
            assertThat(device.freeMemory()).isEqualTo(FakeDriver.MEMORY - all.byteSize());
            assertThatThrownBy(() -> device.allocate(I8, 1)).hasMessageContaining("memory limit is " + 3 * MIB);
        }
    }

    @Test
    void aUsersAllocatorGetsItsMemoryBackOnlyAfterTheWork() {
        List<String> calls = new ArrayList<>();
        reopen(DeviceOptions.defaults().withAllocator(new Allocator() {
            @Override
            public long allocate(long bytes) {
                calls.add("allocate " + bytes);
                return context.allocate(bytes);
            }

            @Override
            public void free(long address, long bytes) {
                calls.add("free " + bytes);
                context.free(address);
            }
        }));
        device.allocate(I32, 3).fill(1).close();
        assertThat(calls).containsExactly("allocate 12");
        device.synchronize();
        assertThat(calls).containsExactly("allocate 12", "free 12");
    }

    @Test
    void oneBufferMayTakeTheWholeMemoryLimit() {
        reopen(DeviceOptions.defaults().withMemoryLimit(1000));
        assertThat(device.allocate(I8, 1000).fill(7).toByteArray())
                .hasSize(1000)
                .containsOnly(7);
    }

    @Test
    void anAllocatorsNullIsOutOfMemory() {
        reopen(DeviceOptions.defaults().withAllocator(new Allocator() {
            @Override
            public long allocate(long bytes) {
                return 0;
            }

            @Override
            public void free(long address, long bytes) {
                context.violations.add("freed what was never allocated");
            }
        }));
        assertThatThrownBy(() -> device.allocate(I8, 4)).isInstanceOf(OutOfDeviceMemoryException.class);
        assertThat(device.usedMemory()).isZero();
    }

    @Test
    void theCleanerFreesForgottenPinnedMemoryButNotUnderASlice() {
        MemorySegment slice = device.allocatePinned(64).segment().asSlice(8, 8);
        long forgotten = device.allocatePinned(64).segment().address();
        device.state.cleaner.collect();
        assertThat(context.pinned).containsKey(slice.address() - 8).doesNotContainKey(forgotten);
        assertThat(slice.scope().isAlive()).isTrue();
        device.close();
        assertThat(slice.scope().isAlive()).isFalse();
    }
}
