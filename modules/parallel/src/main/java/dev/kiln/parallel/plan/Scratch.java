package dev.kiln.parallel.plan;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.target.ElementType;
import java.util.ArrayList;
import java.util.List;

/** Buffers that last for one operation. Closing them does not wait, and is safe under the kernels that use them. */
public final class Scratch implements AutoCloseable {
    private final Device device;
    private final List<Buffer> buffers = new ArrayList<>();

    public Scratch(Device device) {
        this.device = device;
    }

    public Buffer allocate(ElementType type, long length) {
        Buffer buffer = device.allocate(type, length);
        buffers.add(buffer);
        return buffer;
    }

    /** Hands one of the buffers to the caller, who is to close it. */
    public Buffer keep(Buffer buffer) {
        buffers.remove(buffer);
        return buffer;
    }

    @Override
    public void close() {
        buffers.forEach(Buffer::close);
    }
}
