package dev.kiln.jvm.schedule;

import dev.kiln.jvm.data.Element;
import dev.kiln.runtime.memory.Bytes;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** A block's shared arrays: one for each place in the source, type and length. */
final class SharedArrays {
    private final Job job;
    private final Map<Key, Object> arrays = new HashMap<>();
    private final IdentityHashMap<Object, Element> rows = new IdentityHashMap<>();
    private final List<Use> uses = new ArrayList<>();
    private final Map<Overlay, Long> overlays = new HashMap<>();
    private long bytes;

    /** A site whose arrays are used in turn, so that only the longest counts. */
    record Overlay(int number) {}

    private record Key(Object site, Element element, int rows, int length) {}

    private record Use(StackWalker.StackFrame frame, long bytes) {
        @Override
        public String toString() {
            return Failures.place(frame.toStackTraceElement()) + ": " + bytes + " bytes";
        }
    }

    SharedArrays(Job job) {
        this.job = job;
    }

    Object get(Object site, Element element, int[] lengths) {
        var key = new Key(site, element, lengths.length > 1 ? lengths[0] : -1, lengths[lengths.length - 1]);
        Object array = arrays.get(key);
        if (array == null) {
            reserve(site, element, lengths);
            array = Array.newInstance(element.type(), lengths);
            // Undefined elements have every bit set, so that a read of one shows, as NaN or as -1.
            Object junk = element.read(Bytes.onHeap(element.size()).fill((byte) -1), 0);
            for (Object row : lengths.length > 1 ? (Object[]) array : new Object[] {array}) {
                fill(row, key.length, junk);
                rows.put(row, element);
            }
            arrays.put(key, array);
        }
        return array;
    }

    /** Throws if an array is one of these, and has been given what device memory cannot hold. */
    void checkStore(Object array, int index) {
        if (array instanceof Object[] records && rows.containsKey(array)) {
            rows.get(array).requireStorable(records[index]);
        }
    }

    private void reserve(Object site, Element element, int[] lengths) {
        StackWalker.StackFrame caller = Path.caller();
        double size = element.size();
        for (int length : lengths) {
            if (length < 0) {
                throw new Unfit("the length of the shared array at " + Failures.place(caller.toStackTraceElement())
                        + " is " + length + ". Launch " + job.kernel() + " with arguments that make it 0 or more");
            }
            size *= length;
        }
        if (site instanceof Overlay overlay) {
            long taken = overlays.getOrDefault(overlay, 0L);
            size = overlays.merge(overlay, (long) size, Math::max) - taken;
        }
        uses.add(new Use(caller, (long) size));
        if (size + bytes > job.sharedBytes()) {
            throw new Unfit("the shared arrays of " + job.kernel() + " do not fit in the " + job.sharedBytes()
                    + " bytes that a block has for them: " + uses + ". Make them shorter");
        }
        bytes += (long) size;
    }

    private static void fill(Object row, int length, Object value) {
        if (length > 0) {
            Array.set(row, 0, value);
        }
        for (int done = 1; done < length; done *= 2) {
            System.arraycopy(row, 0, row, done, Math.min(done, length - done));
        }
    }
}
