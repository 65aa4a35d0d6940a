package dev.kiln.e2e.sanitizer;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.IntView;
import dev.kiln.runtime.Allocator;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.SanitizerException;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The sanitizer as a part of the runtime: whose memory counts, which code is taken, and how a report arrives. */
class SanitizedDeviceTest {
    private static final DeviceOptions SANITIZE = DeviceOptions.defaults().withSanitize(true);
    private static final Grid ONE = Grid.blocks(1);
    private static final KernelModule POKE = KernelModule.of("ll", "poke.ll", """
            define void @poke(i64 %address) "kiln.kernel" {
              %pointer = inttoptr i64 %address to ptr
              store i32 7, ptr %pointer
              ret void
            }
            """);

    private final Device device = Kiln.device("host", SANITIZE);

    @AfterEach
    void close() {
        device.close();
    }

    private static void poke(Device on, long address) {
        on.kernel(POKE).launch(ONE, address);
        on.synchronize();
    }

    @Test
    void aReportIsThrownOnceAtTheNextWaitAndTheAccessIsNotMade() {
        try (var arena = Arena.ofConfined();
                Buffer data = device.upload(new int[3])) {
            MemorySegment outside = arena.allocate(JAVA_INT);
            Kernel poke = device.kernel(POKE);
            poke.launch(ONE, outside.address());
            poke.launch(ONE, data.address() + 8);
            assertThatThrownBy(device::synchronize).isInstanceOf(SanitizerException.class);
            assertThat(outside.get(JAVA_INT, 0)).isZero();
            assertThat(data.toIntArray()).containsExactly(0, 0, 7);
        }
    }

    @Test
    void aBufferEndsAtItsLastElementAndWhenItIsClosed() {
        Buffer data = device.upload(new int[3]);
        long address = data.address();
        assertThatThrownBy(() -> poke(device, address + 12)).hasMessageContaining("which has 12 bytes");
        data.close();
        try (Buffer next = device.upload(new int[3])) {
            assertThatThrownBy(() -> poke(device, address)).hasMessageContainingAll("after close", "which is closed");
            assertThat(next.toIntArray()).containsOnly(0);
        }
    }

    @Test
    void wrappedMemoryCountsUntilItsBufferIsClosed() {
        try (var arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(JAVA_INT, 4);
            try (var _ = device.wrap(memory.address(), ElementType.I32, 3)) {
                poke(device, memory.address() + 8);
                assertThatThrownBy(() -> poke(device, memory.address() + 12)).hasMessageContaining("out of bounds");
            }
            assertThatThrownBy(() -> poke(device, memory.address())).isInstanceOf(SanitizerException.class);
            assertThat(memory.toArray(JAVA_INT)).containsExactly(0, 0, 7, 0);
        }
    }

    @Test
    void theUsersAllocatorGivesBuffersToo() {
        try (var arena = Arena.ofShared()) {
            var allocator = new Allocator() {
                @Override
                public long allocate(long bytes) {
                    return arena.allocate(bytes, 256).address();
                }

                @Override
                public void free(long address, long bytes) {}
            };
            try (Device own = Kiln.device("host", SANITIZE.withAllocator(allocator));
                    Buffer data = own.upload(new int[1])) {
                poke(own, data.address());
                assertThat(data.toIntArray()).containsExactly(7);
                assertThatThrownBy(() -> poke(own, data.address() + 4)).hasMessageContaining("which has 4 bytes");
            }
        }
    }

    @Test
    void codeRunsOnlyOnTheKindOfHostThatItWasCompiledFor() {
        GpuBinary plain = Kiln.compiler().compile(POKE, List.of(TargetAttribute.parse("host")), Case.OPTIONS);
        GpuBinary sanitized =
                Kiln.compiler().compile(POKE, List.of(TargetAttribute.parse("host,sanitize")), Case.OPTIONS);
        assertThatThrownBy(() -> device.kernel(plain)).hasMessageContaining("not compiled for the sanitizer");
        device.kernel(GpuBinary.fromBytes(sanitized.toBytes())).launch(ONE, 0L);
        assertThatThrownBy(device::synchronize).hasMessageContaining("null pointer");
        try (Device host = Kiln.device("host")) {
            assertThatThrownBy(() -> host.kernel(sanitized)).hasMessageContaining("opened without it");
        }
    }

