package dev.kiln.runtime;

import static dev.kiln.target.ElementType.I8;

import dev.kiln.runtime.code.LoadedModule;
import dev.kiln.runtime.lifetime.DeviceCleaner;
import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.Shape;
import dev.kiln.runtime.order.Capture;
import dev.kiln.runtime.specialize.Copy;
import dev.kiln.runtime.spi.Region;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KilnException;

/**
 * One load of a module, with globals of its own. Any thread may use it.
 *
 * <p>The caller of {@link KernelLoader#load} closes it, which also ends its kernels and its globals' buffers. A cleaner
 * unloads one that is dropped together with those.
 */
public final class DeviceModule implements AutoCloseable {
    private final Device device;
    private final LoadedModule module;
    private final DeviceCleaner.Entry entry;
    private volatile boolean exposesGlobals;

    DeviceModule(Device device, GpuObject object) {
        this.device = device;
        module = new LoadedModule(device.open.queues, object);
        module.load();
        entry = device.state.cleaner.track(this, module);
    }

    /** Returns the object that was selected for the device, with its kernel table. */
    public GpuObject object() {
        return module.object;
    }

    /**
     * Finds a kernel by symbol or source name.
     *
     * @throws KilnException if there is none; the message lists the kernels
     */
    public Kernel kernel(String name) {
        module.checkOpen();
        return Kernel.finished(device, new Copy(module.entrypoint(name), new Object[0], null), this);
    }

    /**
     * Returns a global variable, by its symbol or a C++ name such as {@code fir::c}, as a buffer that this module owns.
     * From then on, the module's launches count as writes to it.
     *
     * @throws KilnException if there is no such symbol, or the device {@linkplain DeviceInfo#exposesGlobals exposes} none
     */
    public Buffer global(String symbol, ElementType type) {
        if (!device.info().exposesGlobals()) {
            throw new KilnException("the host cannot reach the global '" + symbol + "', or any other, on "
                    + device.info().id() + ". Pass the kernel a buffer instead");
        }
        device.state.lifetime.enter();
        Capture capture = device.open.queues.exchangeCapture(null);
        try {
            Region region = module.global(symbol).orElse(null);
            if (region == null) {
                throw new KilnException("the module has no global '" + symbol
                        + "'. Give its symbol, or its C++ name with every namespace. One that is static, const or"
                        + " internal exists only if a kernel reads it at run time");
            }
            Buffer bytes = new Buffer(
                    device, new BufferView(module, this, I8, region.address(), Shape.rowMajor(region.bytes())));
            if (!exposesGlobals) {
                exposesGlobals = true;
                // Earlier launches counted as reads, and may have written.
                bytes.orderOn(device.stream());
            }
            return bytes.as(type);
        } finally {
            device.open.queues.exchangeCapture(capture);
            device.state.lifetime.exit();
        }
    }

    boolean exposesGlobals() {
        return exposesGlobals;
    }

    /** Unloads the module once its queued launches have finished, without waiting. Closing twice is harmless. */
    @Override
    public void close() {
        entry.close();
    }
}
