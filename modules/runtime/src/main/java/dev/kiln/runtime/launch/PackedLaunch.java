package dev.kiln.runtime.launch;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.TensorMapView;
import dev.kiln.runtime.order.AccessSet;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.runtime.trace.StreamTrace;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A kernel with its grid and arguments, which can be changed and queued with no allocation. For one thread at a time. */
public final class PackedLaunch {
    public final Entrypoint entry;
    final Arguments arguments;
    final Geometry geometry = new Geometry();

    // Set by a change, and cleared by a graph that has taken it up.
    boolean changed;
    boolean buffersChanged;

    private final @Nullable SharedArrays sharedArrays;
    private final @Nullable TensorMaps tensorMaps;
    private AccessSet accesses;
    private boolean accessesAreCurrent;

    /** Starts a launch. The caller then sets the grid, and each of the {@code given} arguments. */
    public PackedLaunch(Entrypoint entry, Object[] captures, int given) {
        this(entry, new Arguments(entry, captures, given));
    }

    private PackedLaunch(Entrypoint entry, Arguments arguments) {
        this.entry = entry;
        this.arguments = arguments;
        sharedArrays = entry.sharedLayout == null ? null : new SharedArrays(entry, entry.sharedLayout);
        tensorMaps = entry.tensorMaps == null ? null : new TensorMaps(entry, entry.tensorMaps);
        accesses = newAccessSet();
    }

    /** Returns a launch with the same grid and arguments, which change apart from these. */
    public PackedLaunch duplicate() {
        var copy = new PackedLaunch(entry, new Arguments(arguments));
        copy.geometry.copy(geometry);
        return copy;
    }

    /** The module is one access, and a tensor map is two: its descriptor and its tensor. */
    private AccessSet newAccessSet() {
        return new AccessSet((arguments.maps == null ? 1 : 2) * entry.mostBuffers + 1);
    }

    public void setGrid(GridRequest grid) {
        changed = true;
        geometry.set(grid, entry);
    }

    /** Sets an argument to a {@link BufferView}, a {@link TensorMapView}, a boxed scalar, a record or bytes. */
    public void set(int index, @Nullable Object value) {
        changed = true;
        buffersChanged = true;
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
        changed = true;
        buffersChanged |= arguments.buffers[slot] != null;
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
                StreamTrace trace = queue.trace();
                if (trace != null) {
                    trace.beginLaunch(entry.signature.name(), geometry.grid(), geometry.block(), sharedBytes);
                }
                call(queue, sharedBytes);
            }
        } finally {
            accesses.end(queue);
        }
    }

    /** Gives each buffer of the launch, and whether the kernel may write it. */
    public void addUses(LaunchStep.Uses uses) {
        for (int i = 0; i < arguments.buffers.length; i++) {
            TensorMapView map = arguments.maps == null ? null : arguments.maps[i];
            BufferView buffer = arguments.buffers[i];
            if (map != null) {
                uses.add(map.tensor, true);
            }
            if (buffer != null) {
                uses.add(buffer, !entry.parameters[i].isReadOnly());
            }
        }
    }

    public OptionalDouble occupancy() {
        return entry.module.occupancy(entry, geometry.blockX * geometry.blockY * geometry.blockZ, placeSharedArrays());
    }

    /** Returns the launch's dynamic shared bytes, and throws if its shared arrays do not fit. */
    public int placeSharedArrays() {
        return sharedArrays == null || geometry.isEmpty()
                ? geometry.sharedBytes
                : sharedArrays.place(arguments.bytes, geometry);
    }

    /** Readies the kernel for its shared memory, and returns the arguments in the queue's native memory. */
    MemorySegment toNative(WorkQueue queue, int sharedBytes, long faultRecord) {
        byte[] bytes = arguments.bytes;
        if (tensorMaps != null) {
            tensorMaps.place(bytes, geometry);
        }
        MemorySegment packed = queue.memory.arguments(bytes.length);
        MemorySegment.copy(bytes, 0, packed, JAVA_BYTE, 0, bytes.length);
        if (entry.faultOffset >= 0) {
            packed.set(JAVA_LONG, entry.faultOffset, faultRecord);
        }
        entry.allowSharedBytes(queue.context, sharedBytes);
        return packed;
    }

    void call(WorkQueue queue, int sharedBytes) {
        long faultRecord = entry.faultOffset < 0 ? 0 : queue.faultRecordFor(entry.signature);
        MemorySegment packed = toNative(queue, sharedBytes, faultRecord);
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
                arguments.bytes.length,
                queue.memory.scratch);
    }
}
