package dev.kiln.runtime.launch;

import dev.kiln.runtime.Launch;
import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.TensorMapView;
import dev.kiln.runtime.order.Capture;
import dev.kiln.runtime.order.Resource;
import dev.kiln.runtime.order.Step;
import dev.kiln.runtime.order.WorkQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A launch in a graph. It has a {@link Launch} of its own, through which the user changes it between replays. */
public final class LaunchStep implements Step {
    public final Launch launch;
    private final Supplier<PackedLaunch> current;
    private final @Nullable BooleanSupplier writesModule;

    // As of the last refresh.
    PackedLaunch packed;
    int sharedBytes;
    private boolean wroteModule;

    /** Takes each thing that a step uses. */
    public interface Uses {
        void add(BufferView buffer, boolean write);

        void add(Resource module, boolean write);
    }

    /**
     * Creates the step, and throws if its shared arrays do not fit.
     *
     * @param current gives the launch's packed form, which changes with the shape of its objects
     * @param writesModule whether the user can see the module's globals; null unless the user owns the module
     */
    public LaunchStep(Launch launch, Supplier<PackedLaunch> current, @Nullable BooleanSupplier writesModule) {
        this.launch = launch;
        this.current = current;
        this.writesModule = writesModule;
        packed = current.get();
        sharedBytes = packed.placeSharedArrays();
    }

    /** What differs from the last refresh. */
    public enum Change {
        NOTHING,
        NUMBERS,
        USES
    }

    /** Takes up what has changed since the last call. */
    public Change refresh() {
        PackedLaunch now = current.get();
        boolean writes = writesModule != null && writesModule.getAsBoolean();
        boolean sameUses = now == packed && !now.buffersChanged && writes == wroteModule;
        if (sameUses && !now.changed) {
            return Change.NOTHING;
        }
        sharedBytes = now.placeSharedArrays();
        packed = now;
        now.changed = false;
        now.buffersChanged = false;
        wroteModule = writes;
        return sameUses ? Change.NUMBERS : Change.USES;
    }

    /** Records the step. Like a single launch, it throws if a buffer, a tensor map or the module is closed. */
    public void addTo(Capture capture, WorkQueue queue) {
        Arguments arguments = packed.arguments;
        for (int i = 0; i < arguments.buffers.length; i++) {
            TensorMapView map = arguments.maps == null ? null : arguments.maps[i];
            BufferView buffer = arguments.buffers[i];
            if (map != null) {
                map.checkOpen();
            } else if (buffer != null) {
                buffer.checkOpen();
            }
        }
        packed.entry.module.checkOpen();
        capture.add(queue, this);
    }

    public void addUses(Uses uses) {
        packed.addUses(uses);
        if (writesModule != null) {
            uses.add(packed.entry.module, wroteModule);
        }
    }

    public Entrypoint entry() {
        return packed.entry;
    }

    @Override
    public boolean isEmpty() {
        return packed.geometry.isEmpty();
    }

    @Override
    public void queue(WorkQueue queue) {
        packed.call(queue, sharedBytes);
    }

    @Override
    public String toString() {
        return "a launch of " + packed.entry.signature.name();
    }
}
