package dev.kiln.host.sanitizer;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.host.abi.Event;
import dev.kiln.target.KernelSignature;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.List;

/** The sanitizer of one open device. Safe for many threads at once. Each launch is checked by itself. */
@SuppressWarnings("restricted")
public final class Sanitizer {
    /** The whole address space, so that an address is an offset. */
    static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    static final ThreadLocal<Worker> WORKER = new ThreadLocal<>();

    private static final FunctionDescriptor OBSERVE =
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG);

    /** What the sanitizer needs of the device. */
    public interface Host {
        /** Allocates memory with unused bytes after it, or throws {@code OutOfDeviceMemoryException}. */
        long allocate(long bytes);

        void free(long address);

        void call(MemorySegment function, long argument);

        /** Starts a thread on which a kernel can run. */
        void start(Runnable work);
    }

    final Host host;
    private final DeviceMemory memory;
    private final MemorySegment observer;

    public Sanitizer(Host host) {
        this.host = host;
        memory = new DeviceMemory(host);
        try {
            var method = MethodHandles.lookup().findStatic(Sanitizer.class, "observe", OBSERVE.toMethodType());
            observer = Linker.nativeLinker().upcallStub(method, OBSERVE, Arena.ofAuto());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Sanitizer.observe is missing", e);
        }
    }

    public DeviceMemory memory() {
        return memory;
    }

    /** Returns the function that sanitized code calls, which lives as long as this object. */
    public long observer() {
        return observer.address();
    }

    /** Takes a loaded kernel, and the address of its module's list of sites. */
    public CheckedKernel kernel(KernelSignature signature, long sites) {
        return new CheckedKernel(
                this, signature, List.of(MEMORY.getString(sites).split("\n", -1)));
    }

    /** Returns the little-endian number in up to eight bytes. */
    static long read(long address, int bytes) {
        long value = 0;
        for (int i = bytes - 1; i >= 0; i--) {
            value = (value << Byte.SIZE) | Byte.toUnsignedLong(MEMORY.get(JAVA_BYTE, address + i));
        }
        return value;
    }

    static long observe(long word, int thread, long object, long address, long size) {
        Worker worker = WORKER.get();
        try {
            return worker.observe(word, thread, object, address, size);
        } catch (Throwable wouldEndTheJvm) {
            worker.fail(wouldEndTheJvm);
            return Event.STOP;
        }
    }

    /** Checks a read by the {@code printf} that the calling thread runs. If that throws, the launch ends at its next event. */
    public static void checkPrinted(long address, int size) {
        Worker worker = WORKER.get();
        try {
            worker.checkPrinted(address, size);
        } catch (RuntimeException e) {
            worker.fail(e);
            throw e;
        }
    }
}
