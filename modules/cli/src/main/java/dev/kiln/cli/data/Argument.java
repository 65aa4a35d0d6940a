package dev.kiln.cli.data;

import dev.kiln.runtime.Device;
import dev.kiln.target.DataLayout;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;

/** One {@code ARG} of {@code kiln run}. */
public sealed interface Argument {
    /** Such as {@code i32=5}. */
    record Scalar(ElementType type, long bits) implements Argument {
        public Object box() {
            return Elements.box(type, bits);
        }
    }

    /** An argument that becomes a buffer. */
    sealed interface Array extends Argument {
        DeviceArray upload(Device device);
    }

    /** Such as {@code f32[4x8]=iota}. The function gives each element's bits. */
    record Literal(ElementType type, List<Long> shape, LongUnaryOperator element) implements Array {
        @Override
        public DeviceArray upload(Device device) {
            return DeviceArray.generate(device, type, sizes(shape), element);
        }
    }

    /** Such as {@code record[2]=1,2,3,4}, or with no shape one that is passed by value. Its parameter tells its layout. */
    record Records(List<Long> shape, String values) implements Argument {
        public DeviceArray upload(Device device, ElementType type) {
            long[] sizes = sizes(shape);
            return DeviceArray.generate(
                    device, type, sizes, new Fields(type.layout().orElseThrow(), Elements.count(sizes), values));
        }

        public byte[] bytes(DataLayout layout) {
            byte[] bytes = new byte[layout.size()];
            new Fields(layout, 1, values).write(0, MemorySegment.ofArray(bytes));
            return bytes;
        }
    }

    /** Such as {@code x.npy}. */
    record Npy(Path file) implements Array {
        @Override
        public DeviceArray upload(Device device) {
            return DeviceArray.upload(device, NpyReader.read(file));
        }
    }

    /**
     * Reads an argument, and opens no file.
     *
     * @throws IllegalArgumentException if it is malformed, or a value is out of range
     */
    static Argument parse(String text) {
        if (text.toLowerCase(Locale.ROOT).endsWith(".npy")) {
            return new Npy(Path.of(text));
        }
        int equals = text.indexOf('=');
        int bracket = text.indexOf('[');
        if (equals < 0 || (bracket >= 0 && text.indexOf(']') != equals - 1) || bracket > equals) {
            throw new IllegalArgumentException("write a scalar (i32=5), a buffer (f32[1024]=0, f32[4x8]=iota,"
                    + " i32[3]=7,8,9) or a file (x.npy)");
        }
        String value = text.substring(equals + 1);
        String name = text.substring(0, bracket < 0 ? equals : bracket);
        if (name.equalsIgnoreCase("record")) {
            return new Records(bracket < 0 ? List.of() : shape(text.substring(bracket + 1, equals - 1)), value);
        }
        ElementType type = Elements.type(name);
        if (bracket < 0) {
            return new Scalar(type, Elements.parse(type, value));
        }
        List<Long> shape = shape(text.substring(bracket + 1, equals - 1));
        return new Literal(type, shape, elements(type, Elements.count(sizes(shape)), value));
    }

    private static List<Long> shape(String text) {
        List<Long> shape = new ArrayList<>();
        for (String size : text.toLowerCase(Locale.ROOT).split("x", -1)) {
            try {
                shape.add(Long.parseLong(size.strip()));
            } catch (NumberFormatException e) {
                throw new IllegalArgumentException("'" + text + "' is not a shape, such as 1024 or 4x8", e);
            }
        }
        return shape;
    }

    private static LongUnaryOperator elements(ElementType type, long count, String text) {
        if (text.equalsIgnoreCase("iota")) {
            return index -> Elements.ofIndex(type, index);
        }
        String[] words = text.split(",", -1);
        if (words.length != 1 && words.length != count) {
            throw new IllegalArgumentException("the buffer has " + count + " elements and " + words.length
                    + " values are given. Give all of them, one to fill it with, or iota");
        }
        long[] values = new long[words.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = Elements.parse(type, words[i]);
        }
        return values.length == 1 ? _ -> values[0] : index -> values[(int) index];
    }

    private static long[] sizes(List<Long> shape) {
        long[] sizes = new long[shape.size()];
        for (int i = 0; i < sizes.length; i++) {
            sizes[i] = shape.get(i);
        }
        return sizes;
    }
}
