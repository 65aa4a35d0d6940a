package dev.kiln.opencl.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.target.GpuObject;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a device's compiler made of the last few objects. It takes seconds over some, and every context and every load
 * would ask it again. Safe for many threads at once.
 */
final class Binaries {
    private static final int MOST = 64;
    private static final int BINARY_SIZES = 0x1165;
    private static final int BINARIES = 0x1166;

    private final Api api;
    private final long device;
    private final LinkedHashMap<GpuObject, byte[]> known = new LinkedHashMap<>(16, 0.75f, true);

    Binaries(Api api, long device) {
        this.api = api;
        this.device = device;
    }

    /** Returns a program that has yet to be built. */
    long create(long context, GpuObject object) {
        try (Arena arena = Arena.ofConfined()) {
            byte[] binary = find(object);
            MemorySegment code = arena.allocateFrom(JAVA_BYTE, binary == null ? object.bytes() : binary);
            if (binary == null) {
                return api.create(Call.clCreateProgramWithIL, context, code.address(), code.byteSize());
            }
            long lists = arena.allocateFrom(JAVA_LONG, device, code.byteSize(), code.address())
                    .address();
            return api.create(Call.clCreateProgramWithBinary, context, 1, lists, lists + 8, lists + 16, 0);
        }
    }

    private synchronized byte @Nullable [] find(GpuObject object) {
        return known.get(object);
    }

    synchronized void keep(GpuObject object, long built) {
        if (known.containsKey(object)) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment binary = arena.allocate(api.number(Call.clGetProgramInfo, built, BINARY_SIZES));
            long list = arena.allocateFrom(JAVA_LONG, binary.address()).address();
            api.run(Call.clGetProgramInfo, built, BINARIES, Long.BYTES, list, 0);
            if (binary.byteSize() > 0) {
                known.put(object, binary.toArray(JAVA_BYTE));
            }
        }
        if (known.size() > MOST) {
            known.pollFirstEntry();
        }
    }
}
