package dev.kiln.host.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.kiln.host.abi.Imports;
import dev.kiln.runtime.DriverException;
import dev.kiln.target.process.NativeCaller;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;

/** The device's way to raw memory, to the C library and to kernels' entries. */
@SuppressWarnings("restricted")
final class CLibrary {
    /** The whole address space, so that an address is an offset. */
    static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    static final NativeCaller CALLER = new NativeCaller(Linker.nativeLinker().downcallHandle(NativeCaller.SHAPE));

    /** The thread-specific key under which generated code keeps its worker. */
    static final int WORKER_KEY = createKey();

    private CLibrary() {}

    static MemorySegment function(String name) {
        return MemorySegment.ofAddress(Imports.find(name));
    }

    private static int createKey() {
        try (var arena = Arena.ofConfined()) {
            MemorySegment key = arena.allocate(JAVA_INT);
            int error = (int) CALLER.call(function("pthread_key_create"), key.address(), 0);
            if (error != 0) {
                throw new DriverException("pthread_key_create", error, "the process has no thread-specific key left");
            }
            return key.get(JAVA_INT, 0);
        }
    }
}
