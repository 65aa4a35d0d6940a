package dev.kiln.target;

import dev.kiln.target.tool.Suggestions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Code for one target in one format, with its properties and kernel table: MLIR's {@code #gpu.object}. Immutable. */
public final class GpuObject {
    /** The property that names the assembler which made the machine code. */
    public static final String ASSEMBLER = "assembler";

    private final TargetAttribute target;
    private final Format format;
    private final byte[] bytes;
    private final List<KernelSignature> kernels;
    private final SortedMap<String, String> properties;
    private final List<Diagnostic> warnings;
    private int hash;

    private GpuObject(
            TargetAttribute target,
            Format format,
            byte[] bytes,
            List<KernelSignature> kernels,
            SortedMap<String, String> properties,
            List<Diagnostic> warnings) {
        this.target = Objects.requireNonNull(target);
        this.format = Objects.requireNonNull(format);
        this.bytes = bytes;
        this.kernels = kernels;
        this.properties = properties;
        this.warnings = warnings;
    }

    /** Creates an object from a copy of the vendor's bytes. */
    public static GpuObject of(TargetAttribute target, Format format, byte[] bytes, List<KernelSignature> kernels) {
        return new GpuObject(target, format, bytes.clone(), List.copyOf(kernels), new TreeMap<>(), List.of());
    }

    /** Returns what the code was compiled for. */
    public TargetAttribute target() {
        return target;
    }

    /** Returns what the bytes are, which may be less than a default format asked for. */
    public Format format() {
        return format;
    }

    /** Returns a copy of the vendor's bytes. Text has no final NUL. */
    public byte[] bytes() {
        return bytes.clone();
    }

    /** Returns the number of bytes. */
    public int size() {
        return bytes.length;
    }

    /** Returns the kernel table. */
    public List<KernelSignature> kernels() {
        return kernels;
    }

    /**
     * Finds a kernel by symbol or source name.
     *
     * @throws KilnException if none or several match; the message lists the kernels
     */
    public KernelSignature kernel(String name) {
        List<KernelSignature> matches = new ArrayList<>();
        for (KernelSignature kernel : kernels) {
            if (kernel.symbol().equals(name)) {
                return kernel;
            }
            if (kernel.answersTo(name)) {
                matches.add(kernel);
            }
        }
        List<KernelSignature> exact = new ArrayList<>();
        for (KernelSignature match : matches) {
            if (match.name().equals(name)) {
                exact.add(match);
            }
        }
        if (exact.size() == 1 || matches.size() == 1) {
            return (exact.size() == 1 ? exact : matches).getFirst();
        }
        if (!matches.isEmpty()) {
            throw new KilnException("several kernels are named '" + name + "'. Use one of these symbols: "
                    + String.join(
                            ", ",
                            matches.stream().map(k -> k.symbol() + " for " + k).toList()));
        }
        List<String> names = kernels.stream().map(KernelSignature::name).toList();
        throw new KilnException("there is no kernel named '" + name + "'." + Suggestions.didYouMean(name, names)
                + " The kernels are: " + (names.isEmpty() ? "none" : String.join(", ", names)));
    }

    /** Returns the properties, sorted by key. */
    public SortedMap<String, String> properties() {
        return Collections.unmodifiableSortedMap(properties);
    }

    /** Returns this object with properties added or replaced. */
    public GpuObject withProperties(Map<String, String> more) {
        var merged = new TreeMap<>(properties);
        merged.putAll(Map.copyOf(more));
        return new GpuObject(target, format, bytes, kernels, merged, warnings);
    }

    /** Returns what the compile warned of. Warnings are stored with the object, and play no part in equality. */
    public List<Diagnostic> warnings() {
        return warnings;
    }

    /** Returns this object with these warnings in place of its own. */
    public GpuObject withWarnings(List<Diagnostic> warnings) {
        return new GpuObject(target, format, bytes, kernels, properties, List.copyOf(warnings));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof GpuObject that
                        && target.equals(that.target)
                        && format == that.format
                        && Arrays.equals(bytes, that.bytes)
                        && kernels.equals(that.kernels)
                        && properties.equals(that.properties));
    }

    @Override
    public int hashCode() {
        int known = hash;
        if (known == 0) {
            known = Arrays.hashCode(bytes);
            hash = known;
        }
        return known;
    }

    /** Returns the target and format, such as {@code nvptx:sm_90 (fatbin)}. */
    @Override
    public String toString() {
        return target + " (" + format + ")";
    }
}
