package dev.kiln.runtime.memory;

import dev.kiln.runtime.order.Capture;
import dev.kiln.runtime.order.Resource;
import dev.kiln.runtime.order.Step;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.runtime.spi.DeviceGraph;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One copy or fill, as a driver takes it, with the buffers that it writes and reads. Immutable. */
public final class Transfer implements Step {
    enum Kind {
        TO_DEVICE,
        TO_HOST,
        ON_DEVICE,
        FILL
    }

    /** @param from for a fill, the pattern, of which each store takes the low {@code width} bytes */
    private record Command(Kind kind, long to, long from, long bytes, int width) {}

    /** A driver's graph may hold on to the allocations that it names, and a new one may get an old one's address. */
    private record Key(
            Command command, Resource written, @Nullable Resource read) {}

    public final BufferView written;
    public final @Nullable BufferView read;
    private final Command command;

    /** Equal for two transfers that make the same call of the driver on the same allocations. It holds no buffer. */
    public final Object key;

    private Transfer(BufferView written, @Nullable BufferView read, Command command) {
        this.written = written;
        this.read = read;
        this.command = command;
        key = new Key(command, written.resource, read == null ? null : read.resource);
    }

    private static Transfer copy(Kind kind, BufferView to, BufferView from) {
        boolean inPlace = kind == Kind.ON_DEVICE && to.firstAddress() == from.firstAddress();
        return new Transfer(
                to, from, new Command(kind, to.firstAddress(), from.firstAddress(), inPlace ? 0 : to.byteSize(), 1));
    }

    static void captureCopy(Capture capture, WorkQueue queue, BufferView to, BufferView from) {
        capture.add(queue, copy(Kind.ON_DEVICE, to, from));
    }

    /** Captures a copy between a buffer and a segment that lies in a block of pinned memory. */
    static void capturePinned(
            Capture capture, WorkQueue queue, BufferView buffer, Resource block, MemorySegment host, boolean upload) {
        var pinned = new BufferView(block, host, ElementType.I8, host.address(), Shape.rowMajor(host.byteSize()));
        capture.add(queue, upload ? copy(Kind.TO_DEVICE, buffer, pinned) : copy(Kind.TO_HOST, pinned, buffer));
    }

    /** Captures a copy of what other host memory holds now, by way of pinned memory that the graph keeps. */
    static void captureValues(Capture capture, WorkQueue queue, BufferView buffer, MemorySegment values) {
        long address = queue.context.allocatePinned(Math.max(values.byteSize(), 1));
        var block = new Resource(queue.siblings, "pinned memory", values.byteSize()) {
            @Override
            protected void release() {
                device.context().freePinned(address);
            }
        };
        try {
            MemorySegment pinned = Bytes.at(address, values.byteSize());
            Bytes.copy(values, pinned);
            capturePinned(capture, queue, buffer, block, pinned, true);
        } finally {
            block.dispose();
        }
    }

    /** Fills a buffer now, or under a capture records that. */
    static void fill(@Nullable Capture capture, WorkQueue queue, BufferView buffer, long bits) {
        for (Command command : fillCommands(buffer, bits)) {
            var step = new Transfer(buffer, null, command);
            if (capture == null) {
                step.queue(queue);
            } else {
                capture.add(queue, step);
            }
        }
    }

    private static List<Command> fillCommands(BufferView buffer, long bits) {
        long address = buffer.firstAddress();
        long size = buffer.byteSize();
        int width = Scalars.patternBytes(bits, buffer.type);
        if (width < Long.BYTES || size == 0) {
            return List.of(new Command(Kind.FILL, address, bits, size, width));
        }
        // No driver fills eight bytes at a time, so write one element and keep doubling.
        List<Command> all = new ArrayList<>();
        all.add(new Command(Kind.FILL, address, bits, Integer.BYTES, Integer.BYTES));
        all.add(new Command(Kind.FILL, address + Integer.BYTES, bits >>> 32, Integer.BYTES, Integer.BYTES));
        for (long done = Long.BYTES; done < size; done *= 2) {
            all.add(new Command(Kind.ON_DEVICE, address + done, address, Math.min(done, size - done), 1));
        }
        return all;
    }

    @Override
    public boolean isEmpty() {
        return command.bytes == 0;
    }

    @Override
    public void queue(WorkQueue queue) {
        Command c = command;
        switch (c.kind) {
            case TO_DEVICE -> queue.context.copyToDevice(queue.handle, c.to, c.from, c.bytes);
            case TO_HOST -> queue.context.copyToHost(queue.handle, c.to, c.from, c.bytes);
            case ON_DEVICE -> queue.context.copyOnDevice(queue.handle, c.to, c.from, c.bytes);
            case FILL -> queue.context.fill(queue.handle, c.to, (int) c.from, c.width, c.bytes / c.width);
        }
    }

    public void addTo(DeviceGraph graph) {
        Command c = command;
        switch (c.kind) {
            case TO_DEVICE -> graph.addCopyToDevice(c.to, c.from, c.bytes);
            case TO_HOST -> graph.addCopyToHost(c.to, c.from, c.bytes);
            case ON_DEVICE -> graph.addCopyOnDevice(c.to, c.from, c.bytes);
            case FILL -> graph.addFill(c.to, (int) c.from, c.width, c.bytes / c.width);
        }
    }

    @Override
    public String toString() {
        return (read == null ? "a fill of " : "a copy to ") + written;
    }
}