    @Test
    void aFailedCheckIsNotHiddenByWhatItsThreadLeftUnwritten() {
        try (Buffer data = device.upload(new int[3])) {
            device.kernel((int[] values) -> {
                        int[] staged = Gpu.sharedInts(4);
                        staged[Gpu.threadIdX()] = values[Gpu.threadIdX()];
                        Gpu.barrier();
                        values[Gpu.threadIdX()] = staged[3];
                    })
                    .launch(ONE.withBlock(4), data);
            assertThatThrownBy(device::synchronize).isInstanceOf(ArrayIndexOutOfBoundsException.class);
        }
    }

    /** Each thread claims the slot that it is told of. One that was not told takes slot 0. */
    static void claim(int[] slots, int[] owners) {
        owners[slots[Gpu.threadIdX()]] = Gpu.threadIdX();
    }

    static void assign(int[] slots, int divisor) {
        slots[Gpu.threadIdX()] = Gpu.threadIdX() / divisor;
    }

    @Test
    void aFailedCheckIsThrownOnceAndNotTheRacesThatFollowFromIt() {
        try (Buffer slots = device.upload(new int[4]);
                Buffer owners = device.upload(new int[4])) {
            Kernel claim = device.kernel(SanitizedDeviceTest::claim);
            device.kernel((int[] mine, int[] theirs) -> {
                        assign(mine, Gpu.threadIdX() == 2 ? 0 : 1);
                        Gpu.barrier();
                        theirs[mine[3 - Gpu.threadIdX()]] = Gpu.threadIdX();
                    })
                    .launch(ONE.withBlock(4), slots, owners);
            claim.launch(ONE.withBlock(4), slots, owners);
            assertThatThrownBy(device::synchronize).isInstanceOf(ArithmeticException.class);
            device.synchronize();

            claim.launch(ONE.withBlock(4), slots, owners);
            assertThatThrownBy(device::synchronize).isInstanceOf(SanitizerException.class);
        }
    }

    @Test
    void aCheckThatFailsAfterAReadOfUnwrittenMemoryIsNotThrownAsWell() {
        try (Buffer data = device.upload(new int[1])) {
            device.kernel((int[] values) -> values[Gpu.sharedInts(1)[0] | 1] = 1)
                    .launch(ONE, data);
            assertThatThrownBy(device::synchronize).hasMessageContaining("nothing wrote");
            device.synchronize();
        }
    }

    @Test
    void aDivisionElsewhereInTheFileIsNoCaller() {
        try (Buffer data = device.upload(new int[1])) {
            device.kernel(KernelModule.of("cu", "half.cu", """
                    __global__ void divide(int *x) {
                      x[1] = 1;
                      x[0] = 7 / x[0];
                    }
                    """)).launch(ONE, data);
            assertThatThrownBy(device::synchronize).hasMessageContaining("writes 4 bytes at half.cu:2\n");
        }
    }

    @Test
    void aRecursionWithNoEndRunsOutOfStack() {
        try (Buffer data = device.upload(new int[1])) {
            device.kernel(KernelModule.of("ll", "deep.ll", """
                    define void @descend(ptr %outer) {
                      %own = alloca i32
                      store volatile i32 1, ptr %outer
                      call void @descend(ptr %own)
                      store volatile i32 2, ptr %outer
                      ret void
                    }
                    define void @deep(ptr %x) "kiln.kernel" {
                      call void @descend(ptr %x)
                      ret void
                    }
                    """)).launch(ONE, data);
            assertThatThrownBy(device::synchronize).hasMessageContaining("ran out of stack");
        }
    }

