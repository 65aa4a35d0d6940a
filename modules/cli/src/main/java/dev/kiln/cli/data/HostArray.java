package dev.kiln.cli.data;

import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;

/** Elements in this process's memory, row by row, little-endian. */
final class HostArray {
    final ElementType type;
    final long[] shape;
    final MemorySegment data;

    HostArray(ElementType type, long[] shape, MemorySegment data) {
        this.type = type;
        this.shape = shape;
        this.data = data;
    }
}
