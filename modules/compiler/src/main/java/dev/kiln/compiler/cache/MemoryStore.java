package dev.kiln.compiler.cache;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The most recently used entries, up to a size. Caffeine would add about 90 ms to every cold start. */
final class MemoryStore {
    private final Map<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final long limit;
    private long size;

    MemoryStore(long limit) {
        this.limit = limit;
    }

    synchronized @Nullable Entry get(Key key) {
        return entries.get(key);
    }

    synchronized void put(Key key, Entry entry) {
        Entry replaced = entries.put(key, entry);
        size += entry.size() + (replaced == null ? key.size() : -replaced.size());
        for (var oldest = entries.entrySet().iterator(); size > limit; oldest.remove()) {
            var evicted = oldest.next();
            size -= evicted.getKey().size() + evicted.getValue().size();
        }
    }
}
