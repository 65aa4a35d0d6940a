package dev.kiln.frontend.java.bytecode;

import java.lang.classfile.Opcode;

/** What a conditional branch tests. */
public enum Relation {
    EQ,
    NE,
    LT,
    GE,
    GT,
    LE;

    public static Relation of(Opcode branch) {
        return switch (branch) {
            case IFEQ, IF_ICMPEQ, IF_ACMPEQ, IFNULL -> EQ;
            case IFNE, IF_ICMPNE, IF_ACMPNE, IFNONNULL -> NE;
            case IFLT, IF_ICMPLT -> LT;
            case IFGE, IF_ICMPGE -> GE;
            case IFGT, IF_ICMPGT -> GT;
            case IFLE, IF_ICMPLE -> LE;
            default -> throw new IllegalArgumentException(branch + " has no condition");
        };
    }

    /** Returns whether an instruction is a branch that compares one {@code int} with zero. */
    public static boolean isWithZero(Opcode opcode) {
        return switch (opcode) {
            case IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE -> true;
            default -> false;
        };
    }

    /** Returns whether it holds between two numbers whose comparison gave this sign. */
    public boolean holds(int sign) {
        return switch (this) {
            case EQ -> sign == 0;
            case NE -> sign != 0;
            case LT -> sign < 0;
            case GE -> sign >= 0;
            case GT -> sign > 0;
            case LE -> sign <= 0;
        };
    }
}
