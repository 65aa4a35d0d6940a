package dev.kiln.frontend.java.ir;

import dev.kiln.target.portable.IrType;
import org.jspecify.annotations.Nullable;

/** A number or the null pointer. The bits of an integer are its signed value, and those of a flag are 0 or 1. */
public record Constant(IrType.Scalar type, long bits) implements Operand {
    public static final Constant TRUE = new Constant(IrType.Scalar.I1, 1);
    public static final Constant FALSE = new Constant(IrType.Scalar.I1, 0);

    public Constant {
        int unused = Long.SIZE - type.bits();
        bits = type == IrType.Scalar.I1 ? bits & 1 : (bits << unused) >> unused;
    }

    public static Constant of(boolean flag) {
        return flag ? TRUE : FALSE;
    }

    public static Constant i32(int value) {
        return new Constant(IrType.Scalar.I32, value);
    }

    public static Constant i64(long value) {
        return new Constant(IrType.Scalar.I64, value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Constant that && type == that.type && bits == that.bits;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(bits);
    }
}
