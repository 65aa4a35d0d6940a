package dev.kiln.cli.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kiln.target.ElementType;
import dev.kiln.target.KilnException;
import dev.kiln.target.tool.SafeFiles;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code .npy} files of versions 1 to 3, in either byte order, and in C or Fortran order. */
final class NpyReader {
    private static final int MAX_HEADER_BYTES = 1 << 16;
    private static final int MAX_RANK = 64;
    private static final Pattern DESCR = field("descr", "['\"]([<>|=]?)([^'\"]*+)['\"]");
    private static final Pattern ORDER = field("fortran_order", "(True|False)");
    private static final Pattern SHAPE = field("shape", "\\(([^()]*+)\\)");

    private NpyReader() {}

    static HostArray read(Path file) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new KilnException("cannot read " + file + ": it is not a regular file");
        }
        try (FileChannel channel = FileChannel.open(file)) {
            return parse(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto()));
        } catch (IOException e) {
            throw new KilnException("cannot read " + file + ": " + SafeFiles.reason(e), e);
        } catch (IllegalArgumentException e) {
            throw new KilnException("cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    /** Throws {@link IllegalArgumentException} for anything but a whole file of a known type. */
    static HostArray parse(MemorySegment file) {
        if (file.byteSize() < 12 || !text(file, 0, NpyFormat.MAGIC.length()).equals(NpyFormat.MAGIC)) {
            throw new IllegalArgumentException("it is not a .npy file. Write one with numpy.save");
        }
        int version = Byte.toUnsignedInt(file.get(ValueLayout.JAVA_BYTE, 6));
        if (version < 1 || version > 3) {
            throw new IllegalArgumentException("it has .npy version " + version + ", and Kiln reads 1 to 3");
        }
        int start = version == 1 ? 10 : 12;
        long length = file.get(ValueLayout.JAVA_INT_UNALIGNED, 8) & (version == 1 ? 0xffff : 0xffff_ffffL);
        if (length > Math.min(MAX_HEADER_BYTES, file.byteSize() - start)) {
            throw new IllegalArgumentException("its header is truncated or corrupted. Save it again");
        }
        return array(text(file, start, length), file.asSlice(start + length));
    }

    private static HostArray array(String header, MemorySegment data) {
        Matcher descr = find(DESCR, header, "plain dtype; a structured array cannot be a buffer");
        Dtype dtype = Dtype.parse(descr.group(2));
        ElementType type = dtype.type();
        long[] shape = shape(find(SHAPE, header, "shape").group(1));
        boolean fortran = find(ORDER, header, "fortran_order").group(1).equals("True") && shape.length > 1;
        long size = Elements.count(shape) * type.size();
        if (data.byteSize() != size) {
            throw new IllegalArgumentException("it is " + (data.byteSize() < size ? "truncated" : "too long")
                    + ": its shape needs " + size + " bytes of data and it has " + data.byteSize() + ". Save it again");
        }
        boolean swap = descr.group(1).equals(">");
        return new HostArray(dtype, shape, swap || fortran ? rearrange(data, type, shape, swap, fortran) : data);
    }

    private static MemorySegment rearrange(
            MemorySegment data, ElementType type, long[] shape, boolean swap, boolean fortran) {
        MemorySegment result = Arena.ofAuto().allocate(data.byteSize(), Long.BYTES);
        long count = Elements.count(shape);
        for (long i = 0; i < count; i++) {
            long bits = Elements.get(data, type, fortran ? fortranIndex(i, shape) : i);
            Elements.set(
                    result, type, i, swap ? Long.reverseBytes(bits) >>> (Long.SIZE - Byte.SIZE * type.size()) : bits);
        }
        return result;
    }

    /** The digits of a row-major index, read in the opposite order. */
    private static long fortranIndex(long index, long[] shape) {
        long rest = index;
        long result = 0;
        for (int d = shape.length - 1; d >= 0; d--) {
            result = result * shape[d] + rest % shape[d];
            rest /= shape[d];
        }
        return result;
    }

    private static long[] shape(String tuple) {
        String[] sizes = tuple.isBlank()
                ? new String[0]
                : tuple.strip().replaceFirst(",$", "").split(",", -1);
        if (sizes.length > MAX_RANK) {
            throw new IllegalArgumentException("it has more than " + MAX_RANK + " dimensions");
        }
        try {
            // Python 2 wrote 3L.
            return Stream.of(sizes)
                    .mapToLong(size -> Long.parseLong(size.strip().replaceFirst("L$", "")))
                    .toArray();
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("its shape (" + tuple + ") is malformed. Save it again", e);
        }
    }

    private static Matcher find(Pattern field, String header, String what) {
        Matcher matcher = field.matcher(header);
        if (!matcher.find()) {
            throw new IllegalArgumentException("its header has no " + what);
        }
        return matcher;
    }

    private static Pattern field(String name, String value) {
        return Pattern.compile("['\"]" + name + "['\"]\\s*+:\\s*+" + value);
    }

    private static String text(MemorySegment file, long start, long length) {
        return new String(file.asSlice(start, length).toArray(ValueLayout.JAVA_BYTE), ISO_8859_1);
    }
}
