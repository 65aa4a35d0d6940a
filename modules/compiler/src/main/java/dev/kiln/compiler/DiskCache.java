package dev.kiln.compiler;

import dev.kiln.target.KilnException;
import dev.kiln.target.store.DiskStore;
import dev.kiln.target.tool.Platform;
import dev.kiln.target.tool.SafeFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The compiled kernels that are kept on disk. The default cache also holds the results of tuning. Immutable, with
 * nothing to close.
 *
 * <p>Any number of threads and processes may share one folder. No method
 * touches a file there that the cache did not write.
 */
public final class DiskCache {
    private final Path folder;
    private final long limit;

    private DiskCache(Path folder, long limit) {
        this.folder = folder.toAbsolutePath();
        this.limit = limit;
    }

    /** Returns the cache in {@code KILN_CACHE_DIR}, or else in the user's XDG cache folder, limited to 1 GiB. */
    public static DiskCache defaults() {
        return in(Platform.cacheFolder());
    }

    /** Returns a cache limited to 1 GiB. The folder is created when the first kernel is stored. */
    public static DiskCache in(Path folder) {
        return new DiskCache(folder, DiskStore.DEFAULT_LIMIT);
    }

    /** Returns this cache with another limit. Beyond it, the least recently used entries are removed. */
    public DiskCache withLimit(long bytes) {
        if (bytes <= 0) {
            throw new IllegalArgumentException("the cache's limit must be positive, not " + bytes);
        }
        return new DiskCache(folder, bytes);
    }

    /** Returns the folder. */
    public Path folder() {
        return folder;
    }

    /** Returns the limit in bytes. */
    public long limit() {
        return limit;
    }

    /** Returns whether nothing was stored since the cache was last cleared. Unlike {@link #entries}, it is quick. */
    public boolean isEmpty() {
        return store().isEmpty();
    }

    /** Counts the entries: one for each module, target and set of options, and one for each result of tuning. */
    public long entries() {
        return list().stream().filter(DiskStore.Stored::isEntry).count();
    }

    /** Adds up the sizes of the entries, in bytes. */
    public long size() {
        return list().stream().mapToLong(DiskStore.Stored::size).sum();
    }

    /** Returns why the cache is neither read nor written, if it is out of reach or not private to this user. */
    public Optional<String> problem() {
        return store().problem();
    }

    /**
     * Removes every entry. Running compilers keep what they hold in memory.
     *
     * @throws KilnException if one cannot be removed
     */
    public void clear() {
        try {
            store().clear();
        } catch (IOException e) {
            throw new KilnException("cannot clear the cache in " + folder + ": " + SafeFiles.reason(e), e);
        }
    }

    DiskStore store() {
        return new DiskStore(folder, limit);
    }

    private List<DiskStore.Stored> list() {
        try {
            return store().list();
        } catch (IOException e) {
            throw new KilnException("cannot read the cache in " + folder + ": " + SafeFiles.reason(e), e);
        }
    }

    @Override
    public String toString() {
        return folder.toString();
    }
}
