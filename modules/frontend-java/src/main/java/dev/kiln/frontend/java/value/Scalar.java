package dev.kiln.frontend.java.value;

import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.target.portable.IrType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value of one part: a primitive, a box or an enum constant. */
public record Scalar(Type type, Operand operand) implements Value {
    /** Takes a number as the JVM computes with it: an {@code Integer}, {@code Long}, {@code Float} or {@code Double}. */
    public static Scalar of(Number number) {
        if (number instanceof Float single) {
            return new Scalar(Type.FLOAT, new Constant(IrType.Scalar.FLOAT, Float.floatToRawIntBits(single)));
        }
        if (number instanceof Double wide) {
            return new Scalar(Type.DOUBLE, new Constant(IrType.Scalar.DOUBLE, Double.doubleToRawLongBits(wide)));
        }
        return number instanceof Long
                ? new Scalar(Type.LONG, Constant.i64(number.longValue()))
                : new Scalar(Type.INT, Constant.i32(number.intValue()));
    }

    /** Returns the {@code Integer} or the {@code Long} that it is, if that is known. */
    public @Nullable Number integer() {
        if (!(operand instanceof Constant known) || !known.type().isInteger()) {
            return null;
        }
        return known.type() == IrType.Scalar.I64 ? (Number) known.bits() : (Number) (int) known.bits();
    }

    /** Returns the primitive in a box, or the ordinal of an enum constant. */
    public Scalar unboxed() {
        return as(Type.computed(type.primitive));
    }

    /** Returns the same operand as another type that is held alike. */
    public Scalar as(Type other) {
        return new Scalar(other, operand);
    }

    @Override
    public List<Operand> parts() {
        return List.of(operand);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Scalar that && operand.equals(that.operand) && type.equals(that.type);
    }

    @Override
    public int hashCode() {
        return operand.hashCode();
    }
}
