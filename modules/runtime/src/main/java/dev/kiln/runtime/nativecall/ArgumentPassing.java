package dev.kiln.runtime.nativecall;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Hands packed arguments to a launch call. Nearly always they go as one buffer. But a GPU's parameter space may itself be
 * aligned to only 16 bytes, which moves a parameter that wants more; such a kernel gets a pointer to each argument.
 */
final class ArgumentPassing {
    private static final int SAFE_ALIGNMENT = 16;
    private static final ThreadLocal<MemorySegment> POINTERS = new ThreadLocal<>();

    private record OverAligned(long module, long function, KernelSignature kernel) {}

    private final int endMarker;
    private final List<OverAligned> overAligned = new CopyOnWriteArrayList<>();

    ArgumentPassing(int endMarker) {
        this.endMarker = endMarker;
    }

    void admit(long module, long function, KernelSignature kernel) {
        for (Parameter parameter : kernel.parameters()) {
            if (parameter.alignment() > SAFE_ALIGNMENT) {
                overAligned.add(new OverAligned(module, function, kernel.flattened()));
                return;
            }
        }
    }

    void forget(long module) {
        if (!overAligned.isEmpty()) {
            overAligned.removeIf(entry -> entry.module() == module);
        }
    }

    /** Returns the address of this thread's list of pointers to the arguments, or 0 if the function needs none. */
    long parameterList(long function, MemorySegment arguments) {
        if (!overAligned.isEmpty()) {
            for (OverAligned entry : overAligned) {
                if (entry.function() == function) {
                    return pointers(entry.kernel(), arguments);
                }
            }
        }
        return 0;
    }

    /** Writes the list of options that names the buffer, and returns its address; 0 if there are no arguments. */
    long options(MemorySegment arguments, int argumentBytes, MemorySegment scratch) {
        if (argumentBytes == 0) {
            return 0;
        }
        scratch.set(JAVA_LONG, 0, Codes.LAUNCH_BUFFER_POINTER);
        scratch.set(JAVA_LONG, 8, arguments.address());
        scratch.set(JAVA_LONG, 16, Codes.LAUNCH_BUFFER_SIZE);
        scratch.set(JAVA_LONG, 24, scratch.address() + 40);
        scratch.set(JAVA_LONG, 32, endMarker);
        scratch.set(JAVA_LONG, 40, argumentBytes);
        return scratch.address();
    }

    private static long pointers(KernelSignature kernel, MemorySegment arguments) {
        int count = kernel.parameters().size();
        MemorySegment pointers = POINTERS.get();
        if (pointers == null || pointers.byteSize() < (long) count * Long.BYTES) {
            pointers = Arena.ofAuto().allocate(JAVA_LONG, count);
            POINTERS.set(pointers);
        }
        for (int i = 0; i < count; i++) {
            pointers.setAtIndex(JAVA_LONG, i, arguments.address() + kernel.offset(i));
        }
        return pointers.address();
    }
}
