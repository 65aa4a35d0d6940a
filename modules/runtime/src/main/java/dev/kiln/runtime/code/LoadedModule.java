package dev.kiln.runtime.code;

import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.runtime.order.Resource;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Region;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;

/** An object that a device has loaded, or is about to. */
public final class LoadedModule extends Resource {
    public final GpuObject object;
    private final Map<String, Entrypoint> bySymbol = new HashMap<>();
    private final Map<String, Entrypoint> byName = new ConcurrentHashMap<>();
    private long handle;
    private boolean loaded;

    public LoadedModule(DeviceQueues queues, GpuObject object) {
        super(queues, "module", 0);
        this.object = object;
    }

    /** The caller is inside the device's lifetime. */
    public synchronized long load() {
        checkOpen();
        if (!loaded) {
            handle = device.context().loadModule(object);
            loaded = true;
        }
        return handle;
    }

    /** Finds a kernel by name, or with "" the only one. */
    public Entrypoint entrypoint(String name) {
        Entrypoint known = byName.get(name);
        if (known != null) {
            return known;
        }
        KernelSignature signature = name.isEmpty() ? onlyKernel() : object.kernel(name);
        if (signature.argumentBytes() > device.info.maxArgumentBytes()) {
            throw new KilnException("the arguments of " + signature.name() + " take " + signature.argumentBytes()
                    + " bytes, but " + device.info.id() + " allows " + device.info.maxArgumentBytes()
                    + ". Pass large values in a buffer");
        }
        device.lifetime.enter();
        try {
            Entrypoint entry = link(signature);
            byName.put(name, entry);
            return entry;
        } finally {
            device.lifetime.exit();
        }
    }

    private synchronized Entrypoint link(KernelSignature signature) {
        Entrypoint entry = bySymbol.get(signature.symbol());
        if (entry == null) {
            DeviceContext context = device.context();
            entry = new Entrypoint(this, signature, context, context.function(load(), signature));
            bySymbol.put(signature.symbol(), entry);
        }
        return entry;
    }

    private KernelSignature onlyKernel() {
        if (object.kernels().size() == 1) {
            return object.kernels().getFirst();
        }
        var names = new StringJoiner(", ", "the code has several kernels, so name one: ", "")
                .setEmptyValue("the code has no kernel");
        for (KernelSignature kernel : object.kernels()) {
            names.add(kernel.name());
        }
        throw new KilnException(names.toString());
    }

    public synchronized Optional<Region> global(String symbol) {
        for (String candidate : VariableNames.symbols(symbol)) {
            Optional<Region> region = device.context().global(load(), candidate);
            if (region.isPresent()) {
                return region;
            }
        }
        return Optional.empty();
    }

    public synchronized int suggestBlockSize(Entrypoint entry, int sharedBytes) {
        checkOpen();
        entry.allowSharedBytes(device.context(), sharedBytes);
        return device.context().suggestBlockSize(entry.handle, sharedBytes);
    }

    public synchronized OptionalDouble occupancy(Entrypoint entry, int blockThreads, int sharedBytes) {
        checkOpen();
        entry.allowSharedBytes(device.context(), sharedBytes);
        return device.context().occupancy(entry.handle, blockThreads, sharedBytes);
    }

    @Override
    protected synchronized void release() {
        if (loaded) {
            loaded = false;
            device.context().unloadModule(handle);
        }
    }
}
