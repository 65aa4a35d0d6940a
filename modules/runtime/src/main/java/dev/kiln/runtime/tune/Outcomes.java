package dev.kiln.runtime.tune;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.target.GpuObject;
import dev.kiln.target.codec.Encoder;
import dev.kiln.target.store.DiskStore;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.Platform;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The results of tuning on one device: in memory, and as entries of the disk cache. Safe for many threads. */
public final class Outcomes {
    private static final int MOST_IN_MEMORY = 4096;

    private final DeviceInfo device;
    private final boolean usesDisk;
    private final Map<Key, Known> memory = new ConcurrentHashMap<>();

    /**
     * Names a result.
     *
     * @param excluded the choices that won for other launches with these traits, and do not fit this one
     */
    record Key(Subject subject, Traits launch, Set<Integer> excluded) {}

    /** An outcome, with the code that it was last seen to hold for, so that a launch need not hash that again. */
    record Known(Outcome outcome, @Nullable GpuObject code) {}

    public Outcomes(DeviceInfo device, boolean usesDisk) {
        this.device = device;
        this.usesDisk = usesDisk;
    }

    static long hash(GpuObject code) {
        return DiskStore.hash(code.bytes());
    }

    @Nullable
    Known find(Key key, int choices) {
        Known known = memory.get(key);
        if (known != null || !usesDisk) {
            return known;
        }
        byte[] stored = disk().get(bytesOf(key));
        Outcome outcome = stored == null ? null : Outcome.decode(stored, choices);
        // Another thread may have just stored it, and knows its origin.
        return outcome == null ? null : memory.getOrDefault(key, new Known(outcome, null));
    }

    /** Returns whether what was found holds for the code that its winner has now. */
    boolean confirm(Key key, Known known, GpuObject code) {
        if (code.equals(known.code)) {
            return true;
        }
        boolean same = hash(code) == known.outcome.code();
        if (same) {
            keep(key, known.outcome, code);
        }
        return same;
    }

    void add(Key key, Outcome outcome, GpuObject code, boolean lasting) {
        keep(key, outcome, code);
        if (usesDisk && lasting) {
            disk().put(bytesOf(key), outcome.encode());
        }
    }

    private void keep(Key key, Outcome outcome, GpuObject code) {
        if (memory.size() >= MOST_IN_MEMORY) {
            memory.clear();
        }
        memory.put(key, new Known(outcome, code));
    }

    private static DiskStore disk() {
        return new DiskStore(Platform.cacheFolder(), DiskStore.DEFAULT_LIMIT);
    }

    /** A device's index is left out, so that the like GPUs of a machine share their results. */
    private byte[] bytesOf(Key key) {
        var out = new Encoder().text(Fingerprints.ofCode(Outcomes.class));
        out.text(device.driver()).text(device.name()).text(device.properties().toString());
        out.int32(device.multiprocessors()).int32(device.subgroupSize());
        key.subject.write(out);
        key.launch.write(out);
        return out.text(new TreeSet<>(key.excluded).toString()).toBytes();
    }
}
