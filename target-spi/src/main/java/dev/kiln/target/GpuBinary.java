package dev.kiln.target;

import dev.kiln.target.codec.KilnFileReader;
import dev.kiln.target.codec.KilnFileWriter;
import dev.kiln.target.codec.WholeFiles;
import dev.kiln.target.tool.SafeFiles;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One module compiled for one or more targets: MLIR's {@code gpu.binary}. Its file form is {@code .kiln}, and so is its
 * serial form. Immutable.
 */
public final class GpuBinary implements Serializable {
    private static final long serialVersionUID = 1;

    private final transient String name;
    private final transient List<GpuObject> objects;
    private final transient SortedMap<String, String> properties;
    private final transient int abiVersion;

    private GpuBinary(KilnFileReader.Contents file) {
        this(file.name(), file.objects(), file.properties(), file.abiVersion());
    }

    private GpuBinary(String name, List<GpuObject> objects, SortedMap<String, String> properties, int abiVersion) {
        if (objects.isEmpty()) {
            throw new IllegalArgumentException("binary '" + name + "' needs at least one object");
        }
        this.name = Objects.requireNonNull(name);
        this.objects = List.copyOf(objects);
        this.properties = properties;
        this.abiVersion = abiVersion;
    }

    /** Creates a binary of at least one object. */
    public static GpuBinary of(String name, List<GpuObject> objects) {
        return new GpuBinary(name, objects, new TreeMap<>(), KernelAbi.VERSION);
    }

    /**
     * Reads a {@code .kiln} file.
     *
     * @throws InvalidBinaryException if it is truncated, corrupted or from a newer Kiln
     */
    public static GpuBinary read(Path file) {
        return new GpuBinary(KilnFileReader.read(WholeFiles.read(file), file.toString()));
    }

    /**
     * Reads the bytes of a {@code .kiln} file.
     *
     * @throws InvalidBinaryException if they are truncated, corrupted or from a newer Kiln
     */
    public static GpuBinary fromBytes(byte[] bytes) {
        return new GpuBinary(KilnFileReader.read(bytes, "the binary"));
    }

    /** Returns the bytes of the {@code .kiln} file. */
    public byte[] toBytes() {
        return KilnFileWriter.write(this);
    }

    /** Writes a {@code .kiln} file. On failure an existing file stays as it was. */
    public void write(Path file) {
        SafeFiles.write(file, toBytes());
    }

    /** Returns the module's name. */
    public String name() {
        return name;
    }

    /** Returns the objects, in the order of their targets. */
    public List<GpuObject> objects() {
        return objects;
    }

    /** Returns the {@link KernelAbi#VERSION} that the kernels were compiled to. */
    public int abiVersion() {
        return abiVersion;
    }

    /** Returns the properties, sorted by key. */
    public SortedMap<String, String> properties() {
        return Collections.unmodifiableSortedMap(properties);
    }

    /** Returns this binary with properties added or replaced. */
    public GpuBinary withProperties(Map<String, String> more) {
        var merged = new TreeMap<>(properties);
        merged.putAll(Map.copyOf(more));
        return new GpuBinary(name, objects, merged, abiVersion);
    }

    /**
     * Keeps only the object at an index, so that a device loads that one: {@code #gpu.select_object<1>}.
     *
     * @throws KilnException if there is none
     */
    public GpuBinary select(int index) {
        if (index < 0 || index >= objects.size()) {
            throw new KilnException("binary '" + name + "' has no object " + index + ". From 0, it holds " + objects);
        }
        return new GpuBinary(name, List.of(objects.get(index)), properties, abiVersion);
    }

    /**
     * Keeps only the last object whose target equals this one or, failing that, agrees with every part that it gives.
     *
     * @throws KilnException if there is none
     */
    public GpuBinary select(TargetAttribute wanted) {
        int agreeing = -1;
        for (int i = objects.size() - 1; i >= 0; i--) {
            TargetAttribute target = objects.get(i).target();
            if (target.equals(wanted)) {
                return select(i);
            }
            if (agreeing < 0 && agrees(objects.get(i), wanted)) {
                agreeing = i;
            }
        }
        if (agreeing < 0) {
            throw new KilnException("binary '" + name + "' has no object for " + wanted + ". It holds " + objects);
        }
        return select(agreeing);
    }

    private static boolean agrees(GpuObject object, TargetAttribute wanted) {
        TargetAttribute target = object.target();
        // A chip settles the target, whichever of its names was used: MLIR's dialect differs from Kiln's id.
        boolean same = wanted.chip().isEmpty()
                ? wanted.name().equals(target.name())
                : wanted.chip().equals(target.chip());
        return same && target.options().entrySet().containsAll(wanted.options().entrySet());
    }

    private Object writeReplace() {
        return new SerialForm(toBytes());
    }

    private void readObject(ObjectInputStream in) throws InvalidObjectException {
        throw new InvalidObjectException("a GpuBinary is serialised only as its .kiln bytes");
    }

    private static final class SerialForm implements Serializable {
        private static final long serialVersionUID = 1;

        private final byte[] bytes;

        SerialForm(byte[] bytes) {
            this.bytes = bytes;
        }

        private Object readResolve() {
            return fromBytes(bytes);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GpuBinary that
                && name.equals(that.name)
                && abiVersion == that.abiVersion
                && objects.equals(that.objects)
                && properties.equals(that.properties);
    }

    @Override
    public int hashCode() {
        return objects.hashCode();
    }

    @Override
    public String toString() {
        return name + " " + objects;
    }
}