    @Test
    void aRaceThroughAViewNamesTheUsersLinesAndThreadsInThreeDimensions() {
        try (Buffer data = device.upload(new int[2])) {
            device.kernel((IntView view) -> view.set(0, Gpu.threadIdZ() * Gpu.blockIdY()))
                    .launch(Grid.blocks(1, 2).withBlock(2, 2, 2), data.ints());
            assertThatThrownBy(device::synchronize)
                    .hasMessageContaining("thread (0, 0, 1) of block (0, 1, 0) writes at SanitizedDeviceTest.java:");
        }
    }

    /** Runs in a JVM with a small heap. */
    public static void main(String[] arguments) {
        try (Device host = Kiln.device("host", SANITIZE);
                Buffer bytes = host.allocate(ElementType.I8, 16 << 20)) {
            Kernel kernel = host.kernel((byte[] data) -> data[Gpu.globalIdX() * 4096] = 1);
            kernel.launch(Grid.cover(4096), bytes);
            assertThatThrownBy(host::synchronize).hasMessageContaining("raise -Xmx");
            kernel.launch(ONE, bytes);
        }
    }

    @Test
    void aLaunchThatIsTooLargeForTheHeapSaysSo() {
        assertThat(Run.java(Map.of("JAVA_TOOL_OPTIONS", "-Xmx96m"), SanitizedDeviceTest.class)
                        .output())
                .isEmpty();
    }

    @Test
    void mlirIsChecked() {
        Needs.tool("mlir-opt", "mlir-opt-22");
        Kernel kernel = device.kernel(KernelModule.of("mlir", "masked.mlir", """
                gpu.module @m {
                  gpu.func @fill(%x: memref<?xf32>, %count: index) kernel {
                    %c0 = arith.constant 0 : index
                    %ones = arith.constant dense<1.0> : vector<4xf32>
                    %mask = vector.create_mask %count : vector<4xi1>
                    vector.maskedstore %x[%c0], %mask, %ones : memref<?xf32>, vector<4xi1>, vector<4xf32>
                    gpu.return
                  }
                }
                """));
        try (Buffer data = device.upload(new float[3])) {
            kernel.launch(ONE, data, 3L);
            assertThat(data.toFloatArray()).containsOnly(1);
            kernel.launch(ONE, data, 4L);
            assertThatThrownBy(device::synchronize).hasMessageContainingAll("masked.mlir:6", "byte 12");
        }
    }

    @Test
    void mlirsAllReduceHasNoRaceInALoopOrWithThreeSubgroups() {
        Needs.tool("mlir-opt", "mlir-opt-22");
        Kernel kernel = device.kernel(KernelModule.of("mlir", "sums.mlir", """
                gpu.module @m {
                  gpu.func @sums(%x: memref<?xi32>, %rounds: index) kernel {
                    %c0 = arith.constant 0 : index
                    %c1 = arith.constant 1 : index
                    %t = gpu.thread_id x
                    scf.for %i = %c0 to %rounds step %c1 {
                      %own = memref.load %x[%t] : memref<?xi32>
                      %sum = gpu.all_reduce add %own uniform {} : (i32) -> i32
                      memref.store %sum, %x[%t] : memref<?xi32>
                    }
                    gpu.return
                  }
                }
                """));
        try (Buffer data = device.upload(new int[96]).fill(1)) {
            kernel.launch(ONE.withBlock(96), data, 2L);
            assertThat(data.toIntArray()).containsOnly(96 * 96);
        }
    }

    @Test
    void theUsersOwnWorkgroupMemoryInMlirStillRaces() {
        Needs.tool("mlir-opt", "mlir-opt-22");
        device.kernel(KernelModule.of("mlir", "last.mlir", """
                gpu.module @m {
                  gpu.func @last() workgroup(%slots: memref<32xindex, #gpu.address_space<workgroup>>) kernel {
                    %c0 = arith.constant 0 : index
                    %t = gpu.thread_id x
                    memref.store %t, %slots[%c0] : memref<32xindex, #gpu.address_space<workgroup>>
                    gpu.barrier
                    gpu.return
                  }
                }
                """)).launch(ONE.withBlock(2));
        assertThatThrownBy(device::synchronize).hasMessageContainingAll("race in shared memory", "last.mlir:5");
    }
}
