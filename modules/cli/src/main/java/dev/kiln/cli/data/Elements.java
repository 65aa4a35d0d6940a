package dev.kiln.cli.data;

import dev.kiln.gpu.BFloat16;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Single values of the command line's types. A value is held as its bits, sign-extended to a {@code long}. */
final class Elements {
    static final List<ElementType> TYPES = List.of(
            ElementType.I8,
            ElementType.I16,
            ElementType.I32,
            ElementType.I64,
            ElementType.F16,
            ElementType.BF16,
            ElementType.F32,
            ElementType.F64);

    private Elements() {}

    static ElementType type(String name) {
        for (ElementType type : TYPES) {
            if (type.toString().equalsIgnoreCase(name)) {
                return type;
            }
        }
        throw new IllegalArgumentException("unknown type '" + name + "'. The types are " + TYPES);
    }

    /** Refuses a number that the type cannot hold, which would otherwise wrap or become infinite. */
    static long parse(ElementType type, String text) {
        try {
            return type.isFloat() ? parseFloat(type, text.strip()) : parseInteger(type, text.strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not " + (type.isFloat() ? "a number" : "a whole number"), e);
        }
    }

    /** Converts as a Java cast does, so a small integer type wraps. */
    static long ofIndex(ElementType type, long index) {
        return type.isFloat() ? floatBits(type, (double) index) : type == ElementType.I1 ? index & 1 : index;
    }

    /** Returns the box that a launch takes. A 16-bit float is its bits. */
    static Object box(ElementType type, long bits) {
        if (type == ElementType.F32) {
            return Float.intBitsToFloat((int) bits);
        }
        if (type == ElementType.F64) {
            return Double.longBitsToDouble(bits);
        }
        return switch (type.size()) {
            case 1 -> Byte.valueOf((byte) bits);
            case 2 -> Short.valueOf((short) bits);
            case 4 -> Integer.valueOf((int) bits);
            default -> Long.valueOf(bits);
        };
    }

    static void append(StringBuilder text, ElementType type, long bits) {
        if (type == ElementType.F16) {
            text.append(Float.float16ToFloat((short) bits));
        } else if (type == ElementType.BF16) {
            text.append(new BFloat16((short) bits));
        } else if (type == ElementType.F32) {
            text.append(Float.intBitsToFloat((int) bits));
        } else if (type == ElementType.F64) {
            text.append(Double.longBitsToDouble(bits));
        } else {
            text.append(bits);
        }
    }

    static long get(MemorySegment data, ElementType type, long index) {
        return switch (type.size()) {
            case 1 -> data.getAtIndex(ValueLayout.JAVA_BYTE, index);
            case 2 -> data.getAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, index);
            case 4 -> data.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, index);
            default -> data.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index);
        };
    }

    static void set(MemorySegment data, ElementType type, long index, long bits) {
        switch (type.size()) {
            case 1 -> data.setAtIndex(ValueLayout.JAVA_BYTE, index, (byte) bits);
            case 2 -> data.setAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, index, (short) bits);
            case 4 -> data.setAtIndex(ValueLayout.JAVA_INT_UNALIGNED, index, (int) bits);
            default -> data.setAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index, bits);
        }
    }

    /** Multiplies a shape out, and refuses one whose bytes cannot be counted. */
    static long count(long[] shape) {
        long count = 1;
        for (long size : shape) {
            if (size < 0 || (size > 0 && count > (Long.MAX_VALUE >> 4) / size)) {
                throw new IllegalArgumentException("the shape " + Arrays.toString(shape) + " is negative or too large");
            }
            count *= size;
        }
        return count;
    }

    private static long parseInteger(ElementType type, String text) {
        var value = new BigInteger(text);
        if (type == ElementType.I1 && (value.signum() < 0 || value.bitLength() > 1)) {
            throw new IllegalArgumentException(text + " is not a boolean, which is 0 or 1");
        }
        if (value.bitLength() >= type.size() * Byte.SIZE) {
            long most = Long.MAX_VALUE >> (Long.SIZE - type.size() * Byte.SIZE);
            throw new IllegalArgumentException(
                    text + " is out of range for " + type + ", which holds " + ~most + " to " + most);
        }
        return value.longValue();
    }

    private static long parseFloat(ElementType type, String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> floatBits(type, Double.NaN);
            case "inf", "+inf", "infinity", "+infinity" -> floatBits(type, Double.POSITIVE_INFINITY);
            case "-inf", "-infinity" -> floatBits(type, Double.NEGATIVE_INFINITY);
            default -> {
                // Through a double, an f32 would be rounded twice.
                long bits =
                        floatBits(type, type == ElementType.F64 ? Double.parseDouble(text) : Float.parseFloat(text));
                if (bits == floatBits(type, Double.POSITIVE_INFINITY)
                        || bits == floatBits(type, Double.NEGATIVE_INFINITY)) {
                    throw new IllegalArgumentException(
                            text + " is out of range for " + type + ". For infinity write inf");
                }
                yield bits;
            }
        };
    }

    private static long floatBits(ElementType type, double value) {
        return switch (type.size()) {
            case 2 ->
                type == ElementType.F16
                        ? Float.floatToFloat16((float) value)
                        : BFloat16.of((float) value).bits();
            case 4 -> Float.floatToRawIntBits((float) value);
            default -> Double.doubleToRawLongBits(value);
        };
    }
}
