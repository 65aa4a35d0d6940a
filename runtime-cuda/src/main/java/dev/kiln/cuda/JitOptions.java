package dev.kiln.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.object.nvidia.Ptx;
import dev.kiln.target.GpuObject;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;

/** The options and logs of one use of the driver's JIT, which writes to the values. They live as long as the arena. */
final class JitOptions {
    private static final int MOST_OPTIONS = 12;
    private static final int LOG_BYTES = 16 * 1024;

    private final MemorySegment keys;
    private final MemorySegment values;
    private final MemorySegment errorLog;
    private final MemorySegment infoLog;
    private int count;

    JitOptions(Arena arena, OptionalInt level) {
        keys = arena.allocate(JAVA_INT, MOST_OPTIONS);
        values = arena.allocate(JAVA_LONG, MOST_OPTIONS);
        errorLog = arena.allocate(LOG_BYTES + 1);
        infoLog = arena.allocate(LOG_BYTES + 1);
        set(CudaHeader.CU_JIT_ERROR_LOG_BUFFER, errorLog.address());
        set(CudaHeader.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, LOG_BYTES);
        set(CudaHeader.CU_JIT_INFO_LOG_BUFFER, infoLog.address());
        set(CudaHeader.CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, LOG_BYTES);
        if (level.isPresent()) {
            set(CudaHeader.CU_JIT_OPTIMIZATION_LEVEL, level.getAsInt());
        }
    }

    /** Returns the options that an object was compiled with, for any PTX of it that the driver has to finish. */
    static JitOptions forLoading(Arena arena, GpuObject object) {
        var options = new JitOptions(arena, object.target().optLevel());
        if (object.properties().containsKey(Ptx.LINE_INFO)) {
            options.set(CudaHeader.CU_JIT_GENERATE_LINE_INFO, 1);
        }
        return options;
    }

    /** Adds or replaces an option. A number goes in the pointer's place, not behind it. */
    void set(int key, long value) {
        int slot = 0;
        while (slot < count && keys.getAtIndex(JAVA_INT, slot) != key) {
            slot++;
        }
        keys.setAtIndex(JAVA_INT, slot, key);
        values.setAtIndex(JAVA_LONG, slot, value);
        count = Math.max(count, slot + 1);
    }

    int count() {
        return count;
    }

    long keys() {
        return keys.address();
    }

    long values() {
        return values.address();
    }

    String errors() {
        return errorLog.getString(0).strip();
    }

    String information() {
        return infoLog.getString(0).strip();
    }
}
