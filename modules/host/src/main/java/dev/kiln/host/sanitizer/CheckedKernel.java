package dev.kiln.host.sanitizer;

import dev.kiln.target.KernelSignature;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A loaded kernel that was compiled for the sanitizer. */
public final class CheckedKernel {
    final Sanitizer sanitizer;
    final KernelSignature signature;
    /** The source place of each site. */
    final List<String> sites;

    CheckedKernel(Sanitizer sanitizer, KernelSignature signature, List<String> sites) {
        this.sanitizer = sanitizer;
        this.signature = signature;
        this.sites = sites;
    }

    /**
     * Runs a launch whose workers claim one block at a time, and throws what the sanitizer found.
     *
     * @param sizes the block's and then the grid's
     * @return whether a thread has failed one of a Java kernel's checks
     */
    public boolean run(MemorySegment entry, long record, int[] sizes, int sharedBytes, long arguments) {
        var shape = new LaunchShape(signature, sizes, sharedBytes, arguments);
        new CheckedLaunch(this, shape, () -> sanitizer.host.call(entry, record)).run();
        return shape.hasFailedCheck();
    }
}
