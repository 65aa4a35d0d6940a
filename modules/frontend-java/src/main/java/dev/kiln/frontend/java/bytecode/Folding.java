package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.Opcode;
import java.util.Locale;

/** Java's operators on known numbers, each an {@code Integer}, a {@code Long}, a {@code Float} or a {@code Double}. */
public final class Folding {
    private Folding() {}

    /**
     * Applies a binary operator or a comparison.
     *
     * @throws ArithmeticException for an integer division by zero
     */
    public static Number apply(Opcode opcode, Number left, Number right) {
        String operator = opcode.name().substring(1);
        if (left instanceof Float || left instanceof Double) {
            double a = left.doubleValue();
            double b = right.doubleValue();
            if (operator.startsWith("CMP")) {
                return a < b ? -1 : a > b ? 1 : a == b ? 0 : operator.equals("CMPL") ? -1 : 1;
            }
            // A double has bits enough that rounding twice gives the float result.
            return convert(floating(operator, a, b), left instanceof Float ? Primitive.FLOAT : Primitive.DOUBLE);
        }
        if (opcode == Opcode.LCMP) {
            return Long.compare(left.longValue(), right.longValue());
        }
        boolean wide = left instanceof Long;
        long a = opcode == Opcode.IUSHR ? Integer.toUnsignedLong(left.intValue()) : left.longValue();
        return convert(integral(operator, a, right.longValue(), wide ? 63 : 31), wide ? Primitive.LONG : Primitive.INT);
    }

    private static double floating(String operator, double a, double b) {
        return switch (operator) {
            case "ADD" -> a + b;
            case "SUB" -> a - b;
            case "MUL" -> a * b;
            case "DIV" -> a / b;
            default -> a % b;
        };
    }

    private static long integral(String operator, long a, long b, int shiftMask) {
        return switch (operator) {
            case "ADD" -> a + b;
            case "SUB" -> a - b;
            case "MUL" -> a * b;
            case "DIV" -> a / b;
            case "REM" -> a % b;
            case "AND" -> a & b;
            case "OR" -> a | b;
            case "XOR" -> a ^ b;
            case "SHL" -> a << (b & shiftMask);
            case "SHR" -> a >> (b & shiftMask);
            default -> a >>> (b & shiftMask);
        };
    }

    public static Number convert(Number value, Primitive type) {
        return switch (type) {
            case BOOLEAN -> Integer.valueOf(value.intValue() & 1);
            case BYTE -> Integer.valueOf(value.byteValue());
            case SHORT -> Integer.valueOf(value.shortValue());
            case CHAR -> Integer.valueOf(value.intValue() & 0xffff);
            case INT -> Integer.valueOf(value.intValue());
            case LONG -> Long.valueOf(value.longValue());
            case FLOAT -> Float.valueOf(value.floatValue());
            case DOUBLE -> Double.valueOf(value.doubleValue());
        };
    }

    /** Returns the last two letters of a branch's name in lower case, such as {@code lt}. */
    public static String relation(Opcode branch) {
        String name = branch.name();
        return name.substring(name.length() - 2).toLowerCase(Locale.ROOT);
    }

    /** Returns whether a relation holds between two numbers whose comparison gave this sign. */
    public static boolean holds(String relation, int sign) {
        return switch (relation) {
            case "eq" -> sign == 0;
            case "ne" -> sign != 0;
            case "lt" -> sign < 0;
            case "ge" -> sign >= 0;
            case "gt" -> sign > 0;
            default -> sign <= 0;
        };
    }
}
