package dev.kiln.host.device;

import dev.kiln.host.sanitizer.Sanitizer;
import java.lang.foreign.MemorySegment;

/** The device's memory and threads, as the sanitizer uses them. */
final class SanitizerSupport implements Sanitizer.Host {
    private final long totalMemory;

    private SanitizerSupport(long totalMemory) {
        this.totalMemory = totalMemory;
    }

    static Sanitizer open(long totalMemory) {
        return new Sanitizer(new SanitizerSupport(totalMemory));
    }

    @Override
    public long allocate(long bytes) {
        return Heap.allocate(bytes, totalMemory);
    }

    @Override
    public void free(long address) {
        Heap.free(address);
    }

    @Override
    public void call(MemorySegment function, long argument) {
        CLibrary.CALLER.call(function, argument, 0);
    }

    @Override
    public void start(Runnable work) {
        Threads.start("kiln-host-worker", work);
    }
}
