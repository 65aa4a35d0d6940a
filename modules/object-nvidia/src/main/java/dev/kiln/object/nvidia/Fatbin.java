package dev.kiln.object.nvidia;

import dev.kiln.object.common.compress.Lz4;
import dev.kiln.object.common.compress.Zstd;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelSignature;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.DataFormatException;

/** A container of cubins and PTX, each of which has been unpacked and checked. Immutable. */
public final class Fatbin {
    private static final int MAGIC = 0xBA55ED50;
    private static final int HEADER_BYTES = 16;
    private static final int ENTRY_HEADER_BYTES = 64;
    private static final int PTX = 1;
    private static final int CUBIN = 2;
    private static final long LZ4 = 0x2000;
    private static final long ZSTD = 0x8000;
    /** Schemes from before CUDA 5, and those that NVIDIA has not used yet. */
    private static final long OTHER_COMPRESSION = 0x5000;

    private static final long ARCHITECTURE_SPECIFIC = 0x100000;
    private static final long FAMILY_SPECIFIC = 0x200000;
    private static final long MAX_UNPACKED_BYTES = 1L << 30;

    /** An image, and the header and payload that it came from. */
    private record Entry(Image image, ByteBuffer stored) {}

    private final List<Entry> entries;

    private Fatbin(List<Entry> entries) {
        this.entries = entries;
    }

    /**
     * Reads a fatbin, which messages call {@code place}. Entries that are neither cubins nor PTX are passed over.
     *
     * @throws InvalidBinaryException if it or any image in it is truncated or malformed
     */
    public static Fatbin parse(byte[] bytes, String place) {
        ByteBuffer file = ByteBuffer.wrap(bytes.clone()).order(ByteOrder.LITTLE_ENDIAN);
        int end = checkHeader(file, place);
        List<Entry> entries = new ArrayList<>();
        long unpacked = 0;
        for (int at = HEADER_BYTES; at < end; ) {
            ByteBuffer entry = entryAt(file, at, end, place);
            int kind = entry.getChar(0);
            if (kind == PTX || kind == CUBIN) {
                byte[] payload = payload(entry, MAX_UNPACKED_BYTES - unpacked, place);
                unpacked += payload.length;
                entries.add(new Entry(image(entry, payload, place), entry));
            }
            at += entry.limit();
        }
        if (entries.isEmpty()) {
            throw invalid(place, "it holds no cubin and no PTX");
        }
        return new Fatbin(entries);
    }

    /** Returns the cubins and PTX modules, in the file's order. */
    public List<Image> images() {
        List<Image> images = new ArrayList<>();
        for (Entry entry : entries) {
            images.add(entry.image());
        }
        return images;
    }

    /** Returns a fatbin for each architecture, as each has its own registers and launch bounds. */
    List<Fatbin> byArchitecture() {
        Map<Architecture, Fatbin> parts = new LinkedHashMap<>();
        for (Entry entry : entries) {
            parts.computeIfAbsent(entry.image().architecture(), _ -> new Fatbin(new ArrayList<>()))
                    .entries
                    .add(entry);
        }
        return List.copyOf(parts.values());
    }

    /** Returns one table, with the types that PTX knows and the resources that a cubin does. */
    List<KernelSignature> kernels() {
        Map<String, KernelSignature> typed = new LinkedHashMap<>();
        List<KernelSignature> measured = new ArrayList<>();
        for (Image image : images()) {
            for (KernelSignature kernel : image.kernels()) {
                if (image instanceof Ptx) {
                    typed.put(kernel.symbol(), kernel);
                } else {
                    typed.putIfAbsent(kernel.symbol(), kernel);
                    measured.add(kernel);
                }
            }
        }
        return KernelRows.withPropertiesOf(List.copyOf(typed.values()), measured);
    }

    byte[] toBytes() {
        int size = 0;
        for (Entry entry : entries) {
            size += entry.stored().limit();
        }
        ByteBuffer file = ByteBuffer.allocate(HEADER_BYTES + size).order(ByteOrder.LITTLE_ENDIAN);
        file.putInt(MAGIC).putShort((short) 1).putShort((short) HEADER_BYTES).putLong(size);
        for (Entry entry : entries) {
            file.put(entry.stored().duplicate());
        }
        return file.array();
    }

