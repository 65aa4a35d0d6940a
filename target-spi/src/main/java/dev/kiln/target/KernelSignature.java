package dev.kiln.target;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A row of an object's kernel table: names, parameters, and properties such as register use. Immutable. */
public final class KernelSignature {
    /** The property for registers per thread; on AMD, vector registers. */
    public static final String REGISTERS = "registers";
    /** The property for static shared memory per block, in bytes. */
    public static final String SHARED_BYTES = "shared-bytes";
    /** The property for stack memory per thread, in bytes. */
    public static final String LOCAL_BYTES = "local-bytes";
    /** The property for the most threads that a block may have. */
    public static final String MAX_THREADS = "max-threads";
    /** The property for the only block size allowed, as {@code x,y,z}. */
    public static final String REQUIRED_BLOCK = "required-block";
    /** The property for the subgroup size that the code was made for. */
    public static final String SUBGROUP_SIZE = "subgroup-size";

    private final String symbol;
    private final String name;
    private final List<Parameter> parameters;
    private final SortedMap<String, String> properties;
    private final int[] offsets;
    private final int argumentBytes;

    private KernelSignature(
            String symbol, String name, List<Parameter> parameters, SortedMap<String, String> properties) {
        this.symbol = Objects.requireNonNull(symbol);
        this.name = Objects.requireNonNull(name);
        this.parameters = parameters;
        this.properties = properties;
        offsets = new int[parameters.size()];
        int end = 0;
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = DataLayout.alignUp(end, parameters.get(i).alignment());
            end = offsets[i] + parameters.get(i).size();
            if (end > 1 << 24) {
                throw new IllegalArgumentException("the parameters of " + name + " take more than 16 MiB");
            }
        }
        argumentBytes = end;
    }

    /** Creates a signature whose name is its symbol. */
    public static KernelSignature of(String symbol, List<Parameter> parameters) {
        return new KernelSignature(symbol, symbol, List.copyOf(parameters), new TreeMap<>());
    }

    /** Returns the name in the machine code. */
    public String symbol() {
        return symbol;
    }

    /** Returns the name in the source, such as {@code reduce<float>}. */
    public String name() {
        return name;
    }

    /** Returns this signature with a source name that differs from its symbol. */
    public KernelSignature withName(String name) {
        return new KernelSignature(symbol, name, parameters, properties);
    }

    /** Returns whether a user who writes this means this kernel: its symbol, its name, or the name's last part. */
    public boolean answersTo(String wanted) {
        return symbol.equals(wanted)
                || name.equals(wanted)
                || name.replace(" ", "").equals(wanted.replace(" ", ""))
                || name.endsWith("::" + wanted)
                || name.endsWith("#" + wanted)
                || name.endsWith("." + wanted)
                || (name.endsWith(">")
                        && name.indexOf('<') > 0
                        && withName(name.substring(0, name.indexOf('<'))).answersTo(wanted));
    }

    /** Returns the parameters, hidden ones included. */
    public List<Parameter> parameters() {
        return parameters;
    }

    /** Returns where a parameter starts in the packed arguments. */
    public int offset(int parameter) {
        return offsets[parameter];
    }

    /**
     * Returns this signature with the parameters of the machine code, for a driver that sets arguments one by one. Each is
     * a pointer or a value, and lies where it did in the packed arguments.
     */
    public KernelSignature flattened() {
        List<Parameter> parts = new ArrayList<>();
        for (Parameter parameter : parameters) {
            for (int i = 0; i < parameter.nativeCount(); i++) {
                parts.add(parameter.nativePart(i));
            }
        }
        return new KernelSignature(symbol, name, List.copyOf(parts), properties);
    }

    /** Returns the size of the packed arguments, with no padding after the last. */
    public int argumentBytes() {
        return argumentBytes;
    }

    /** Returns the properties, sorted by key. Targets add their own to those named here. */
    public SortedMap<String, String> properties() {
        return Collections.unmodifiableSortedMap(properties);
    }

    /** Returns a property, if it is there and is a number. */
    public OptionalLong number(String key) {
        String value = properties.get(key);
        try {
            return value == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(value));
        } catch (NumberFormatException notANumber) {
            return OptionalLong.empty();
        }
    }

    /** Returns this signature with properties added or replaced. */
    public KernelSignature withProperties(Map<String, String> more) {
        var merged = new TreeMap<>(properties);
        merged.putAll(Map.copyOf(more));
        return new KernelSignature(symbol, name, parameters, merged);
    }

    String parameterText() {
        var text = new StringJoiner(", ");
        for (Parameter parameter : parameters) {
            text.add(parameter.toString());
        }
        return text.toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KernelSignature that
                && symbol.equals(that.symbol)
                && name.equals(that.name)
                && parameters.equals(that.parameters)
                && properties.equals(that.properties);
    }

    @Override
    public int hashCode() {
        return Objects.hash(symbol, parameters);
    }

    /** Returns the name and the parameters, such as {@code saxpy(f32, ptr, ptr)}. */
    @Override
    public String toString() {
        return name + "(" + parameterText() + ")";
    }
}
