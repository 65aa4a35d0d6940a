package dev.kiln.tile;

import dev.kiln.runtime.Launch;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The launches that a thread has prepared for products. Preparing one can take longer than a GPU needs for a large product.
 * They last until the next garbage collection, so they keep no buffer or device alive.
 */
final class RecentLaunches {
    private static final int MOST = 1024;
    private static final ThreadLocal<@Nullable WeakReference<Map<Object, Launch>>> OWN = new ThreadLocal<>();

    private RecentLaunches() {}

    static @Nullable Launch find(Object key) {
        Map<Object, Launch> launches = launches();
        return launches == null ? null : launches.get(key);
    }

    static void keep(Object key, Launch launch) {
        Map<Object, Launch> launches = launches();
        if (launches == null || launches.size() == MOST) {
            launches = new HashMap<>();
            OWN.set(new WeakReference<>(launches));
        }
        launches.put(key, launch);
    }

    private static @Nullable Map<Object, Launch> launches() {
        var reference = OWN.get();
        return reference == null ? null : reference.get();
    }
}
