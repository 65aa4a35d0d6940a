package dev.kiln.jvm.schedule;

import dev.kiln.jvm.data.LaunchMemory;
import java.util.OptionalLong;

/**
 * One launch.
 *
 * @param body what each thread does
 * @param grid the blocks along each axis, as {@code block} has the threads
 * @param sharedBytes the most that a block's shared arrays may take
 */
public record Job(
        String kernel,
        Body body,
        Triple grid,
        Triple block,
        int subgroupSize,
        long sharedBytes,
        OptionalLong seed,
        Tracking tracking,
        LaunchMemory memory) {
    /** The call of the kernel's method. */
    public interface Body {
        void run() throws Throwable;
    }

    /** How a thread's {@link Path} is known. */
    public enum Tracking {
        /** From its stack. The kernel was not seen to have a ballot or a shuffle. */
        BARRIERS,
        /** From its stack, which is enough since no ballot or shuffle is in a loop. */
        STACK,
        /** The code was rewritten to keep it. */
        REWRITTEN
    }
}
