package dev.kiln.target;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the {@code .kiln} format, checking all of it before any part is used. */
final class KilnFileReader {
    private static final String REMEDY = ". Copy or compile it again";
    private static final int MAX_TARGET_KEYS = 1024;

    /** An object and the sections that follow it. */
    private record Pending(
            TargetAttribute target,
            Format format,
            SortedMap<String, String> properties,
            ByteBuffer code,
            List<KernelSignature> kernels,
            List<Diagnostic> warnings) {}

    private final String place;
    private final List<Pending> objects = new ArrayList<>();
    private String name = "";
    private SortedMap<String, String> properties = new TreeMap<>();

    private KilnFileReader(String place) {
        this.place = place;
    }

    static GpuBinary read(byte[] file, String place) {
        var reader = new KilnFileReader(place);
        ByteBuffer in = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        int abiVersion = reader.header(in, file);
        try {
            in.limit(file.length - KilnFile.CHECKSUM_BYTES);
            while (in.hasRemaining()) {
                byte[] tag = new byte[4];
                in.get(tag);
                reader.section(new String(tag, ISO_8859_1), slice(in));
            }
            return reader.finish(abiVersion);
        } catch (BufferUnderflowException e) {
            throw reader.invalid("is malformed: a section runs past its end" + REMEDY);
        } catch (IllegalArgumentException | InvalidTargetException e) {
            throw reader.invalid("is malformed: " + e.getMessage() + REMEDY);
        }
    }

    private int header(ByteBuffer in, byte[] file) {
        for (int i = 0; i < Math.min(file.length, Long.BYTES); i++) {
            if (file[i] != (byte) (KilnFile.MAGIC >>> (Byte.SIZE * i))) {
                throw invalid("is not a .kiln file, or was copied as text: its first bytes are wrong" + REMEDY);
            }
        }
        if (file.length < KilnFile.HEADER_BYTES + KilnFile.CHECKSUM_BYTES) {
            throw invalid("is truncated: it has only " + file.length + " bytes" + REMEDY);
        }
        int version = in.position(Long.BYTES).getInt();
        int abiVersion = in.getInt();
        long length = in.getLong();
        if (length != file.length) {
            throw invalid((length > file.length ? "is truncated" : "is corrupted") + ": it has " + file.length
                    + " bytes and its header says " + length + REMEDY);
        }
        if (in.getInt(file.length - KilnFile.CHECKSUM_BYTES) != KilnFile.checksum(file)) {
            throw invalid("is corrupted: its checksum does not match" + REMEDY);
        }
        requireKnown("file format", version, KilnFile.VERSION);
        requireKnown("kernel ABI", abiVersion, KernelAbi.VERSION);
        return abiVersion;
    }

    private void requireKnown(String what, int version, int newest) {
        if (version < 1 || version > newest) {
            throw invalid("has " + what + " version " + Integer.toUnsignedString(version)
                    + ", and this Kiln reads up to version " + newest + ". Upgrade Kiln, or compile it again");
        }
    }

    private void section(String tag, ByteBuffer in) {
        switch (tag) {
            case KilnFile.BINARY -> {
                name = text(in);
                properties = map(in);
            }
            case KilnFile.OBJECT ->
                objects.add(new Pending(
                        target(in), Format.parse(text(in)), map(in), slice(in), new ArrayList<>(), new ArrayList<>()));
            case KilnFile.KERNEL -> {
                String symbol = text(in);
                String sourceName = text(in);
                var kernel = KernelSignature.of(symbol, Parameter.parseList(text(in)));
                current().kernels().add(kernel.withName(sourceName).withProperties(map(in)));
            }
            case KilnFile.WARNING -> {
                Diagnostic warning = Diagnostic.warning(text(in));
                String file = text(in);
                current().warnings().add(file.isEmpty() ? warning : warning.at(file, in.getInt(), in.getInt()));
            }
            default -> {
                if (tag.charAt(0) < 'a' || tag.charAt(0) > 'z') {
                    throw invalid("has a section '" + tag + "' that this Kiln does not know. Upgrade Kiln");
                }
            }
        }
    }

    private Pending current() {
        if (objects.isEmpty()) {
            throw invalid("is malformed: an object's section comes before any object" + REMEDY);
        }
        return objects.getLast();
    }

    private GpuBinary finish(int abiVersion) {
        List<GpuObject> finished = new ArrayList<>();
        for (Pending object : objects) {
            finished.add(GpuObject.of(object.target(), object.format(), bytes(object.code()), object.kernels())
                    .withProperties(object.properties())
                    .withWarnings(object.warnings()));
        }
        return new GpuBinary(name, finished, properties, abiVersion);
    }

    private static TargetAttribute target(ByteBuffer in) {
        TargetAttribute target = TargetAttribute.of(text(in), text(in));
        int keys = in.getInt();
        if (keys > MAX_TARGET_KEYS) {
            throw new IllegalArgumentException("a target has " + keys + " keys");
        }
        for (; keys > 0; keys--) {
            String key = text(in);
            List<String> values = new ArrayList<>();
            for (int count = in.getInt(); count > 0; count--) {
                values.add(text(in));
            }
            target = target.with(key, values);
        }
        return target;
    }

    private static SortedMap<String, String> map(ByteBuffer in) {
        SortedMap<String, String> entries = new TreeMap<>();
        for (int count = in.getInt(); count > 0; count--) {
            entries.put(text(in), text(in));
        }
        return entries;
    }

    private static String text(ByteBuffer in) {
        return new String(bytes(slice(in)), UTF_8);
    }

    private static byte[] bytes(ByteBuffer all) {
        byte[] bytes = new byte[all.remaining()];
        all.get(bytes);
        return bytes;
    }

    private static ByteBuffer slice(ByteBuffer in) {
        int length = in.getInt();
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        ByteBuffer part = in.slice(in.position(), length).order(ByteOrder.LITTLE_ENDIAN);
        in.position(in.position() + length);
        return part;
    }

    private InvalidBinaryException invalid(String problem) {
        return new InvalidBinaryException(place + " " + problem);
    }
}
