package dev.kiln.compiler.cache;

import dev.kiln.compiler.job.Job;
import dev.kiln.compiler.job.Product;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.codec.Decoder;
import dev.kiln.target.codec.Encoder;
import java.nio.BufferUnderflowException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cached object, with the contents that its dependencies had. */
final class Entry {
    private final String moduleName;
    private final Map<Path, byte[]> dependencies;
    private final GpuObject object;

    private Entry(String moduleName, Map<Path, byte[]> dependencies, GpuObject object) {
        this.moduleName = moduleName;
        this.dependencies = dependencies;
        this.object = object;
    }

    static Entry of(Job job, Product product) {
        Map<Path, byte[]> dependencies = new LinkedHashMap<>();
        for (Path file : product.dependencies()) {
            dependencies.put(file.toAbsolutePath(), Content.of(file));
        }
        return new Entry(job.module().name(), dependencies, product.object());
    }

    /** Returns null if the bytes are no entry. */
    static @Nullable Entry decode(byte[] bytes) {
        try {
            var in = new Decoder(bytes);
            String moduleName = in.text();
            Map<Path, byte[]> dependencies = new LinkedHashMap<>();
            for (int left = in.count(); left > 0; left--) {
                dependencies.put(Path.of(in.text()), in.bytes());
            }
            return new Entry(moduleName, dependencies, in.object());
        } catch (BufferUnderflowException | InvalidPathException | InvalidBinaryException damaged) {
            return null;
        }
    }

    byte[] encode() {
        var out = new Encoder();
        out.text(moduleName);
        out.int32(dependencies.size());
        for (var dependency : dependencies.entrySet()) {
            out.text(dependency.getKey().toString());
            out.bytes(dependency.getValue());
        }
        out.object(object);
        return out.toBytes();
    }

    /** Returns whether no dependency has changed, and no warning would name another module. */
    boolean serves(Job job) {
        if (!object.warnings().isEmpty() && !moduleName.equals(job.module().name())) {
            return false;
        }
        for (var dependency : dependencies.entrySet()) {
            if (!Arrays.equals(dependency.getValue(), Content.of(dependency.getKey()))) {
                return false;
            }
        }
        return true;
    }

    GpuObject object() {
        return object;
    }

    /** Estimates the heap that the entry takes. */
    long size() {
        long size = object.size() + 1024L * (1 + object.kernels().size() + dependencies.size());
        for (byte[] content : dependencies.values()) {
            size += content.length;
        }
        return size;
    }
}
