package dev.kiln.frontend.java.ir;

/** The variants of LLVM's instructions. Each constant is named as LLVM spells it. */
public final class Operations {
    private Operations() {}

    /** An operation on two numbers of one type. */
    public enum Binary {
        ADD,
        SUB,
        MUL,
        SDIV,
        SREM,
        UDIV,
        UREM,
        AND,
        OR,
        XOR,
        SHL,
        ASHR,
        LSHR,
        FADD,
        FSUB,
        FMUL,
        FDIV;

        boolean isFloating() {
            return compareTo(FADD) >= 0;
        }
    }

    /** A comparison of integers or pointers: signed or unsigned. */
    public enum IntTest {
        EQ,
        NE,
        SLT,
        SGE,
        SGT,
        SLE,
        ULE,
        UGE
    }

    /** A comparison of floating-point numbers: an ordered one is false of NaN, and an unordered one true. */
    public enum FloatTest {
        OEQ,
        ONE,
        OLT,
        OGE,
        OGT,
        OLE,
        UEQ,
        UNE,
        ULT,
        UGE,
        UGT,
        ULE,
        UNO
    }

    /** A conversion. */
    public enum Cast {
        TRUNC,
        ZEXT,
        SEXT,
        FPTRUNC,
        FPEXT,
        SITOFP,
        BITCAST,
        PTRTOINT,
        ADDRSPACECAST
    }

    /** An atomic update that gives the old value. */
    public enum Atomic {
        ADD,
        FADD,
        MIN,
        MAX,
        AND,
        OR,
        XOR,
        XCHG
    }
}
