package dev.kiln.target.spi;

import dev.kiln.target.Diagnostic;
import dev.kiln.target.Format;
import dev.kiln.target.KernelSignature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The code that a target or an assembler made, and what it learnt on the way. Immutable. */
public final class Serialized {
    private final Format format;
    private final byte[] bytes;
    private final List<KernelSignature> kernels;
    private final Map<String, String> properties;
    private final List<Diagnostic> warnings;

    private Serialized(
            Format format,
            byte[] bytes,
            List<KernelSignature> kernels,
            Map<String, String> properties,
            List<Diagnostic> warnings) {
        this.format = format;
        this.bytes = bytes;
        this.kernels = List.copyOf(kernels);
        this.properties = Map.copyOf(properties);
        this.warnings = List.copyOf(warnings);
    }

    /** Holds a copy of code in a format. */
    public static Serialized of(Format format, byte[] bytes) {
        return new Serialized(format, bytes.clone(), List.of(), Map.of(), List.of());
    }

    /** Returns what the bytes are. */
    public Format format() {
        return format;
    }

    /** Returns a copy of the code. */
    public byte[] bytes() {
        return bytes.clone();
    }

    /** Returns the kernel table. */
    public List<KernelSignature> kernels() {
        return kernels;
    }

    /** Returns the object's properties. They hold no times, so that equal compiles give equal objects. */
    public Map<String, String> properties() {
        return properties;
    }

    /** Returns the warnings. */
    public List<Diagnostic> warnings() {
        return warnings;
    }

    /** Returns the next form of the same code, keeping the table, properties and warnings. */
    public Serialized withCode(Format format, byte[] bytes) {
        return new Serialized(format, bytes.clone(), kernels, properties, warnings);
    }

    /** Replaces the kernel table. */
    public Serialized withKernels(List<KernelSignature> kernels) {
        return new Serialized(format, bytes, kernels, properties, warnings);
    }

    /** Adds or replaces a property. */
    public Serialized withProperty(String key, String value) {
        var merged = new HashMap<>(properties);
        merged.put(key, value);
        return new Serialized(format, bytes, kernels, merged, warnings);
    }

    /** Adds warnings. */
    public Serialized withWarnings(List<Diagnostic> more) {
        var merged = new ArrayList<>(warnings);
        merged.addAll(more);
        return new Serialized(format, bytes, kernels, properties, merged);
    }
}
