package dev.kiln.runtime.launch;

import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.memory.Bytes;
import dev.kiln.target.ElementType;
import dev.kiln.target.portable.TensorMapLayout;

/** Makes the tensor maps that a launch of a tile kernel passes. It allocates only when a map's matrix changes. */
final class TensorMaps {
    private static final int LEAST_SWIZZLE = 32;

    private final Entrypoint entry;
    private final Formula formula;
    private final TensorMapLayout.Map[] maps;

    /** The terms that each map in the arguments was made from. An address of 0 has no map, as at the start. */
    private final long[][] described;

    TensorMaps(Entrypoint entry, TensorMapLayout layout) {
        this.entry = entry;
        formula = new Formula(entry, layout.steps());
        maps = layout.maps().toArray(new TensorMapLayout.Map[0]);
        described = new long[maps.length][TensorMapLayout.TERMS];
    }

    /** Writes the maps among the arguments. */
    void place(byte[] arguments, Geometry geometry) {
        formula.evaluate(arguments, geometry);
        for (int i = 0; i < maps.length; i++) {
            boolean changed = false;
            for (int t = 0; t < TensorMapLayout.TERMS; t++) {
                long value = formula.values[maps[i].terms().get(t)];
                changed |= described[i][t] != value;
                described[i][t] = value;
            }
            if (changed) {
                int at = entry.tensorMapOffsets[i];
                Bytes.put(arguments, at + TensorMapLayout.FLAG, Integer.BYTES, 0);
                encode(maps[i], described[i], arguments, at);
            }
        }
    }

    private void encode(TensorMapLayout.Map map, long[] terms, byte[] arguments, int at) {
        long[] sizes = {terms[1], terms[2], terms[3]};
        // The stride of a size of 1 may be anything, and must still be one that the device takes.
        long[] strides = {sizes[0] == 1 ? terms[5] : terms[4], terms[5], 1};
        if (terms[0] == 0 || sizes[0] < 1 || sizes[1] < 1 || sizes[2] < 1 || strides[0] < 1 || strides[1] < 1) {
            return;
        }
        int bytes = map.elementBytes();
        ElementType type = bytes == 1 ? ElementType.I8 : bytes == 2 ? ElementType.I16 : ElementType.I32;
        int row = map.tileColumns() * bytes;
        int[] tile = {1, map.tileRows(), map.tileColumns()};
        byte[] descriptor;
        try {
            descriptor = entry.module
                    .device()
                    .context()
                    .encodeTensorMap(terms[0], type, sizes, strides, tile, row < LEAST_SWIZZLE ? 0 : row);
        } catch (IllegalArgumentException unaligned) {
            return; // The kernel's threads copy such a matrix themselves.
        }
        System.arraycopy(descriptor, 0, arguments, at, descriptor.length);
        Bytes.put(arguments, at + TensorMapLayout.FLAG, Integer.BYTES, 1);
    }
}
