package dev.kiln.host.sanitizer;

import dev.kiln.host.abi.Event;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The regions that one worker's threads may use, and the check that an access lies in one. */
final class Bounds {
    private final CheckedLaunch launch;
    private final BlockOrder order;
    /** What lies at another address for each worker. */
    private final TreeMap<Long, Region> shared = new TreeMap<>();

    private final Map<Region, Shadow> sharedShadows = new HashMap<>();
    private final List<TreeMap<Long, Region>> locals = new ArrayList<>();
    /** The region that each site used last. */
    private final @Nullable Shadow[] last;

    Bounds(CheckedLaunch launch, BlockOrder order) {
        this.launch = launch;
        this.order = order;
        last = new Shadow[launch.kernel.sites.size()];
    }

    boolean knowsShared(long address) {
        return shared.containsKey(address);
    }

    void addShared(Region region) {
        shared.putIfAbsent(region.start, region);
    }

    /** Adds a variable of a thread, in place of any whose memory it has taken. */
    void addLocal(int thread, long address, long size) {
        while (locals.size() <= thread) {
            locals.add(new TreeMap<>());
        }
        TreeMap<Long, Region> own = locals.get(thread);
        for (var old = own.lowerEntry(address + size);
                old != null && address < old.getKey() + old.getValue().size;
                old = own.lowerEntry(old.getKey())) {
            own.remove(old.getKey());
        }
        own.put(address, new Region(Region.Kind.LOCAL, "", address, size));
    }

    void removeLocal(int thread, long address) {
        locals.get(thread).remove(address);
    }

    /** Lets go of the shadows, since the heap may be full. */
    void forgetShadows() {
        Arrays.fill(last, null);
        launch.shadows.clear();
    }

    void clearLocals() {
        for (TreeMap<Long, Region> variables : locals) {
            variables.clear();
        }
    }

    /**
     * Throws unless an access is valid. Returns its region's shadow, or null if nothing can race there.
     *
     * @param object an address in the region that the access must lie in, or 0 if any will do
     */
    @Nullable
    Shadow check(long word, int thread, long object, long address, long size) {
        Shadow shadow = last[Event.site(word)];
        boolean again = shadow != null
                && shadow.region.contains(address, size)
                && (object == 0 || shadow.region.contains(object, 1));
        Region region =
                shadow != null && again && !shadow.region.freed ? shadow.region : find(thread, object, address, size);
        boolean valid = region != null
                && region.contains(address, size)
                && !region.freed
                && (address & (Event.alignment(word) - 1)) == 0
                && (!region.isReadOnly() || Event.of(word) == Event.READ);
        if (region == null || !valid) {
            throw launch.reports.invalid(word, order.block, thread, region, object != 0, address, size);
        }
        if (region.kind == Region.Kind.LOCAL) {
            return null;
        }
        if (shadow == null || !shadow.region.equals(region)) {
            shadow = (region.isShared() ? sharedShadows : launch.shadows).computeIfAbsent(region, launch::newShadow);
            last[Event.site(word)] = shadow;
        }
        return region.isReadOnly() ? null : shadow;
    }

    /** Returns the region that an access is meant for, or else the nearest. */
    private @Nullable Region find(int thread, long object, long address, long size) {
        Region owner = object == 0 ? null : nearest(thread, object, 1);
        if (owner != null && owner.contains(object, 0) && owner.kind != Region.Kind.FOREIGN) {
            return owner;
        }
        return nearest(thread, address, size);
    }

    private @Nullable Region nearest(int thread, long address, long size) {
        Region best = thread < locals.size() ? Region.nearest(locals.get(thread), address) : null;
        if (best != null && best.distance(address) == 0) {
            return best;
        }
        best = Region.nearer(best, Region.nearest(shared, address), address);
        best = Region.nearer(best, Region.nearest(launch.variables, address), address);
        return Region.nearer(best, launch.kernel.sanitizer.memory().nearest(address, size), address);
    }
}
