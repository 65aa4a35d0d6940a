package dev.kiln.frontend.java.value;

import static dev.kiln.target.portable.IrType.Scalar.I32;

import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.bytecode.Operator;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.LlvmIntrinsic;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.Binary;
import dev.kiln.frontend.java.ir.Operations.Cast;
import dev.kiln.frontend.java.ir.Operations.FloatTest;
import dev.kiln.frontend.java.ir.Operations.IntTest;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.TypeKind;
import java.util.List;

/**
 * Java's operators, comparisons and conversions, with its answers where LLVM leaves them undefined. Known integers give
 * known results. Nothing here can fail: the caller checks a divisor.
 */
public final class Arithmetic {
    private final Builder ir;

    public Arithmetic(Builder ir) {
        this.ir = ir;
    }

    public Scalar negate(Scalar value) {
        return value.type().isFloating()
                ? new Scalar(value.type(), ir.negate(value.operand()))
                : binary(Operator.SUBTRACT, (Scalar) Value.zero(value.type()), value);
    }

    /** Applies any binary operator but a comparison and the floating-point remainder. */
    public Scalar binary(Operator operator, Scalar left, Scalar right) {
        Number a = left.integer();
        Number b = right.integer();
        if (a != null && b != null && !(operator.divides() && b.longValue() == 0)) {
            return Scalar.of(Folding.apply(operator, a, b));
        }
        boolean floating = left.type().isFloating();
        return switch (operator) {
            case ADD -> apply(floating ? Binary.FADD : Binary.ADD, left, right.operand());
            case SUBTRACT -> apply(floating ? Binary.FSUB : Binary.SUB, left, right.operand());
            case MULTIPLY -> apply(floating ? Binary.FMUL : Binary.MUL, left, right.operand());
            case DIVIDE -> floating ? apply(Binary.FDIV, left, right.operand()) : divide(Binary.SDIV, left, right);
            case REMAINDER -> divide(Binary.SREM, left, right);
            case SHIFT_LEFT -> shift(Binary.SHL, left, right);
            case SHIFT_RIGHT -> shift(Binary.ASHR, left, right);
            case SHIFT_RIGHT_UNSIGNED -> shift(Binary.LSHR, left, right);
            case AND -> apply(Binary.AND, left, right.operand());
            case OR -> apply(Binary.OR, left, right.operand());
            case XOR -> apply(Binary.XOR, left, right.operand());
            case NEGATE, COMPARE, COMPARE_NAN_GREATER ->
                throw new IllegalArgumentException(operator + " is not binary");
        };
    }

    public Scalar binary(Operator operator, Scalar left, int right) {
        return binary(operator, left, Scalar.of(right));
    }

    private Scalar apply(Binary operation, Scalar left, Operand right) {
        return new Scalar(left.type(), ir.binary(operation, left.operand(), right));
    }

    private Scalar shift(Binary operation, Scalar value, Scalar distance) {
        Scalar masked = binary(Operator.AND, distance, value.type().isWide() ? 63 : 31);
        return apply(operation, value, value.type().isWide() ? toLong(masked) : masked.operand());
    }

    /** Divides. The machine never sees 0 or, when signed, -1 as a divisor: on a CPU either can kill the process. */
    public Scalar divide(Binary operation, Scalar dividend, Scalar divisor) {
        Number known = divisor.integer();
        if (known != null && known.longValue() != 0 && known.longValue() != -1) {
            return apply(operation, dividend, divisor.operand());
        }
        var one = new Constant(dividend.type().parts.getFirst(), 1);
        boolean signed = operation == Binary.SDIV || operation == Binary.SREM;
        Operand shifted = signed ? ir.binary(Binary.ADD, divisor.operand(), one) : divisor.operand();
        Operand awkward = ir.compare(IntTest.ULE, shifted, one);
        Scalar result = apply(operation, dividend, ir.select(awkward, one, divisor.operand()));
        return operation == Binary.SDIV ? select(awkward, negate(dividend), result) : result;
    }

    /** Returns the flag for a relation between two integers or addresses, which is a constant if it is known. */
    public Operand compare(Relation relation, Operand left, Operand right) {
        if (left instanceof Constant a && right instanceof Constant b) {
            return Constant.of(relation.holds(Long.compare(a.bits(), b.bits())));
        }
        IntTest test = switch (relation) {
            case EQ -> IntTest.EQ;
            case NE -> IntTest.NE;
            case LT -> IntTest.SLT;
            case GE -> IntTest.SGE;
            case GT -> IntTest.SGT;
            case LE -> IntTest.SLE;
        };
        return ir.compare(test, left, right);
    }

    public Operand compare(Relation relation, Scalar left, int right) {
        return compare(relation, left.operand(), Constant.i32(right));
    }

