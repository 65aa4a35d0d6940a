package dev.kiln.compiler.cache;

import dev.kiln.compiler.job.Job;
import dev.kiln.compiler.job.Product;
import dev.kiln.compiler.job.Waiting;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KilnException;
import dev.kiln.target.spi.StepTimer;
import dev.kiln.target.store.DiskStore;
import dev.kiln.target.tool.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks in memory, then on disk, and only then compiles: once, however many threads ask together. */
public final class ObjectCache {
    private static final long MEMORY_LIMIT = 16 << 20;

    private final MemoryStore memory = new MemoryStore(MEMORY_LIMIT);
    private final Map<Key, CompletableFuture<Optional<GpuObject>>> running = new ConcurrentHashMap<>();
    private final DiskStore disk;
    private final Function<Job, Product> compiler;

    public ObjectCache(DiskStore disk, Function<Job, Product> compiler) {
        this.disk = disk;
        this.compiler = compiler;
    }

    public GpuObject get(Job job) {
        StepTimer timer = StepTimer.start(job.attribute(), job.options());
        Key key = Key.of(job);
        GpuObject object = find(key, job);
        timer.finished("cache");
        while (object == null) {
            object = compileOrJoin(key, job).orElse(null);
        }
        return object;
    }

    private @Nullable GpuObject find(Key key, Job job) {
        Entry entry = memory.get(key);
        if (entry != null && entry.serves(job)) {
            return entry.object();
        }
        byte[] stored = disk.get(key.bytes());
        entry = stored == null ? null : Entry.decode(stored);
        if (entry != null && entry.serves(job)) {
            memory.put(key, entry);
            return entry.object();
        }
        return null;
    }

    /** Returns nothing if the thread that this one joined has no answer that holds for others. */
    private Optional<GpuObject> compileOrJoin(Key key, Job job) {
        Key request = key.withCircumstances(job);
        var own = new CompletableFuture<Optional<GpuObject>>();
        var other = running.putIfAbsent(request, own);
        if (other != null) {
            return Waiting.result(other);
        }
        try {
            // Another thread may have finished between the lookup and the claim.
            GpuObject found = find(key, job);
            Optional<GpuObject> object = Optional.of(found == null ? compile(key, job) : found);
            own.complete(object);
            return object;
        } catch (KilnException e) {
            if (!Thread.currentThread().isInterrupted()) {
                own.completeExceptionally(e);
            }
            throw e;
        } finally {
            running.remove(request);
            own.complete(Optional.empty());
        }
    }

    private GpuObject compile(Key key, Job job) {
        long start = System.currentTimeMillis();
        Product product = compiler.apply(job);
        Entry entry = Entry.of(job, product);
        if (!savedSince(start, product.dependencies()) && allExist(product.present()) && stillNames(key, job, start)) {
            memory.put(key, entry);
            disk.put(key.bytes(), entry.encode());
        }
        return product.object();
    }

    /** A deleted file has no time, and its entry would claim that the code was made without it. */
    private static boolean allExist(List<Path> files) {
        for (Path file : files) {
            if (!Files.exists(file)) {
                return false;
            }
        }
        return true;
    }

    /** The key was made before the compile began, and a file may have changed in between. */
    private static boolean stillNames(Key key, Job job, long start) {
        List<Path> files = Key.namedFiles(job);
        return files.isEmpty() || (!savedSince(start, files) && key.equals(Key.of(job)));
    }

    /** Of a file that was saved during a compile, nobody knows which contents were read. */
    private static boolean savedSince(long start, List<Path> files) {
        for (Path file : files) {
            long saved = changed(file);
            if (saved > start && saved <= System.currentTimeMillis()) {
                return true;
            }
        }
        return false;
    }

    /** A file that is moved or copied into place may keep its old time, but not its old status time. */
    private static long changed(Path file) {
        try {
            return ((FileTime) Files.getAttribute(file, Platform.isWindows() ? "lastModifiedTime" : "unix:ctime"))
                    .toMillis();
        } catch (IOException absent) {
            return 0;
        }
    }
}
