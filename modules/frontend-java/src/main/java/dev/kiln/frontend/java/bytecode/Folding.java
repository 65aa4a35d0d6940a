package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.TypeKind;

/** Java's operators on known numbers, each an {@code Integer}, a {@code Long}, a {@code Float} or a {@code Double}. */
public final class Folding {
    private Folding() {}

    /**
     * Applies a binary operator or a comparison.
     *
     * @throws ArithmeticException for an integer division by zero
     */
    public static Number apply(Operator operator, Number left, Number right) {
        if (left instanceof Float || left instanceof Double) {
            double a = left.doubleValue();
            double b = right.doubleValue();
            if (operator.isComparison()) {
                return a < b ? -1 : a > b ? 1 : a == b ? 0 : operator.unordered();
            }
            // A double has bits enough that rounding twice gives the float result.
            return convert(floating(operator, a, b), left instanceof Float ? TypeKind.FLOAT : TypeKind.DOUBLE);
        }
        if (operator.isComparison()) {
            return Long.compare(left.longValue(), right.longValue());
        }
        boolean wide = left instanceof Long;
        long a = !wide && operator == Operator.SHIFT_RIGHT_UNSIGNED
                ? Integer.toUnsignedLong(left.intValue())
                : left.longValue();
        return convert(integral(operator, a, right.longValue(), wide ? 63 : 31), wide ? TypeKind.LONG : TypeKind.INT);
    }

    private static double floating(Operator operator, double a, double b) {
        return switch (operator) {
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> a / b;
            case REMAINDER -> a % b;
            default -> throw new IllegalArgumentException("an operand has the wrong type");
        };
    }

    private static long integral(Operator operator, long a, long b, int shiftMask) {
        return switch (operator) {
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> a / b;
            case REMAINDER -> a % b;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case SHIFT_LEFT -> a << (b & shiftMask);
            case SHIFT_RIGHT -> a >> (b & shiftMask);
            case SHIFT_RIGHT_UNSIGNED -> a >>> (b & shiftMask);
            case NEGATE, COMPARE, COMPARE_NAN_GREATER ->
                throw new IllegalArgumentException(operator + " is not binary");
        };
    }

    public static Number convert(Number value, TypeKind type) {
        return switch (type) {
            case BOOLEAN -> Integer.valueOf(value.intValue() & 1);
            case BYTE -> Integer.valueOf(value.byteValue());
            case SHORT -> Integer.valueOf(value.shortValue());
            case CHAR -> Integer.valueOf(value.intValue() & 0xffff);
            case INT -> Integer.valueOf(value.intValue());
            case LONG -> Long.valueOf(value.longValue());
            case FLOAT -> Float.valueOf(value.floatValue());
            case DOUBLE -> Double.valueOf(value.doubleValue());
            case REFERENCE, VOID -> throw new IllegalArgumentException("a number is expected");
        };
    }
}
