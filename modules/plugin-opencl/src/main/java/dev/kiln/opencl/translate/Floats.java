package dev.kiln.opencl.translate;

import static dev.kiln.opencl.spirv.Scalar.BOOL;
import static dev.kiln.opencl.spirv.Scalar.F32;
import static dev.kiln.opencl.spirv.Scalar.F64;
import static dev.kiln.opencl.spirv.Scalar.I16;
import static dev.kiln.opencl.spirv.Scalar.I32;
import static dev.kiln.opencl.spirv.Scalar.I64;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.opencl.spirv.Capability;
import dev.kiln.opencl.spirv.Code;
import dev.kiln.opencl.spirv.Id;
import dev.kiln.opencl.spirv.Library;
import dev.kiln.opencl.spirv.Op;
import dev.kiln.opencl.spirv.Scalar;
import dev.kiln.opencl.spirv.Storage;
import dev.kiln.opencl.spirv.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Floating-point arithmetic. The 16-bit types are computed as float, and need nothing of the device. */
final class Floats {
    private static final int NORMAL_OR_SUBNORMAL = 0x198;

    private final Code code;
    private final Integers integers;

    Floats(Code code, Integers integers) {
        this.code = code;
        this.integers = integers;
    }

    Value bits(Value value) {
        Scalar integer = Scalar.integer(value.type().bits());
        return value.type().kind() == Scalar.Kind.FLOAT ? code.emit(Op.Bitcast, integer, value) : value.as(integer);
    }

    Value fromBits(Value bits, Scalar type) {
        return type.kind() == Scalar.Kind.FLOAT ? code.emit(Op.Bitcast, type, bits) : bits.as(type);
    }

    /** Returns a 16-bit float as a float, and anything else as it is. */
    Value widen(Value value) {
        return switch (value.type().kind()) {
            case BFLOAT ->
                fromBits(code.apply(Op.ShiftLeftLogical, integers.extend(bits(value), I32, false), Short.SIZE), F32);
            case HALF -> {
                Id slot = code.variable(code.module.type(I16));
                code.effect(Op.Store, slot, value);
                yield code.call(Library.VLOAD_HALF, F32, code.constant(I64, 0), asHalf(slot));
            }
            default -> value;
        };
    }

    private Id asHalf(Id slot) {
        code.module.need(Capability.Float16Buffer);
        return code.emit(Op.Bitcast, code.module.pointer(Storage.Function, code.module.type(Op.TypeFloat, 16)), slot);
    }

    /** Rounds to the nearest value of a type, once. */
    Value convert(Value any, Scalar to) {
        Value value = widen(any);
        return switch (to.kind()) {
            case HALF -> {
                Id slot = code.variable(code.module.type(I16));
                code.call(
                        Library.VSTORE_HALF, code.module.type(Op.TypeVoid), value, code.constant(I64, 0), asHalf(slot));
                yield code.emit(Op.Load, to, slot);
            }
            case BFLOAT -> toBfloat(value);
            default -> value.type().equals(to) ? value : code.emit(Op.FConvert, to, value);
        };
    }

    private Value toBfloat(Value value) {
        Value bits = value.type().equals(F64) ? roundedToOdd(value) : bits(value);
        Value high = code.apply(Op.ShiftRightLogical, bits, Short.SIZE);
        Value half = code.apply(Op.IAdd, code.apply(Op.BitwiseAnd, high, 1), 0x7fff);
        Value rounded = code.apply(Op.ShiftRightLogical, code.apply(Op.IAdd, bits, half), Short.SIZE);
        return integers.cut(code.select(isNan(value), code.apply(Op.BitwiseOr, high, 0x40), rounded), I16)
                .as(Scalar.BFLOAT);
    }

    /** Returns the bits of a float that a second rounding takes to where a single one would have. */
    private Value roundedToOdd(Value wide) {
        Value nearest = convert(wide, F32);
        Value back = convert(nearest, F64);
        Value tooFar =
                code.test(Op.FOrdGreaterThan, code.call(Library.FABS, F64, back), code.call(Library.FABS, F64, wide));
        Value cut = code.apply(Op.ISub, bits(nearest), integers.extend(tooFar, I32, false));
        return code.apply(Op.BitwiseOr, cut, integers.extend(code.test(Op.FOrdNotEqual, back, wide), I32, false));
    }

    Value apply(Op op, Value a, Value b) {
        return convert(code.apply(op, widen(a), widen(b)), a.type());
    }

    Value negate(Value value) {
        return value.type().kind() == Scalar.Kind.FLOAT
                ? code.emit(Op.FNegate, value.type(), value)
                : code.apply(Op.BitwiseXor, value, 0x8000);
    }

    Value call(Library function, List<Value> in) {
        List<Value> wide = in.stream().map(this::widen).toList();
        return convert(
                code.call(function, wide.getFirst().type(), wide.toArray()),
                in.getFirst().type());
    }

    private Value isNan(Value value) {
        return code.test(Op.FUnordNotEqual, value, value);
    }

