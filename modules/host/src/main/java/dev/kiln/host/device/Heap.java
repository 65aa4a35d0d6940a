package dev.kiln.host.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.kiln.runtime.OutOfDeviceMemoryException;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/** Device memory, from the C heap. Linux promises more than it has, so the total is enforced here, for the process. */
final class Heap {
    private static final int ALIGNMENT = 256;
    /** Room after each allocation, so that a last block which runs a little over does not damage the heap. */
    private static final int SLACK = 1024;
    /** Fills copy a pattern of this size, which stays in the cache. */
    private static final long FILL_BYTES = 16 << 10;

    private static final long HUGE_PAGE = 2 << 20;
    private static final int MADV_HUGEPAGE = 14;

    private static final MemorySegment ADVISE = CLibrary.function("madvise");
    private static final MemorySegment ALLOCATE = CLibrary.function("aligned_alloc");
    private static final MemorySegment FREE = CLibrary.function("free");
    private static final Map<Long, Long> SIZES = new HashMap<>();
    private static long used;

    private Heap() {}

    static synchronized long used() {
        return used;
    }

    static synchronized long allocate(long bytes, long total) {
        long address =
                bytes > total - used ? 0 : CLibrary.CALLER.call(ALLOCATE, ALIGNMENT, (bytes + SLACK) & -ALIGNMENT);
        if (address == 0) {
            throw new OutOfDeviceMemoryException(
                    "the host cannot allocate " + bytes + " bytes, with " + used + " of its " + total + " in use");
        }
        if (bytes >= 2 * HUGE_PAGE) {
            // Only advice: huge pages are quicker to fault in and to walk through.
            long start = (address + HUGE_PAGE - 1) & -HUGE_PAGE;
            CLibrary.CALLER.call(ADVISE, start, (address + bytes - start) & -HUGE_PAGE, MADV_HUGEPAGE);
        }
        SIZES.put(address, bytes);
        used += bytes;
        return address;
    }

    static synchronized void free(long address) {
        Long bytes = SIZES.remove(address);
        if (bytes != null) {
            used -= bytes;
            CLibrary.CALLER.call(FREE, address, 0);
        }
    }

    static void copy(long to, long from, long bytes) {
        MemorySegment.copy(CLibrary.MEMORY, from, CLibrary.MEMORY, to, bytes);
    }

    static void fill(long address, int pattern, int patternBytes, long bytes) {
        for (int i = 0; i < patternBytes; i++) {
            CLibrary.MEMORY.set(JAVA_BYTE, address + i, (byte) (pattern >>> (Byte.SIZE * i)));
        }
        for (long done = patternBytes, step; done < bytes; done += step) {
            step = Math.min(Math.min(done, FILL_BYTES), bytes - done);
            copy(address + done, address, step);
        }
    }
}
