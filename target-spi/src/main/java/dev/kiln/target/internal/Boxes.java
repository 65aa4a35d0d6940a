package dev.kiln.target.internal;

/** The wrappers of Java's primitives. */
@SuppressWarnings("IfChainToSwitch") // A type switch spins a class when it first runs.
public final class Boxes {
    private Boxes() {}

    public static boolean isBox(Class<?> type) {
        return type == Integer.class
                || type == Float.class
                || type == Long.class
                || type == Double.class
                || type == Boolean.class
                || type == Short.class
                || type == Byte.class
                || type == Character.class;
    }

    /** Returns whether Java widens one primitive type to another. Each is given by its descriptor. */
    public static boolean widens(String from, String to) {
        String order = from.equals("C") ? "CIJFD" : "BSIJFD";
        return order.contains(from) && order.indexOf(from) < order.indexOf(to);
    }

    /** Returns the bits of a boxed primitive, or the ordinal of an enum constant. */
    @SuppressWarnings("EnumOrdinal") // Kernels see an enum as its ordinal.
    public static long bitsOf(Object value) {
        if (value instanceof Float number) {
            return Float.floatToRawIntBits(number);
        } else if (value instanceof Double number) {
            return Double.doubleToRawLongBits(number);
        } else if (value instanceof Number number) {
            return number.longValue();
        } else if (value instanceof Character character) {
            return character;
        } else if (value instanceof Enum<?> constant) {
            return constant.ordinal();
        }
        return (Boolean) value ? 1 : 0;
    }
}
