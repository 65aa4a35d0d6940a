package dev.kiln.host.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.host.Imports;
import dev.kiln.runtime.DriverException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Calls kernels' entries and the C library. Each method handle costs milliseconds to make, so one serves them all. */
@SuppressWarnings("restricted")
final class Native {
    /** The whole address space, so that an address is an offset. */
    static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    /** The thread-specific key under which generated code keeps its worker. */
    static final int WORKER_KEY = createKey();

    private Native() {}

    static MemorySegment function(String name) {
        return MemorySegment.ofAddress(Imports.find(name));
    }

    static long call(MemorySegment function, long first, long second) {
        return call(function, first, second, 0);
    }

    static long call(MemorySegment function, long first, long second, long third) {
        return call(function, first, second, third, 0, 0, 0);
    }

    /** Calls a function of at most six words. They travel in registers, so one that it does not take is harmless. */
    static long call(MemorySegment function, long first, long second, long third, long fourth, long fifth, long sixth) {
        try {
            return (long) CALL.invokeExact(function, first, second, third, fourth, fifth, sixth);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }

    private static int createKey() {
        try (var arena = Arena.ofConfined()) {
            MemorySegment key = arena.allocate(JAVA_INT);
            int error = (int) call(function("pthread_key_create"), key.address(), 0);
            if (error != 0) {
                throw new DriverException("pthread_key_create", error, "the process has no thread-specific key left");
            }
            return key.get(JAVA_INT, 0);
        }
    }
}
