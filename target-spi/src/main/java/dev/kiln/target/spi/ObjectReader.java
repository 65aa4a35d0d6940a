package dev.kiln.target.spi;

import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import java.util.List;
import java.util.Set;

/** Reads finished code that another tool made, such as a cubin. Safe for many threads at once. */
public interface ObjectReader {
    /** Returns the file extensions that it reads, in lower case. */
    Set<String> languages();

    /**
     * Returns the objects in the file, at least one, each with its target and kernel table.
     *
     * @throws dev.kiln.target.InvalidBinaryException if the file is truncated or malformed
     */
    List<GpuObject> read(KernelModule file);
}