    /** Takes one of LLVM's predicates. */
    Value test(int predicate, Value left, Value right) {
        Value a = widen(left);
        Value b = widen(right);
        return switch (predicate) {
            case LLVMRealPredicateFalse, LLVMRealPredicateTrue -> code.constant(BOOL, predicate);
            case LLVMRealUNO -> code.apply(Op.LogicalOr, isNan(a), isNan(b));
            case LLVMRealORD -> code.emit(Op.LogicalNot, BOOL, test(LLVMRealUNO, a, b));
            default ->
                code.test(
                        switch (predicate) {
                            case LLVMRealOEQ -> Op.FOrdEqual;
                            case LLVMRealOGT -> Op.FOrdGreaterThan;
                            case LLVMRealOGE -> Op.FOrdGreaterThanEqual;
                            case LLVMRealOLT -> Op.FOrdLessThan;
                            case LLVMRealOLE -> Op.FOrdLessThanEqual;
                            case LLVMRealONE -> Op.FOrdNotEqual;
                            case LLVMRealUEQ -> Op.FUnordEqual;
                            case LLVMRealUGT -> Op.FUnordGreaterThan;
                            case LLVMRealUGE -> Op.FUnordGreaterThanEqual;
                            case LLVMRealULT -> Op.FUnordLessThan;
                            case LLVMRealULE -> Op.FUnordLessThanEqual;
                            default -> Op.FUnordNotEqual;
                        },
                        a,
                        b);
        };
    }

    Value toInteger(Value value, Scalar to, boolean signed) {
        return integers.cut(code.emit(signed ? Op.ConvertFToS : Op.ConvertFToU, to.holder(), widen(value)), to);
    }

    Value fromInteger(Value value, Scalar to, boolean signed) {
        // A float holds every integer that is finite as a half. A bfloat has more range.
        Scalar exact =
                to.equals(F64) || (to.equals(Scalar.BFLOAT) && value.type().bits() > 24) ? F64 : F32;
        Value held = integers.extend(value, value.type().holder(), signed);
        return convert(code.emit(signed ? Op.ConvertSToF : Op.ConvertUToF, exact, held), to);
    }

    /** Returns the result of one of LLVM's intrinsics, such as {@code minimum}, or null for another. */
    @Nullable
    Value intrinsic(String name, Scalar result, List<Value> in) {
        Value a = in.getFirst();
        return switch (name) {
            case "minimum" -> extreme(Op.FOrdLessThan, Op.BitwiseOr, a, in.getLast());
            case "maximum" -> extreme(Op.FOrdGreaterThan, Op.BitwiseAnd, a, in.getLast());
            case "minnum" -> call(Library.FMIN, in);
            case "maxnum" -> call(Library.FMAX, in);
            case "fmuladd" -> call(Library.FMA, in);
            case "roundeven", "nearbyint" -> call(Library.RINT, in);
            case "powi", "ldexp" ->
                call(
                        name.equals("powi") ? Library.POWN : Library.LDEXP,
                        List.of(a, integers.resize(in.getLast(), I32, true)));
            case "fptosi.sat", "fptoui.sat" -> saturate(widen(a), result, name.equals("fptosi.sat"));
            default -> Library.named(name).map(function -> call(function, in)).orElse(null);
        };
    }

    /** Returns the fraction and the exponent, as {@code frexp} does. */
    List<Value> split(Value value, Scalar exponentType) {
        Value plain = isInClasses(value, NORMAL_OR_SUBNORMAL);
        Value exponent = code.apply(Op.IAdd, code.call(Library.ILOGB, I32, widen(value)), 1);
        exponent = code.select(plain, exponent, code.constant(I32, 0));
        Value fraction = call(Library.LDEXP, List.of(value, code.apply(Op.IMul, exponent, -1)));
        return List.of(fraction, integers.resize(exponent, exponentType, true));
    }

    /** Equal numbers differ at most in the sign of a zero. A sum passes a NaN on. */
    private Value extreme(Op better, Op signs, Value left, Value right) {
        Value a = widen(left);
        Value b = widen(right);
        Value equal = fromBits(code.apply(signs, bits(a), bits(b)), a.type());
        Value chosen = code.select(code.test(Op.FOrdEqual, a, b), equal, code.select(code.test(better, a, b), a, b));
        return convert(code.select(test(LLVMRealUNO, a, b), code.apply(Op.FAdd, a, b), chosen), left.type());
    }

    private Value saturate(Value value, Scalar to, boolean signed) {
        long most = signed ? to.mask() >>> 1 : to.mask();
        double limit = Math.scalb(1.0, signed ? to.bits() - 1 : to.bits());
        Value result = toInteger(value, to, signed);
        result = code.select(
                code.test(Op.FOrdGreaterThanEqual, value, number(value, limit)), code.constant(to, most), result);
        Value low = code.test(Op.FOrdLessThanEqual, value, number(value, signed ? -limit : 0));
        return code.select(isNan(value), code.constant(to, 0), code.select(low, code.constant(to, ~most), result));
    }

    private Value number(Value like, double value) {
        return code.constant(
                like.type(),
                like.type().equals(F32) ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value));
    }

    /** Tests for the classes in a mask of {@code llvm.is.fpclass}. Each is a range of the number's bits. */
    Value isInClasses(Value value, long classes) {
        Scalar type = value.type();
        int fraction = type.equals(F64) ? 52 : type.equals(F32) ? 23 : type.equals(Scalar.HALF) ? 10 : 7;
        long sign = 1L << (type.bits() - 1);
        long normal = 1L << fraction;
        long infinite = sign - normal;
        long[] starts = {0, 1, normal, infinite, infinite + 1, infinite + normal / 2, sign};
        int[] positive = {6, 7, 8, 9, 0, 1};
        int[] negative = {5, 4, 3, 2, 0, 1};
        Value bits = bits(value);
        Value result = code.constant(BOOL, 0);
        for (int range = 0; range < positive.length; range++) {
            for (long side : new long[] {0, sign}) {
                if ((classes >>> (side == 0 ? positive : negative)[range] & 1) != 0) {
                    Value offset = code.apply(Op.ISub, bits, side + starts[range]);
                    result = code.apply(
                            Op.LogicalOr, result, code.test(Op.ULessThan, offset, starts[range + 1] - starts[range]));
                }
            }
        }
        return result;
    }
}
