package dev.kiln.target.portable;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One step of the integer arithmetic by which a launch works out a length. Its operands are the numbers of earlier steps,
 * or 0 where it takes fewer than three. Every value is sign-extended from its width, so a true flag is -1.
 *
 * @param bits the width of its result
 * @param value what its operation's comment says, or 0
 */
public record Step(Op op, int bits, long value, int a, int b, int c) {
    /** Those with no comment are LLVM's of the same name. A kernel table stores the names. */
    public enum Op {
        /** The value. */
        CONSTANT(0),
        /** The integer that starts at the value, in the packed arguments. */
        ARGUMENT(0),
        /** The threads of a block along the axis that the value names. */
        BLOCK(0),
        /** Likewise, the blocks of the grid. */
        GRID(0),
        /** The lanes of a subgroup. */
        SUBGROUP(0),
        TRUNC(1),
        SEXT(1),
        /** The value is the width of the operand. */
        ZEXT(1),
        ABS(1),
        CTLZ(1),
        CTTZ(1),
        CTPOP(1),
        ADD(2),
        SUB(2),
        MUL(2),
        SDIV(2),
        SREM(2),
        UDIV(2),
        UREM(2),
        AND(2),
        OR(2),
        XOR(2),
        SHL(2),
        ASHR(2),
        LSHR(2),
        SMIN(2),
        SMAX(2),
        EQ(2),
        NE(2),
        SLT(2),
        SLE(2),
        SGT(2),
        SGE(2),
        ULE(2),
        UGE(2),
        SELECT(3);

        public final int operands;

        Op(int operands) {
            this.operands = operands;
        }

        public boolean divides() {
            return this == SDIV || this == SREM || this == UDIV || this == UREM;
        }
    }

    public int operand(int index) {
        return index == 0 ? a : index == 1 ? b : c;
    }

    /** Returns the result for the operands' values, of which no divisor is 0. A step with no operands narrows {@code x}. */
    public long apply(long x, long y, long z) {
        int unused = Long.SIZE - bits;
        long mask = -1L >>> unused;
        long whole = switch (op) {
            case CONSTANT -> value;
            case ARGUMENT, BLOCK, GRID, SUBGROUP, TRUNC, SEXT -> x;
            case ZEXT -> x & (-1L >>> (Long.SIZE - value));
            case ABS -> x < 0 ? -x : x;
            case CTLZ -> Long.numberOfLeadingZeros(x & mask) - unused;
            case CTTZ -> Math.min(Long.numberOfTrailingZeros(x), bits);
            case CTPOP -> Long.bitCount(x & mask);
            case ADD -> x + y;
            case SUB -> x - y;
            case MUL -> x * y;
            case SDIV -> x / y;
            case SREM -> x % y;
            case UDIV -> Long.divideUnsigned(x & mask, y & mask);
            case UREM -> Long.remainderUnsigned(x & mask, y & mask);
            case AND -> x & y;
            case OR -> x | y;
            case XOR -> x ^ y;
            case SHL -> x << y;
            case ASHR -> x >> y;
            case LSHR -> (x & mask) >>> y;
            case SMIN -> Math.min(x, y);
            case SMAX -> Math.max(x, y);
            case EQ -> x == y ? 1 : 0;
            case NE -> x != y ? 1 : 0;
            case SLT -> x < y ? 1 : 0;
            case SLE -> x <= y ? 1 : 0;
            case SGT -> x > y ? 1 : 0;
            case SGE -> x >= y ? 1 : 0;
            case ULE -> Long.compareUnsigned(x, y) <= 0 ? 1 : 0;
            case UGE -> Long.compareUnsigned(x, y) >= 0 ? 1 : 0;
            case SELECT -> x != 0 ? y : z;
        };
        return (whole << unused) >> unused;
    }

    static Step parse(String text) {
        String[] words = text.split(" ", -1);
        Op op = Op.valueOf(words[0].toUpperCase(Locale.ROOT));
        int[] operands = new int[3];
        for (int i = 0; i < op.operands; i++) {
            operands[i] = Integer.parseInt(words[3 + i]);
        }
        return new Step(
                op, Integer.parseInt(words[1]), Long.parseLong(words[2]), operands[0], operands[1], operands[2]);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Step that
                && op == that.op
                && bits == that.bits
                && value == that.value
                && a == that.a
                && b == that.b
                && c == that.c;
    }

    @Override
    public int hashCode() {
        return 31 * (31 * (31 * (31 * op.hashCode() + Long.hashCode(value)) + a) + b) + c;
    }

    /** Returns the operation, the width, the value and the operands: {@code mul 32 0 1 2}. */
    @Override
    public String toString() {
        var text = new StringBuilder(op.name().toLowerCase(Locale.ROOT));
        text.append(' ').append(bits).append(' ').append(value);
        for (int i = 0; i < op.operands; i++) {
            text.append(' ').append(operand(i));
        }
        return text.toString();
    }

    static List<Step> parseList(String line) {
        List<Step> steps = new ArrayList<>();
        for (String step : line.split(",", -1)) {
            steps.add(parse(step));
        }
        return steps;
    }

    static String format(List<Step> steps) {
        var line = new StringJoiner(",");
        for (Step step : steps) {
            line.add(step.toString());
        }
        return line.toString();
    }
}
