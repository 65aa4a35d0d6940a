package dev.kiln.host.device;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A slot of a stream's queue. Slots are used again, so that queueing a launch allocates nothing. */
final class Command {
    /** The block's size and the grid's. */
    final int[] sizes = new int[6];

    int sharedBytes;
    byte[] arguments = new byte[256];
    int argumentBytes;
    /** The kernel to launch, unless there is other work. */
    @Nullable
    Entry entry;

    @Nullable
    Runnable work;

    /** Returns whether the sanitizer saw a kernel fail a check. */
    boolean run(LaunchRecord record) {
        Runnable other = work;
        work = null;
        if (other != null) {
            other.run();
            return false;
        }
        return record.run(Objects.requireNonNull(entry), sizes, sharedBytes, arguments, argumentBytes);
    }
}
