package dev.kiln.target.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kiln.target.Diagnostic;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelAbi;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import dev.kiln.target.TargetAttribute;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the {@code .kiln} format, checking all of it before any part is used. */
public final class KilnFileReader {
    private static final String REMEDY = ". Copy or compile it again";

    /** The parts of a {@link dev.kiln.target.GpuBinary}. */
    public record Contents(
            String name, List<GpuObject> objects, SortedMap<String, String> properties, int abiVersion) {}

    /** An object and the sections that follow it. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Pending(
            TargetAttribute target,
            Format format,
            SortedMap<String, String> properties,
            byte[] code,
            List<KernelSignature> kernels,
            List<Diagnostic> warnings) {}

    private final String place;
    private final List<Pending> objects = new ArrayList<>();
    private String name = "";
    private SortedMap<String, String> properties = new TreeMap<>();

    private KilnFileReader(String place) {
        this.place = place;
    }

    public static Contents read(byte[] file, String place) {
        var reader = new KilnFileReader(place);
        ByteBuffer in = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        int abiVersion = reader.header(in, file);
        try {
            var sections = new Decoder(in.limit(file.length - KilnFile.CHECKSUM_BYTES));
            while (sections.hasMore()) {
                reader.section(new String(sections.raw(KilnFile.TAG_BYTES), ISO_8859_1), sections.nested());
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

    private void section(String tag, Decoder in) {
        switch (tag) {
            case KilnFile.BINARY -> {
                name = in.text();
                properties = in.map();
            }
            case KilnFile.OBJECT ->
                objects.add(new Pending(
                        in.attribute(),
                        Format.parse(in.text()),
                        in.map(),
                        in.bytes(),
                        new ArrayList<>(),
                        new ArrayList<>()));
            case KilnFile.KERNEL -> {
                String symbol = in.text();
                String sourceName = in.text();
                var kernel = KernelSignature.of(symbol, Parameter.parseList(in.text()));
                current().kernels().add(kernel.withName(sourceName).withProperties(in.map()));
            }
            case KilnFile.WARNING -> {
                Diagnostic warning = Diagnostic.warning(in.text());
                String file = in.text();
                current().warnings().add(file.isEmpty() ? warning : warning.at(file, in.int32(), in.int32()));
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

    private Contents finish(int abiVersion) {
        List<GpuObject> finished = new ArrayList<>();
        for (Pending object : objects) {
            finished.add(GpuObject.of(object.target(), object.format(), object.code(), object.kernels())
                    .withProperties(object.properties())
                    .withWarnings(object.warnings()));
        }
        if (finished.isEmpty()) {
            throw new IllegalArgumentException("it holds no object");
        }
        return new Contents(name, finished, properties, abiVersion);
    }

    private InvalidBinaryException invalid(String problem) {
        return new InvalidBinaryException(place + " " + problem);
    }
}
