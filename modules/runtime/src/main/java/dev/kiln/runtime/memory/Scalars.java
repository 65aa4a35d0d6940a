package dev.kiln.runtime.memory;

import static dev.kiln.target.ElementType.BF16;
import static dev.kiln.target.ElementType.F16;
import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.F64;
import static dev.kiln.target.ElementType.I1;
import static dev.kiln.target.ElementType.I16;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I64;
import static dev.kiln.target.ElementType.I8;

import dev.kiln.gpu.BFloat16;
import dev.kiln.target.ElementType;
import dev.kiln.target.internal.Boxes;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Java's values as the bits of an element type. */
@SuppressWarnings("IfChainToSwitch") // A type switch spins a class when it first runs.
public final class Scalars {
    private Scalars() {}

    /** Returns the type of a boxed primitive or an enum constant, else null. */
    public static @Nullable ElementType typeOf(Object value) {
        if (value instanceof Integer || value instanceof Enum) {
            return I32;
        } else if (value instanceof Float) {
            return F32;
        } else if (value instanceof Long) {
            return I64;
        } else if (value instanceof Double) {
            return F64;
        } else if (value instanceof Short || value instanceof Character) {
            return I16;
        } else if (value instanceof Byte) {
            return I8;
        }
        return value instanceof Boolean ? I1 : null;
    }

    /** Returns the bits of a value that {@link #typeOf} knows. */
    public static long bitsOf(Object value) {
        return Boxes.bitsOf(value);
    }

    /** Returns whether a Java value of one type can stand for another type. Java holds 16-bit floats as shorts. */
    public static boolean fills(ElementType java, ElementType wanted) {
        return java == wanted
                || (java.size() == wanted.size()
                        && java.size() <= 2
                        && java.layout().isEmpty()
                        && wanted.layout().isEmpty());
    }

    /** Returns whether a kernel that expects one type of element can use a buffer of another. */
    public static boolean holds(ElementType buffer, ElementType wanted) {
        return buffer == wanted || (fills(buffer, wanted) && !wanted.isFloat());
    }

    /** Returns the boxed primitive that has these bits. */
    public static Object box(Class<?> primitive, long bits) {
        return switch (primitive.getName()) {
            case "boolean" -> Boolean.valueOf((byte) bits != 0);
            case "byte" -> Byte.valueOf((byte) bits);
            case "short" -> Short.valueOf((short) bits);
            case "char" -> Character.valueOf((char) bits);
            case "int" -> Integer.valueOf((int) bits);
            case "float" -> Float.valueOf(Float.intBitsToFloat((int) bits));
            case "double" -> Double.valueOf(Double.longBitsToDouble(bits));
            default -> Long.valueOf(bits);
        };
    }

    /** Returns the type that holds a primitive in a struct. */
    public static ElementType typeHolding(Class<?> primitive) {
        return Objects.requireNonNull(typeOf(box(primitive, 0)));
    }

    /** Returns the primitive that a type holds, or null if it holds none. */
    public static @Nullable Class<?> primitiveOf(ElementType type) {
        for (Class<?> primitive :
                List.of(boolean.class, byte.class, short.class, int.class, long.class, float.class, double.class)) {
            if (typeHolding(primitive) == type) {
                return primitive;
            }
        }
        return null;
    }

    public static boolean isNarrowFloat(ElementType type) {
        return type == F16 || type == BF16;
    }

    /** Rounds floats to {@code f16} or {@code bf16}. */
    public static short[] narrow(float[] values, ElementType type) {
        short[] bits = new short[values.length];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = narrow(values[i], type);
        }
        return bits;
    }

    private static short narrow(float value, ElementType type) {
        return type == F16 ? Float.floatToFloat16(value) : BFloat16.of(value).bits();
    }

    public static void widen(short[] bits, ElementType type, float[] values) {
        for (int i = 0; i < bits.length; i++) {
            values[i] = type == F16 ? Float.float16ToFloat(bits[i]) : new BFloat16(bits[i]).toFloat();
        }
    }

    public static long elementsIn(long bytes, ElementType type) {
        if (bytes % type.size() != 0) {
            throw new IllegalArgumentException(bytes + " bytes are not a whole number of " + type);
        }
        return bytes / type.size();
    }

    /** Converts a whole number, which may be the signed or the unsigned reading of an integer type. */
    public static long convert(long value, ElementType type) {
        if (type.layout().isPresent() && value != 0) {
            throw new IllegalArgumentException("records can be filled only with 0, not " + value + ". Use copyFrom");
        }
        if (type.isFloat()) {
            return type == F32 ? Float.floatToRawIntBits((float) value) : convert((double) value, type);
        }
        int bits = 8 * type.size();
        if (type == I1 ? value >>> 1 != 0 : bits < 64 && (value < -(1L << (bits - 1)) || value >= 1L << bits)) {
            throw new IllegalArgumentException(value + " does not fit in " + type);
        }
        return value;
    }

    public static long convert(double value, ElementType type) {
        if (type == F64) {
            return Double.doubleToRawLongBits(value);
        } else if (type == F32) {
            return Float.floatToRawIntBits((float) value);
        } else if (type == F16) {
            return Float.floatToFloat16((float) value);
        } else if (type == BF16) {
            return Double.isNaN(value) ? 0x7fc0 : narrow((float) value, type) & 0xffff;
        }
        if (value != Math.rint(value) || Math.abs(value) >= 0x1p63) {
            throw new IllegalArgumentException(value + " does not fit in " + type);
        }
        return convert((long) value, type);
    }

    /** Returns the width of the stores that fill elements with a value. Equal halves need only the narrower ones. */
    static int patternBytes(long bits, ElementType type) {
        return (int) bits == (int) (bits >>> 32) ? Math.min(type.alignment(), Integer.BYTES) : type.alignment();
    }
}
