package dev.kiln.runtime.launch;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.memory.Bytes;
import dev.kiln.runtime.memory.Shape;
import dev.kiln.target.portable.SharedLayout;
import java.util.StringJoiner;

/** Sizes and places the shared arrays of one launch, with no allocation. */
final class SharedArrays {
    private final Entrypoint entry;
    private final DeviceInfo device;
    private final Formula formula;
    private final SharedLayout.Array[] arrays;
    private final long[] values;
    private final long[] offsets;

    SharedArrays(Entrypoint entry, SharedLayout layout) {
        this.entry = entry;
        device = entry.module.device().info;
        formula = new Formula(entry, layout.steps());
        arrays = layout.arrays().toArray(new SharedLayout.Array[0]);
        values = formula.values;
        offsets = new long[arrays.length];
    }

    /** Writes each array's offset among the arguments, and returns the launch's dynamic shared bytes. */
    int place(byte[] arguments, Geometry geometry) {
        formula.evaluate(arguments, geometry);
        long room = (long) device.maxSharedBytes() - entry.staticSharedBytes - geometry.sharedBytes;
        long end = 0;
        for (int i = 0; i < arrays.length; i++) {
            checkLengths(arrays[i]);
            int first = firstAlike(i);
            offsets[i] = first < i ? offsets[first] : end;
            end += first < i ? 0 : SharedLayout.room(Math.min(bytes(arrays[i]), Integer.MAX_VALUE));
            Bytes.put(arguments, entry.sharedOffsets[i], Long.BYTES, offsets[i]);
        }
        if (end > room) {
            throw tooLarge(room);
        }
        return (int) end + geometry.sharedBytes;
    }

    private void checkLengths(SharedLayout.Array array) {
        long least = Math.min(values[array.rows()], values[array.columns()]);
        if (least < 0 || formula.undefined[array.rows()] || formula.undefined[array.columns()]) {
            throw new IllegalArgumentException("in this launch of " + entry.signature.name()
                    + ", the length of the shared array at " + array.place()
                    + (least < 0 ? " is " + least : " divides by zero") + ". Change the arguments or the block");
        }
    }

    private int firstAlike(int index) {
        SharedLayout.Array array = arrays[index];
        int first = 0;
        while (arrays[first].site() != array.site()
                || values[arrays[first].rows()] != values[array.rows()]
                || values[arrays[first].columns()] != values[array.columns()]) {
            first++;
        }
        return first;
    }

    private long bytes(SharedLayout.Array array) {
        return Shape.times(values[array.rows()] * values[array.columns()], array.elementBytes());
    }

    private IllegalArgumentException tooLarge(long room) {
        var needs = new StringJoiner(", ");
        for (int i = 0; i < arrays.length; i++) {
            if (firstAlike(i) == i) {
                needs.add(bytes(arrays[i]) + " bytes at " + arrays[i].place());
            }
        }
        return new IllegalArgumentException("the shared arrays of this launch of " + entry.signature.name()
                + " do not fit in the " + room + " bytes that a block on " + device.id() + " has for them: " + needs
                + ". Use smaller arrays, or a smaller block if they depend on it");
    }
}