    /** Returns the flag for a relation between zero and what a three-way comparison of two numbers would give. */
    public Operand compare(Relation relation, Operator comparison, Scalar left, Scalar right) {
        if (!left.type().isFloating()) {
            return compare(relation, left.operand(), right.operand());
        }
        boolean ofNaN = relation.holds(comparison.unordered());
        FloatTest test = switch (relation) {
            case EQ -> ofNaN ? FloatTest.UEQ : FloatTest.OEQ;
            case NE -> ofNaN ? FloatTest.UNE : FloatTest.ONE;
            case LT -> ofNaN ? FloatTest.ULT : FloatTest.OLT;
            case GE -> ofNaN ? FloatTest.UGE : FloatTest.OGE;
            case GT -> ofNaN ? FloatTest.UGT : FloatTest.OGT;
            case LE -> ofNaN ? FloatTest.ULE : FloatTest.OLE;
        };
        return ir.compare(test, left.operand(), right.operand());
    }

    /** Returns -1, 0 or 1. */
    public Scalar threeWay(Operator comparison, Scalar left, Scalar right) {
        Scalar above = fromFlag(compare(Relation.GT, comparison, left, right));
        return select(compare(Relation.LT, comparison, left, right), Scalar.of(-1), above);
    }

    /** Returns the flag for two enum constants being one, or for two primitives being equal as their wrappers would be. */
    public Operand equal(Scalar left, Scalar right) {
        return compare(Relation.EQ, bits(left).operand(), bits(right).operand());
    }

    public Operand not(Operand flag) {
        return flag instanceof Constant known
                ? Constant.of(known.bits() == 0)
                : ir.binary(Binary.XOR, flag, Constant.TRUE);
    }

    /** The second flag may be poison where the first is clear. */
    public Operand both(Operand first, Operand second) {
        return second instanceof Constant known
                ? (known.bits() != 0 ? first : second)
                : ir.select(first, second, Constant.FALSE);
    }

    public Operand any(List<Operand> flags) {
        Operand any = Constant.FALSE;
        for (Operand flag : flags) {
            if (flag.equals(Constant.TRUE)) {
                return flag;
            }
            if (!flag.equals(Constant.FALSE)) {
                any = any.equals(Constant.FALSE) ? flag : ir.binary(Binary.OR, any, flag);
            }
        }
        return any;
    }

    public Scalar convert(Scalar value, TypeKind to) {
        TypeKind from = value.type().primitive;
        Number known = value.integer();
        if (known != null) {
            return Scalar.of(Folding.convert(known, to));
        }
        if (from == to) {
            return value;
        }
        IrType.Scalar source = Storage.scalarType(from);
        IrType.Scalar target = Storage.scalarType(to);
        if (Primitives.isNarrow(to)) {
            Operand narrow = ir.cast(Cast.TRUNC, convert(value, TypeKind.INT).operand(), target);
            return new Scalar(Type.INT, Storage.widen(ir, to, narrow));
        }
        if (source.isFloating() && target.isInteger()) {
            return new Scalar(Type.computed(to), LlvmIntrinsic.saturate(ir, value.operand(), target));
        }
        boolean wider = target.bits() > source.bits();
        Cast cast;
        if (source.isFloating()) {
            cast = wider ? Cast.FPEXT : Cast.FPTRUNC;
        } else {
            cast = target.isFloating() ? Cast.SITOFP : wider ? Cast.SEXT : Cast.TRUNC;
        }
        return new Scalar(Type.computed(to), ir.cast(cast, value.operand(), target));
    }

    /** Returns an {@code int} or a {@code long} as an {@code i64}. */
    public Operand toLong(Scalar value) {
        return convert(value, TypeKind.LONG).operand();
    }

    public Scalar fromFlag(Operand flag) {
        return flag instanceof Constant known
                ? Scalar.of((int) known.bits())
                : new Scalar(Type.INT, ir.cast(Cast.ZEXT, flag, I32));
    }

    public Scalar select(Operand flag, Scalar ifSet, Scalar otherwise) {
        return new Scalar(ifSet.type(), ir.select(flag, ifSet.operand(), otherwise.operand()));
    }

    /** Returns the bits of a floating-point number, and an integer as it is. */
    public Scalar rawBits(Scalar value) {
        return reinterpret(value, value.type().isWide() ? Type.LONG : Type.INT);
    }

    /** Like {@link #rawBits}, but every NaN has the same bits. */
    public Scalar bits(Scalar value) {
        if (!value.type().isFloating()) {
            return value;
        }
        Scalar nan = value.type().isWide()
                ? Scalar.of(Double.doubleToLongBits(Double.NaN))
                : Scalar.of(Float.floatToIntBits(Float.NaN));
        return select(isNaN(value), nan, rawBits(value));
    }

    public Operand isNaN(Scalar value) {
        return ir.compare(
                FloatTest.UNO, value.operand(), new Constant(value.type().parts.getFirst(), 0));
    }

    public Scalar reinterpret(Scalar value, Type to) {
        return value.type().equals(to)
                ? value
                : new Scalar(to, ir.cast(Cast.BITCAST, value.operand(), to.parts.getFirst()));
    }
}
