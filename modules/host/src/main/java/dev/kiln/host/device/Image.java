package dev.kiln.host.device;

import dev.kiln.runtime.DriverException;

/** An object file's code and data, linked into this process. */
interface Image extends AutoCloseable {
    /** Returns where a symbol that the object exports lies. */
    long address(String symbol);

    @Override
    void close();

    static DriverException failure(String reason) {
        return new DriverException("load", 1, "the host cannot load the object: " + reason + ". Compile it again here");
    }
}