    /** Returns where the entries end. */
    private static int checkHeader(ByteBuffer file, String place) {
        if (file.limit() < 4 || file.getInt(0) != MAGIC) {
            throw invalid(place, "it is not a fatbin");
        }
        long size = file.limit() < HEADER_BYTES ? -1 : file.getLong(8);
        if (size < 0 || size > file.limit() - HEADER_BYTES) {
            throw invalid(place, "it is truncated, for its header claims more than its " + file.limit() + " bytes");
        }
        if (file.getChar(4) != 1 || file.getChar(6) != HEADER_BYTES) {
            throw invalid(place, "its header is corrupted, or newer than version 1");
        }
        int end = HEADER_BYTES + (int) size;
        for (int at = end; at < file.limit(); at++) {
            if (file.get(at) != 0) {
                throw invalid(place, "other data follows the fatbin, from byte " + end);
            }
        }
        return end;
    }

    private static ByteBuffer entryAt(ByteBuffer file, int at, int end, String place) {
        int room = end - at;
        int header = room < ENTRY_HEADER_BYTES ? 0 : file.getInt(at + 4);
        if (header < ENTRY_HEADER_BYTES || header > room) {
            throw invalid(place, "the entry header at byte " + at + " is truncated or corrupted");
        }
        long payload = file.getLong(at + 8);
        if (payload < 0 || payload > room - header) {
            throw invalid(place, "the entry at byte " + at + " is truncated");
        }
        ByteBuffer entry = file.slice(at, header + (int) payload).order(ByteOrder.LITTLE_ENDIAN);
        // The driver follows these to the entry's name and to its assembler options.
        int extension = entry.getInt(20);
        boolean inside = isInside(entry, entry.getInt(32), entry.getInt(36))
                && (extension == 0
                        || (isInside(entry, extension, 8)
                                && isInside(entry, entry.getInt(extension), entry.getInt(extension + 4))));
        if (!inside) {
            throw invalid(place, "the entry header at byte " + at + " points outside its entry");
        }
        return entry;
    }

    private static boolean isInside(ByteBuffer entry, int offset, int length) {
        return offset >= 0 && length >= 0 && length <= entry.limit() - offset;
    }

    private static byte[] payload(ByteBuffer entry, long limit, String place) {
        int header = entry.getInt(4);
        long flags = entry.getLong(40);
        if ((flags & OTHER_COMPRESSION) != 0) {
            throw invalid(place, "an entry is compressed with neither LZ4 nor zstd");
        }
        boolean compressed = (flags & (LZ4 | ZSTD)) != 0;
        int length = compressed ? entry.getInt(16) : entry.limit() - header;
        if (!isInside(entry, header, length)) {
            throw invalid(place, "a compressed entry is truncated");
        }
        byte[] stored = new byte[length];
        entry.get(header, stored);
        if (!compressed) {
            return stored;
        }
        long size = entry.getLong(56);
        if (size < 0 || size > limit) {
            throw invalid(place, "it unpacks to more than 1 GiB");
        }
        try {
            return (flags & ZSTD) != 0 ? Zstd.decompress(stored, (int) size) : Lz4.decompress(stored, (int) size);
        } catch (DataFormatException e) {
            throw invalid(place, "a compressed entry is corrupted (" + e.getMessage() + ")");
        }
    }

    private static Image image(ByteBuffer entry, byte[] payload, String place) {
        long flags = entry.getLong(40);
        String suffix = (flags & ARCHITECTURE_SPECIFIC) != 0 ? "a" : (flags & FAMILY_SPECIFIC) != 0 ? "f" : "";
        String inner = "the entry for sm_" + entry.getInt(28) + suffix + " in " + place;
        return entry.getChar(0) == PTX ? Ptx.parse(payload, inner) : Cubin.parse(payload, inner, suffix);
    }

    private static InvalidBinaryException invalid(String place, String problem) {
        return new InvalidBinaryException("cannot read " + place + ": " + problem + ". Copy or compile it again");
    }
}
