package dev.kiln.parallel.kernel;

import dev.kiln.parallel.plan.Scratch;
import dev.kiln.runtime.Buffer;

/** Keys, and a value for each. */
public record Pairs(Buffer keys, Buffer values) {
    public static Pairs allocate(Scratch scratch, Kind<?> key, Kind<?> value, long length) {
        return new Pairs(Memory.allocate(scratch, key, length), Memory.allocate(scratch, value, length));
    }

    public Pairs keep(Scratch scratch) {
        return new Pairs(scratch.keep(keys), scratch.keep(values));
    }
}
