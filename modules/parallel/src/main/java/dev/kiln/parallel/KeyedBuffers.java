package dev.kiln.parallel;

import dev.kiln.parallel.kernel.Pairs;
import dev.kiln.runtime.Buffer;

/** Two new buffers of one length, with a value for each key. The caller closes this, or both buffers. Safe for many threads. */
public final class KeyedBuffers implements AutoCloseable {
    private final Pairs pairs;

    KeyedBuffers(Pairs pairs) {
        this.pairs = pairs;
    }

    /** Returns the keys. */
    public Buffer keys() {
        return pairs.keys();
    }

    /** Returns the values. */
    public Buffer values() {
        return pairs.values();
    }

    /** Closes both buffers. */
    @Override
    public void close() {
        pairs.keys().close();
        pairs.values().close();
    }

    @Override
    public String toString() {
        return "keys " + keys() + ", values " + values();
    }
}
