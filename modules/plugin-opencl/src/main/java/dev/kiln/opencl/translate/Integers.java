package dev.kiln.opencl.translate;

import static dev.kiln.opencl.spirv.Scalar.BOOL;
import static dev.kiln.opencl.spirv.Scalar.I64;

import dev.kiln.opencl.spirv.Code;
import dev.kiln.opencl.spirv.Library;
import dev.kiln.opencl.spirv.Op;
import dev.kiln.opencl.spirv.Scalar;
import dev.kiln.opencl.spirv.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arithmetic on integers of 1 to 64 bits, which is done in the usual widths. */
final class Integers {
    private final Code code;

    Integers(Code code) {
        this.code = code;
    }

    /** Returns an integer in one of the usual types, which is no narrower than its own. */
    Value extend(Value value, Scalar to, boolean signed) {
        Scalar from = value.type();
        if (from.equals(BOOL)) {
            return code.select(value, code.constant(to, signed ? -1 : 1), code.constant(to, 0));
        }
        Value held = value.as(from.holder());
        int spare = held.type().bits() - from.bits();
        if (signed && spare > 0) {
            held = code.apply(Op.ShiftRightArithmetic, code.apply(Op.ShiftLeftLogical, held, spare), spare);
        }
        return held.type().equals(to) ? held : code.emit(signed ? Op.SConvert : Op.UConvert, to, held);
    }

    private Value held(Value value, boolean signed) {
        return extend(value, value.type().holder(), signed);
    }

    /** Keeps the low bits of one of the usual integers. */
    Value cut(Value value, Scalar to) {
        if (to.equals(BOOL)) {
            return code.test(Op.INotEqual, code.apply(Op.BitwiseAnd, value, 1), 0);
        }
        Value held = value.type().equals(to.holder()) ? value : code.emit(Op.UConvert, to.holder(), value);
        return (to.bits() == to.holder().bits() ? held : code.apply(Op.BitwiseAnd, held, to.mask())).as(to);
    }

    Value resize(Value value, Scalar to, boolean signed) {
        if (value.type().equals(to)) {
            return value;
        }
        return cut(to.bits() > value.type().bits() ? extend(value, to.holder(), signed) : held(value, false), to);
    }

    /** Takes one of SPIR-V's operations on two integers. */
    Value apply(Op op, Value a, Value b) {
        if (a.type().equals(BOOL) && (op == Op.BitwiseAnd || op == Op.BitwiseOr || op == Op.BitwiseXor)) {
            return code.apply(
                    op == Op.BitwiseAnd ? Op.LogicalAnd : op == Op.BitwiseOr ? Op.LogicalOr : Op.LogicalNotEqual, a, b);
        }
        boolean signed = op == Op.SDiv || op == Op.SRem;
        Value left = held(a, signed || op == Op.ShiftRightArithmetic);
        Value right = held(b, signed);
        if (op == Op.ShiftLeftLogical || op == Op.ShiftRightLogical || op == Op.ShiftRightArithmetic) {
            // SPIR-V has no freeze, so a shift that is too long must have some result.
            right = code.apply(Op.BitwiseAnd, right, left.type().bits() - 1);
        } else if (signed || op == Op.UDiv || op == Op.UMod) {
            right = code.select(traps(left, right, signed), code.constant(right.type(), 1), right);
        }
        return cut(code.apply(op, left, right), a.type());
    }

    /** A GPU gives such a division some result, where a CPU would end the process. */
    private Value traps(Value dividend, Value divisor, boolean signed) {
        Value byZero = code.test(Op.IEqual, divisor, 0);
        if (!signed) {
            return byZero;
        }
        Value least = code.test(Op.IEqual, dividend, 1L << (dividend.type().bits() - 1));
        return code.apply(Op.LogicalOr, byZero, code.apply(Op.LogicalAnd, least, code.test(Op.IEqual, divisor, -1)));
    }

    Value apply(Op op, Value a, long b) {
        return apply(op, a, code.constant(a.type(), b));
    }

    /** Takes one of SPIR-V's comparisons of integers, for pointers too. */
    Value test(Op op, Value a, Value b) {
        if (a.type().kind() == Scalar.Kind.POINTER) {
            return code.test(op, code.emit(Op.ConvertPtrToU, I64, a), code.emit(Op.ConvertPtrToU, I64, b));
        }
        boolean signed = op.name().startsWith("S");
        return code.test(op, held(a, signed), held(b, signed));
    }

    private Value isNegative(Value value) {
        return test(Op.SLessThan, value, code.constant(value.type(), 0));
    }

    /** Returns the first value if it passes a comparison with the second, and else the second. */
    Value pick(Op comparison, Value a, Value b) {
        return code.select(test(comparison, a, b), a, b);
    }

