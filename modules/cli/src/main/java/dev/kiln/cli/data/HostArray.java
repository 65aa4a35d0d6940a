package dev.kiln.cli.data;

import java.lang.foreign.MemorySegment;

/** Elements in this process's memory, row by row, little-endian. */
final class HostArray {
    final Dtype dtype;
    final long[] shape;
    final MemorySegment data;

    HostArray(Dtype dtype, long[] shape, MemorySegment data) {
        this.dtype = dtype;
        this.shape = shape;
        this.data = data;
    }
}
