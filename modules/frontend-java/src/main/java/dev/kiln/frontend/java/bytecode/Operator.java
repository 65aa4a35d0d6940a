package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.Opcode;

/** What an arithmetic instruction does, whatever the type of its operands. */
public enum Operator {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    NEGATE,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SHIFT_RIGHT_UNSIGNED,
    AND,
    OR,
    XOR,
    /** Gives -1, 0 or 1, and -1 if an operand is NaN. */
    COMPARE,
    /** Likewise, but 1 if an operand is NaN. */
    COMPARE_NAN_GREATER;

    public static Operator of(Opcode opcode) {
        return switch (opcode) {
            case IADD, LADD, FADD, DADD -> ADD;
            case ISUB, LSUB, FSUB, DSUB -> SUBTRACT;
            case IMUL, LMUL, FMUL, DMUL -> MULTIPLY;
            case IDIV, LDIV, FDIV, DDIV -> DIVIDE;
            case IREM, LREM, FREM, DREM -> REMAINDER;
            case INEG, LNEG, FNEG, DNEG -> NEGATE;
            case ISHL, LSHL -> SHIFT_LEFT;
            case ISHR, LSHR -> SHIFT_RIGHT;
            case IUSHR, LUSHR -> SHIFT_RIGHT_UNSIGNED;
            case IAND, LAND -> AND;
            case IOR, LOR -> OR;
            case IXOR, LXOR -> XOR;
            case LCMP, FCMPL, DCMPL -> COMPARE;
            case FCMPG, DCMPG -> COMPARE_NAN_GREATER;
            default -> throw new IllegalArgumentException(opcode + " is no arithmetic");
        };
    }

    public boolean isShift() {
        return this == SHIFT_LEFT || this == SHIFT_RIGHT || this == SHIFT_RIGHT_UNSIGNED;
    }

    public boolean isComparison() {
        return this == COMPARE || this == COMPARE_NAN_GREATER;
    }

    public boolean divides() {
        return this == DIVIDE || this == REMAINDER;
    }

    /** Returns what a comparison gives if an operand is NaN. */
    public int unordered() {
        return this == COMPARE ? -1 : 1;
    }
}
