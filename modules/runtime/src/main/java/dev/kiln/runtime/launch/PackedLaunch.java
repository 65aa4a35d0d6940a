package dev.kiln.runtime.launch;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.TensorMapView;
import dev.kiln.runtime.order.AccessSet;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A kernel with its grid and arguments, which can be changed and queued with no allocation. For one thread at a time. */
public final class PackedLaunch {
    private final Entrypoint entry;
    private final Arguments arguments;
    private final Geometry geometry = new Geometry();
    private final @Nullable SharedArrays sharedArrays;
    private AccessSet accesses;
    private boolean accessesAreCurrent;

    /** Starts a launch. The caller then sets the grid, and each of the {@code given} arguments. */
    public PackedLaunch(Entrypoint entry, Object[] captures, int given) {
        this.entry = entry;
        arguments = new Arguments(entry, captures, given);
        sharedArrays = entry.sharedLayout == null ? null : new SharedArrays(entry, entry.sharedLayout);
        accesses = newAccessSet();
    }

    /** The module is one access, and a tensor map is two: its descriptor and its tensor. */
    private AccessSet newAccessSet() {
        return new AccessSet((arguments.maps == null ? 1 : 2) * entry.mostBuffers + 1);
    }

    public void setGrid(GridRequest grid) {
        geometry.set(grid, entry);
    }

    /** Sets an argument to a {@link BufferView}, a {@link TensorMapView}, a boxed scalar, a record or bytes. */
    public void set(int index, @Nullable Object value) {
        accessesAreCurrent = false;
        boolean hadMaps = arguments.maps != null;
        arguments.set(arguments.slot(index), value);
        if (!hadMaps && arguments.maps != null) {
            accesses = newAccessSet();
        }
    }

    /** Says at which index each of the user's arguments starts, for messages, where objects were taken apart. */
    public void groupArguments(int[] starts) {
        arguments.starts = starts;
    }

    /** Sets an argument to one of a launch of another copy of the same Java kernel. */
    public void copyArgument(int index, PackedLaunch from, int fromIndex) {
        accessesAreCurrent = false;
        arguments.copy(arguments.slot(index), from.arguments, from.arguments.slot(fromIndex));
    }

    public void setScalar(int index, ElementType type, long bits) {
        int slot = arguments.slot(index);
        accessesAreCurrent &= arguments.buffers[slot] == null;
        arguments.setScalar(slot, type, bits);
    }

    /**
     * Queues the launch, after the work that its buffers conflict with.
     *
     * @param tracksModule whether the launch counts as a use of its module, which the user can close at any time
     * @param writesModule whether that use is a write, because the user can see the module's globals
     */
    public void submit(WorkQueue queue, boolean tracksModule, boolean writesModule) {
        int sharedBytes = placeSharedArrays();
        if (!accessesAreCurrent) {
            accesses.clear();
        }
        if (arguments.maps != null) {
            for (TensorMapView map : arguments.maps) {
                if (map != null) {
                    map.checkOpen();
                    // A kernel that only reads the descriptor may still store through it.
                    accesses.add(map.tensor.resource, true);
                }
            }
        }
        for (int i = 0; i < entry.parameters.length; i++) {
            BufferView buffer = arguments.buffers[i];
            if (buffer != null) {
                buffer.checkOpen();
                if (!accessesAreCurrent) {
                    accesses.add(buffer.resource, !entry.parameters[i].isReadOnly());
                }
            }
        }
        accessesAreCurrent = true;
        if (tracksModule) {
            accesses.add(entry.module, writesModule);
        }
        accesses.begin(queue, queue.isOrdered());
        try {
            if (!geometry.isEmpty()) {
                call(queue, sharedBytes);
            }
        } finally {
            accesses.end(queue);
        }
    }

    public OptionalDouble occupancy() {
        return entry.module.occupancy(entry, geometry.blockX * geometry.blockY * geometry.blockZ, placeSharedArrays());
    }

    /** Returns the launch's dynamic shared bytes. */
    private int placeSharedArrays() {
        return sharedArrays == null || geometry.isEmpty()
                ? geometry.sharedBytes
                : sharedArrays.place(arguments.bytes, geometry);
    }

    private void call(WorkQueue queue, int sharedBytes) {
        byte[] bytes = arguments.bytes;
        MemorySegment packed = queue.memory.arguments(bytes.length);
        MemorySegment.copy(bytes, 0, packed, JAVA_BYTE, 0, bytes.length);
        if (entry.faultOffset >= 0) {
            packed.set(JAVA_LONG, entry.faultOffset, queue.faultRecordFor(entry.signature));
        }
        entry.allowSharedBytes(queue.context, sharedBytes);
        queue.context.launch(
                entry.handle,
                queue.handle,
                geometry.gridX,
                geometry.gridY,
                geometry.gridZ,
                geometry.blockX,
                geometry.blockY,
                geometry.blockZ,
                sharedBytes,
                packed,
                bytes.length,
                queue.memory.scratch);
    }
}
