package dev.kiln.e2e;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.DeviceLostException;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;

/**
 * The child JVM of {@link DriverDoubleTest}. Given a driver's id it prints what was found; given also the double's path
 * and a binary, it makes every call. The double checks the arguments and the current device.
 */
@SuppressWarnings("restricted")
final class DriverScenario {
    private static final MethodHandle HOOK =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));

    private final Driver driver;
    private final List<DeviceInfo> devices;
    private final SymbolLookup hooks;
    private final GpuBinary binary;
    private final boolean cuda;
    private final MemorySegment arguments = Arena.global().allocate(256, 64);
    private final MemorySegment scratch = Arena.global().allocate(DeviceContext.SCRATCH_BYTES, 64);

    private DriverScenario(Driver driver, Path library, Path binary) {
        this.driver = driver;
        this.binary = GpuBinary.read(binary);
        devices = driver.discover().devices();
        hooks = SymbolLookup.libraryLookup(library, Arena.global());
        cuda = driver.id().equals("cuda");
    }

    public static void main(String[] args) throws Exception {
        Driver driver = ServiceLoader.load(Driver.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(candidate -> candidate.id().equals(args[0]))
                .findFirst()
                .orElseThrow();
        System.out.println(
                driver.discover().devices() + " unusable " + driver.discover().isUnusable());
        driver.diagnose().forEach(System.out::println);
        if (args.length > 1) {
            new DriverScenario(driver, Path.of(args[1]), Path.of(args[2])).run();
        }
    }

    private void run() throws Exception {
        limits(devices.getFirst());
        for (DeviceInfo info : devices) {
            try (DeviceContext device = driver.open(info)) {
                long stream = device.createStream();
                long module = device.loadModule(binary.objects().getFirst());
                memory(device, stream);
                events(device, stream);
                functions(device, stream, module);
                errors(device);
                device.unloadModule(module);
                device.destroyStream(stream);
            }
        }
        anotherLibrarysDeviceStaysCurrent();
        virtualThreadsMayMove();
        launchesAllocateNothing();
        new NeighbourScenario(Devices.of(List.of(driver), List.of()), driver.id(), binary, this::hook).run();
        new GraphScenario(Devices.of(List.of(driver), List.of()), driver.id(), binary, this::hook).run();
        recordsWithJfr();
        if (cuda) {
            CudaScenario.run(driver);
        }
        assertThat(hook("double_live", 0)).as("objects left").isZero();
        lostDevice();
    }

    private void limits(DeviceInfo info) {
        assertThat(List.of(info.maxBlock(0), info.maxBlock(1), info.maxBlock(2)))
                .containsExactly(1001, 1002, 1003);
        assertThat(List.of(info.maxGrid(0), info.maxGrid(1), info.maxGrid(2))).containsExactly(2001, 2002, 2003);
        assertThat(List.of(
                        info.maxThreadsPerBlock(), info.multiprocessors(), info.maxSharedBytes(), info.subgroupSize()))
                .containsExactly(1024, 132, 65_536, cuda ? 32 : 64);
        assertThat(info.totalMemory()).isEqualTo(40L << 30);
    }

    private void memory(DeviceContext device, long stream) {
        assertThat(device.freeMemory()).isEqualTo(39L << 30);
        long pinned = device.allocatePinned(16);
        long first = device.allocate(16);
        long second = device.allocate(16);
        assertThat(device.mapPinned(pinned)).isEqualTo(pinned);
        at(pinned, 16).fill((byte) 9);
        device.copyToDevice(stream, first, pinned, 16);
        device.fill(stream, first, 0x7777_77fe, 1, 2);
        device.fill(stream, first + 2, 0x7777_fd02, 2, 3);
        device.fill(stream, first + 8, 0xfc03_0201, 4, 1);
        device.copyOnDevice(stream, second, first, 16);
        device.copyToHost(stream, pinned, second, 16);
        device.synchronizeStream(stream);
        assertThat(at(pinned, 16).toArray(JAVA_BYTE))
                .containsExactly(-2, -2, 2, -3, 2, -3, 2, -3, 1, 2, 3, -4, 9, 9, 9, 9);
        device.free(first);
        device.free(second);
        device.freePinned(pinned);
    }

    private void events(DeviceContext device, long stream) {
        long[] events = {device.createEvent(true), device.createEvent(true), device.createEvent(false)};
        for (long event : events) {
            device.recordEvent(event, stream);
            device.waitEvent(stream, event);
            assertThat(device.isEventDone(event)).isFalse();
            device.synchronizeEvent(event);
            assertThat(device.isEventDone(event)).isTrue();
        }
        assertThat(device.elapsedMillis(events[0], events[1])).isEqualTo(1.5);
        for (long event : events) {
            device.destroyEvent(event);
        }
    }

    private void functions(DeviceContext device, long stream, long module) {
        assertThat(device.global(module, "counter").orElseThrow().bytes()).isEqualTo(12);
        assertThat(device.global(module, "absent")).isEmpty();

        var signature = KernelSignature.of("wide", List.of(Parameter.pointer(), Parameter.bytes(64, 64)));
        long wide = device.function(module, signature);
        assertThat(List.of(device.maxThreads(wide), device.staticSharedBytes(wide)))
                .containsExactly(896, 1024);
        assertThat(List.of(device.suggestBlockSize(wide, 0), device.suggestBlockSize(wide, 60_000)))
                .containsExactly(768, 128);
        // A block of 100 threads takes the room of 128.
        assertThat(device.occupancy(wide, 100, 0)).hasValue(10 * 128 / 2048.0);
        assertThat(device.occupancy(wide, 256, 60_000)).hasValue(256 / 2048.0);
        long out = device.allocate(64);
        arguments.set(JAVA_LONG, 0, out);
        arguments.asSlice(64, 64).fill((byte) 5);
        device.launch(wide, stream, 1, 1, 1, 1, 1, 1, 0, arguments, signature.argumentBytes(), scratch);
        assertThat(at(out, 64).toArray(JAVA_BYTE)).containsOnly(5);
        device.free(out);

        if (!cuda) {
            assertThatThrownBy(() -> device.launch(wide, stream, 1, 1, 1, 1000, 1, 1, 0, arguments, 128, scratch))
                    .isExactlyInstanceOf(DriverException.class);
        }
    }

    private void errors(DeviceContext device) {
        String call = cuda ? "cuMemAlloc" : "hipMalloc";
        assertThatThrownBy(() -> device.allocate(1L << 40))
                .isInstanceOf(OutOfDeviceMemoryException.class)
                .hasMessage(call + " failed with error 2 ("
                        + (cuda ? "CUDA_ERROR_OUT_OF_MEMORY" : "hipErrorOutOfMemory") + "): out of memory");
        assertThatThrownBy(() -> device.allocate(12_345))
                .hasMessage(call + " failed with error 4242")
                .isInstanceOfSatisfying(
                        DriverException.class,
                        e -> assertThat(e.call() + e.code()).isEqualTo(call + 4242));
    }

    /** Goes through the public API, so the arguments are packed as a user's are. */
    private void echo(int index, int seed) throws InterruptedException {
        try (var device = Devices.of(List.of(driver), List.of()).open(driver.id() + ":" + index);
                var out = device.allocate(ElementType.I64, 9)) {
            var kernel = device.kernel(binary);
            Thread.sleep(1);
            Grid grid = Grid.blocks(2, 3, 4).withBlock(5, 6, 7).withSharedBytes(50_000);
            kernel.launch(grid, out, (byte) -1, 1L << 40, (short) seed, 4.0, (byte) 5);
            Thread.sleep(1);
            assertThat(out.as(ElementType.I32).toIntArray()).startsWith(2, 3, 4, 5, 6, 7, 50_000);
            assertThat(out.toLongArray()).endsWith(-1, 1L << 40, seed, 4, 5);
        }
    }

    private void anotherLibrarysDeviceStaysCurrent() throws InterruptedException {
        for (int index = 0; index < 2; index++) {
            hook("double_make_current", 1 - index);
            echo(index, -3);
            assertThat(hook("double_current", 0)).isEqualTo(1 - index);
        }
    }

    private void virtualThreadsMayMove() throws Exception {
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int i = 0; i < 32; i++) {
            int seed = i;
            tasks.add(() -> {
                echo(seed % 2, seed);
                return seed;
            });
        }
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (var result : threads.invokeAll(tasks)) {
                result.get();
            }
        }
    }

    private void launchesAllocateNothing() {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        hook("double_make_current", 0);
        try (DeviceContext device = driver.open(devices.getFirst())) {
            long stream = device.createStream();
            long module = device.loadModule(binary.objects().getFirst());
            long none = device.function(module, KernelSignature.of("none", List.of()));
            long contextCalls = hook("double_context_calls", 0);
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 10; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < 1000; i++) {
                    device.launch(none, stream, 1, 1, 1, 1, 1, 1, 0, arguments, 0, scratch);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).as("bytes allocated").isZero();
            assertThat(hook("double_context_calls", 0) - contextCalls).isEqualTo(cuda ? 0 : 10_000);
            device.unloadModule(module);
            device.destroyStream(stream);
        }
    }

    /** Work that another library captures is recorded, but not timed. */
    private void recordsWithJfr() {
        try (var device = Devices.of(List.of(driver), List.of()).open(driver.id() + ":1");
                var out = device.allocate(ElementType.I64, 9)) {
            var kernel = device.kernel(binary);
            FlightRecords records = FlightRecords.of(() -> {
                try (var stream = device.newStream()) {
                    kernel.launch(stream, Grid.blocks(2, 3, 4), out, (byte) 1, 2L, (short) 3, 4.0, (byte) 5);
                    hook("double_capture", stream.handle());
                    out.fill(0, stream);
                    assertThat(hook("double_capture", 0))
                            .as("calls that spoiled a capture")
                            .isZero();
                    hook("double_finish", 0);
                }
            });
            assertThat(records.lines("Launch", "kernel", "grid", "deviceTime")).containsExactly("echo 2,3,4 1500000");
            assertThat(records.lines("Copy", "kind", "deviceTime")).containsExactly("fill " + Long.MIN_VALUE);
        }
    }

    private void lostDevice() {
        try (DeviceContext device = driver.open(devices.getFirst())) {
            long stream = device.createStream();
            long module = device.loadModule(binary.objects().getFirst());
            long fault = device.function(module, KernelSignature.of("fault", List.of()));
            device.launch(fault, stream, 1, 1, 1, 1, 1, 1, 0, arguments, 0, scratch);
            assertThatThrownBy(() -> device.synchronizeStream(stream))
                    .isInstanceOf(DeviceLostException.class)
                    .hasMessageContainingAll("StreamSynchronize", "700", "illegal memory access", "new process");
            device.unloadModule(module);
            device.destroyStream(stream);
        }
    }

    private long hook(String name, long argument) {
        try {
            return (long) HOOK.invokeExact(hooks.findOrThrow(name), argument);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    private static MemorySegment at(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }
}
