package dev.kiln.target.store;

import dev.kiln.target.codec.Decoder;
import dev.kiln.target.codec.Encoder;
import dev.kiln.target.tool.SafeFiles;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One file for each entry, shared by any number of processes with no lock. An entry appears by a rename, and its time is
 * that of its last use. A failure to read or write is a miss. An entry holds its whole key and a checksum, so a damaged
 * file or another key's is a miss too.
 *
 * <p>Listing a full cache is slow, so each write appends to a tally file, one byte for each block written. The folder is
 * listed only when the tally passes the limit.
 */
public final class DiskStore {
    public static final long DEFAULT_LIMIT = 1L << 30;

    private static final String ENTRY = ".entry";
    private static final String PARTIAL = ".partial";
    private static final String TALLY = "kiln.tally";
    private static final int NAME_DIGITS = 16;
    private static final int BLOCK = 4096;

    /** One of the cache's own files: an entry, or what a killed writer left. */
    public record Stored(Path file, long size, FileTime used) {
        public boolean isEntry() {
            return file.toString().endsWith(ENTRY);
        }
    }

    private final Path folder;
    private final long limit;

    public DiskStore(Path cacheFolder, long limit) {
        this.folder = cacheFolder.resolve("kernels");
        this.limit = limit;
    }

    /** Returns 64 bits that tell contents apart, unless someone means them not to. */
    public static long hash(byte[] bytes) {
        var high = new CRC32C();
        var low = new CRC32();
        high.update(bytes);
        low.update(bytes);
        return high.getValue() << Integer.SIZE | low.getValue();
    }

    public byte @Nullable [] get(byte[] key) {
        Path file = file(hash(key), ENTRY);
        try {
            if (!Files.isRegularFile(file) || Files.size(file) > largestEntry() || !PrivateFolder.isPrivate(folder)) {
                return null;
            }
            byte[] value = unpack(Files.readAllBytes(file), key);
            // In a read-only cache this fails, and the entry is still good.
            boolean _ = file.toFile().setLastModified(System.currentTimeMillis());
            return value;
        } catch (IOException unreadable) {
            return null;
        }
    }

    /** Returns whether the entry was stored. */
    public boolean put(byte[] key, byte[] value) {
        byte[] bytes = pack(key, value);
        Path partial = file(ThreadLocalRandom.current().nextLong(), PARTIAL);
        try {
            if (!Files.isDirectory(folder)) {
                PrivateFolder.create(folder);
            }
            if (bytes.length > largestEntry() || !PrivateFolder.isPrivate(folder)) {
                return false;
            }
            try {
                PrivateFolder.write(partial, bytes);
                Files.move(partial, file(hash(key), ENTRY), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
            count(bytes.length);
            return true;
        } catch (IOException readOnlyOrFull) {
            return false;
        }
    }

    /** Returns whether anything was stored since the cache was last cleared, without listing it. */
    public boolean isEmpty() {
        return !Files.exists(folder.resolve(TALLY));
    }

    /** Returns why the folder is not used. One that has yet to be made is no problem. */
    public Optional<String> problem() {
        for (Path above = folder; above != null; above = above.getParent()) {
            if (Files.isRegularFile(above)) {
                return Optional.of(above + " is a file, not a folder");
            }
        }
        try {
            if (Files.notExists(folder) || PrivateFolder.isPrivate(folder)) {
                return Optional.empty();
            }
            return Optional.of(folder + " is another user's, or others may write in it");
        } catch (IOException e) {
            return Optional.of(folder + ": " + SafeFiles.reason(e));
        }
    }

    /** Lists the files that have the cache's own names, and follows no link. */
    public List<Stored> list() throws IOException {
        List<Stored> stored = new ArrayList<>();
        if (!Files.isDirectory(folder)) {
            return stored;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                BasicFileAttributes attributes = isOwn(String.valueOf(file.getFileName())) ? attributes(file) : null;
                if (attributes != null && attributes.isRegularFile()) {
                    stored.add(new Stored(file, attributes.size(), attributes.lastModifiedTime()));
                }
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return stored;
    }

    public void clear() throws IOException {
        try {
            Path _ = folder.toRealPath();
        } catch (AccessDeniedException hidden) {
            // A folder that is out of reach lists as empty, and must not pass for cleared.
            throw hidden;
        } catch (IOException absent) {
            return;
        }
        for (Stored stored : list()) {
            Files.deleteIfExists(stored.file());
        }
        if (Files.isRegularFile(folder.resolve(TALLY))) {
            Files.deleteIfExists(folder.resolve(TALLY));
        }
    }

    private static byte[] pack(byte[] key, byte[] value) {
        return new Encoder().bytes(key).bytes(value).int64(hash(value)).toBytes();
    }

    private static byte @Nullable [] unpack(byte[] file, byte[] key) {
        try {
            var in = new Decoder(file);
            if (!Arrays.equals(in.bytes(), key)) {
                return null;
            }
            byte[] value = in.bytes();
            return in.int64() == hash(value) ? value : null;
        } catch (BufferUnderflowException truncated) {
            return null;
        }
    }

    private void count(int written) throws IOException {
        Path tally = folder.resolve(TALLY);
        if (Files.exists(tally)) {
            Files.write(tally, new byte[blocks(written)], StandardOpenOption.APPEND);
            if (Files.size(tally) * BLOCK <= limit) {
                return;
            }
        }
        byte[] kept = new byte[evict()];
        Files.deleteIfExists(tally);
        PrivateFolder.write(tally, kept);
    }

    /** Leaves a tenth of the limit free, so that the next listing is far off. Returns the blocks that remain. */
    private int evict() throws IOException {
        List<Stored> stored = list();
        if (stored.size() > 1) {
            stored.sort(Comparator.comparing(Stored::used).reversed());
        }
        int kept = 0;
        boolean full = false;
        for (Stored file : stored) {
            full |= (long) kept * BLOCK + file.size() > limit - limit / 10;
            if (full) {
                Files.deleteIfExists(file.file());
            } else {
                kept += blocks(file.size());
            }
        }
        return kept;
    }

    private long largestEntry() {
        return Math.min(limit / 2, 1 << 29);
    }

    private Path file(long number, String suffix) {
        return folder.resolve(HexFormat.of().toHexDigits(number) + suffix);
    }

    private static int blocks(long bytes) {
        return (int) Math.ceilDiv(bytes, BLOCK);
    }

    private static boolean isOwn(String name) {
        int digits = 0;
        while (digits < name.length() && HexFormat.isHexDigit(name.charAt(digits))) {
            digits++;
        }
        String suffix = name.substring(digits);
        return digits == NAME_DIGITS && (suffix.equals(ENTRY) || suffix.equals(PARTIAL));
    }

    private static @Nullable BasicFileAttributes attributes(Path file) throws IOException {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        } catch (NoSuchFileException removedByAnotherProcess) {
            return null;
        }
    }
}
