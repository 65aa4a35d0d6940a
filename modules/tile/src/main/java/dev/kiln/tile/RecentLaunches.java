package dev.kiln.tile;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Launch;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The launches that a thread has prepared for products, by their very buffers. Preparing one takes longer than a GPU needs
 * for a large product. They last until the next garbage collection, so they keep no buffer or device alive.
 */
final class RecentLaunches {
    private static final int MOST = 1024;
    private static final ThreadLocal<@Nullable WeakReference<Map<List<Buffer>, Launch>>> OWN = new ThreadLocal<>();

    private RecentLaunches() {}

    static @Nullable Launch find(Buffer a, Buffer b, Buffer c) {
        Map<List<Buffer>, Launch> launches = launches();
        Launch launch = launches == null ? null : launches.get(List.of(a, b, c));
        if (launch != null) {
            // The launch has views of its own, so it would not notice that one of these views is closed.
            a.address();
            b.address();
            c.address();
        }
        return launch;
    }

    static void keep(Buffer a, Buffer b, Buffer c, Launch launch) {
        Map<List<Buffer>, Launch> launches = launches();
        if (launches == null || launches.size() == MOST) {
            launches = new HashMap<>();
            OWN.set(new WeakReference<>(launches));
        }
        launches.put(List.of(a, b, c), launch);
    }

    private static @Nullable Map<List<Buffer>, Launch> launches() {
        var reference = OWN.get();
        return reference == null ? null : reference.get();
    }
}