    /** Returns the result of one of LLVM's intrinsics, such as {@code smin} or {@code uadd.sat}, or null for another. */
    @Nullable
    Value intrinsic(String name, Scalar result, List<Value> in) {
        Value a = in.getFirst();
        Value b = in.get(Math.min(1, in.size() - 1));
        int bits = a.type().bits();
        Scalar holder = a.type().holder();
        return switch (name) {
            case "smin" -> pick(Op.SLessThan, a, b);
            case "smax" -> pick(Op.SGreaterThan, a, b);
            case "umin" -> pick(Op.ULessThan, a, b);
            case "umax" -> pick(Op.UGreaterThan, a, b);
            case "abs" -> code.select(isNegative(a), apply(Op.ISub, code.constant(result, 0), a), a);
            case "ctpop" -> cut(code.call(Library.POPCOUNT, holder, held(a, false)), result);
            case "ctlz" ->
                cut(code.apply(Op.ISub, code.call(Library.CLZ, holder, held(a, false)), holder.bits() - bits), result);
            case "cttz" ->
                cut(code.call(Library.CTZ, holder, code.apply(Op.BitwiseOr, held(a, false), ~result.mask())), result);
            case "bswap" -> reverse(a, Byte.SIZE);
            case "bitreverse" -> reverse(a, 1);
            case "fshl" -> funnel(Op.ShiftLeftLogical, a, Op.ShiftRightLogical, b, in.get(2));
            case "fshr" -> funnel(Op.ShiftRightLogical, b, Op.ShiftLeftLogical, a, in.get(2));
            case "scmp", "ucmp" -> {
                Op less = name.equals("scmp") ? Op.SLessThan : Op.ULessThan;
                yield apply(Op.ISub, resize(test(less, b, a), result, false), resize(test(less, a, b), result, false));
            }
            case "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat" -> {
                List<Value> exact = withOverflow(name.substring(0, 4), a, b);
                long most = result.mask() >>> 1;
                Value limit = name.startsWith("s")
                        ? code.select(isNegative(a), code.constant(result, ~most), code.constant(result, most))
                        : code.constant(result, name.equals("uadd.sat") ? -1 : 0);
                yield code.select(exact.getLast(), limit, exact.getFirst());
            }
            default -> null;
        };
    }

    /** Returns the result of {@code sadd}, {@code umul} or one of their kin, and whether it has wrapped round. */
    List<Value> withOverflow(String name, Value a, Value b) {
        Value result = apply(name.endsWith("add") ? Op.IAdd : name.endsWith("sub") ? Op.ISub : Op.IMul, a, b);
        return List.of(
                result,
                switch (name) {
                    case "uadd" -> test(Op.ULessThan, result, a);
                    case "usub" -> test(Op.ULessThan, a, b);
                    case "sadd" -> code.apply(Op.LogicalNotEqual, test(Op.SLessThan, result, a), isNegative(b));
                    case "ssub" -> code.apply(Op.LogicalNotEqual, test(Op.SGreaterThan, result, a), isNegative(b));
                    default -> productOverflows(a, b, result, name.equals("smul"));
                });
    }

    private Value productOverflows(Value a, Value b, Value product, boolean signed) {
        Value left = extend(a, I64, signed);
        Value right = extend(b, I64, signed);
        Value low = code.apply(Op.IMul, left, right);
        Value high = code.call(signed ? Library.S_MUL_HI : Library.U_MUL_HI, I64, left, right);
        Value fill = signed ? code.apply(Op.ShiftRightArithmetic, low, Long.SIZE - 1) : code.constant(I64, 0);
        return code.apply(
                Op.LogicalOr,
                code.test(Op.INotEqual, high, fill),
                code.test(Op.INotEqual, low, extend(product, I64, signed)));
    }

    /** Swaps ever larger neighbours, from groups of this many bits. */
    private Value reverse(Value value, int smallest) {
        Value bits = held(value, false);
        int width = bits.type().bits();
        for (int group = smallest; group < width; group *= 2) {
            long lows = Long.divideUnsigned(-1L, (1L << group) + 1);
            bits = code.apply(
                    Op.BitwiseOr,
                    code.apply(Op.ShiftLeftLogical, code.apply(Op.BitwiseAnd, bits, lows), group),
                    code.apply(Op.BitwiseAnd, code.apply(Op.ShiftRightLogical, bits, group), lows));
        }
        return cut(code.apply(Op.ShiftRightLogical, bits, width - value.type().bits()), value.type());
    }

    /** The second value moves in two steps, so that no shift is by the whole width. */
    private Value funnel(Op forth, Value first, Op back, Value second, Value distance) {
        int bits = first.type().bits();
        if (bits == 1) {
            return first;
        }
        Value by = apply(Op.UMod, distance, bits);
        Value rest = apply(Op.ISub, code.constant(by.type(), bits - 1), by);
        return apply(Op.BitwiseOr, apply(forth, first, by), apply(back, apply(back, second, 1), rest));
    }
}
