package dev.kiln.runtime.specialize;

import dev.kiln.target.KernelModule;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The modules that a device has made for methods and shapes. A program that asks for its kernel at each launch, as a
 * pipeline does, would otherwise spend most of the launch on writing and comparing them. Safe for many threads.
 */
public final class ShapedModules {
    private final Map<List<Object>, KernelModule> modules = new ConcurrentHashMap<>();
    private final int capacity;

    public ShapedModules(int capacity) {
        this.capacity = capacity;
    }

    @Nullable
    KernelModule get(List<Object> key) {
        return modules.get(key);
    }

    KernelModule put(List<Object> key, KernelModule module) {
        if (modules.size() >= capacity) {
            modules.clear();
        }
        modules.put(key, module);
        return module;
    }
}
