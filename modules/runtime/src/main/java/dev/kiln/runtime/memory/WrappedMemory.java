package dev.kiln.runtime.memory;

import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.runtime.order.Resource;
import java.util.concurrent.atomic.AtomicBoolean;

/** Another library's memory, which a sanitizing device lets kernels use until its buffer is closed. */
final class WrappedMemory extends Resource {
    private final long address;
    private final long size;
    private final AtomicBoolean released = new AtomicBoolean();

    private WrappedMemory(DeviceQueues queues, long address, long size) {
        super(queues, "buffer", 0);
        this.address = address;
        this.size = size;
    }

    static Resource of(DeviceQueues queues, long address, long size) {
        queues.device.lifetime.enter();
        try {
            queues.device.context().addForeignMemory(address, size);
        } finally {
            queues.device.lifetime.exit();
        }
        return new WrappedMemory(queues, address, size);
    }

    @Override
    protected void release() {
        if (!released.getAndSet(true) && device.lifetime.tryEnter()) {
            try {
                device.context().removeForeignMemory(address, size);
            } finally {
                device.lifetime.exit();
            }
        }
    }
}
