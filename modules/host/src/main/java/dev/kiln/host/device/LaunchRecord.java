package dev.kiln.host.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.host.abi.Stop;
import dev.kiln.host.sanitizer.CheckedKernel;
import dev.kiln.runtime.DriverException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The memory that a launch's workers share: {@code %Launch} in {@code layout.ll}. A thread uses one for all launches. */
final class LaunchRecord {
    static final int MAX_ARGUMENT_BYTES = 32_764;

    private static final int SHARED_BYTES = 24;
    private static final int KEY = 28;
    private static final int BLOCKS = 32;
    private static final int CHUNK = 40;
    private static final int ARGUMENTS = 48;
    private static final int NEXT_BLOCK = 128;
    private static final int STATUS = 136;
    private static final int THREAD = 140;
    private static final int BLOCK = 152;
    private static final int TEXT = 164;
    /** Past the record, and as aligned as any parameter. */
    private static final int ARGUMENT_AREA = 4096;

    /** Workers claim about this share of the grid at a time, so that they end together. */
    private static final int CHUNKS_PER_WORKER = 32;

    private static final int MAX_CHUNK_THREADS = 1 << 16;

    private final MemorySegment memory;
    private final WorkerPool workers;
    private final WorkerPool.Job job = new WorkerPool.Job();

    LaunchRecord(Arena arena, WorkerPool workers) {
        memory = arena.allocate(ARGUMENT_AREA + MAX_ARGUMENT_BYTES, ARGUMENT_AREA);
        this.workers = workers;
    }

    /**
     * Runs a launch to its end, and returns whether the sanitizer saw it fail a check.
     *
     * @param sizes the block's and then the grid's
     */
    boolean run(Entry entry, int[] sizes, int sharedBytes, byte[] arguments, int argumentBytes) {
        long blocks = (long) sizes[3] * sizes[4] * sizes[5];
        int threads = sizes[0] * sizes[1] * sizes[2];
        long share = blocks / workers.size() / CHUNKS_PER_WORKER;
        MemorySegment.copy(sizes, 0, memory, JAVA_INT, 0, sizes.length);
        MemorySegment.copy(arguments, 0, memory, JAVA_BYTE, ARGUMENT_AREA, argumentBytes);
        memory.set(JAVA_INT, SHARED_BYTES, sharedBytes);
        memory.set(JAVA_INT, KEY, CLibrary.WORKER_KEY);
        memory.set(JAVA_LONG, BLOCKS, blocks);
        memory.set(JAVA_LONG, CHUNK, Math.clamp(share, 1, MAX_CHUNK_THREADS / threads));
        memory.set(JAVA_LONG, ARGUMENTS, memory.address() + ARGUMENT_AREA);
        memory.set(JAVA_LONG, NEXT_BLOCK, 0);
        memory.set(JAVA_INT, STATUS, 0);
        CheckedKernel checked = entry.checked();
        if (checked == null) {
            workers.run(job, entry.code(), memory.address(), blocks);
        } else {
            memory.set(JAVA_LONG, CHUNK, 1);
            if (checked.run(entry.code(), memory.address(), sizes, sharedBytes, memory.address() + ARGUMENT_AREA)) {
                // If anything stopped the launch, it came after the check.
                return true;
            }
        }
        int status = memory.get(JAVA_INT, STATUS);
        if (status != 0) {
            throw new DriverException("launch", status, describe(entry, Stop.ofCode(status)));
        }
        return false;
    }

    private String describe(Entry entry, Stop stop) {
        String place = switch (stop) {
            case NO_MEMORY -> "";
            case DIVERGENT_BARRIER -> ", in block " + index(BLOCK) + ",";
            default -> ", in thread " + index(THREAD) + " of block " + index(BLOCK) + ",";
        };
        return "kernel " + entry.kernel().name() + place + " " + stop.description()
                + (stop == Stop.ASSERTION ? ": " + memory.getString(TEXT) : "");
    }

    private String index(int offset) {
        return "(" + memory.get(JAVA_INT, offset) + ", " + memory.get(JAVA_INT, offset + 4L) + ", "
                + memory.get(JAVA_INT, offset + 8L) + ")";
    }
}
