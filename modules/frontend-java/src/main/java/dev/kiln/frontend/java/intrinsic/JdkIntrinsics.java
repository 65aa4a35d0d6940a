package dev.kiln.frontend.java.intrinsic;

import static dev.kiln.frontend.java.bytecode.Library.MATH;
import static dev.kiln.frontend.java.bytecode.Library.STRICT_MATH;
import static dev.kiln.frontend.java.intrinsic.Table.llvm;
import static dev.kiln.frontend.java.ir.LlvmIntrinsic.*;
import static java.lang.constant.ConstantDescs.*;

import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Operator;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.intrinsic.Intrinsic.Handler;
import dev.kiln.frontend.java.ir.LlvmIntrinsic;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.Binary;
import dev.kiln.frontend.java.ir.Operations.Cast;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.List;

/**
 * The JDK's methods that are an LLVM operation or less. The rest of its arithmetic is compiled from the JDK's own
 * bytecode, so {@code Math.sin} is {@code StrictMath.sin} on every device and needs no vendor's library.
 */
final class JdkIntrinsics {
    static final Table TABLE = new Table();

    static {
        for (ClassDesc math : List.of(MATH, STRICT_MATH)) {
            add(math, "sqrt", llvm(SQRT), CD_double, CD_double);
            add(math, "floor", llvm(FLOOR), CD_double, CD_double);
            add(math, "ceil", llvm(CEIL), CD_double, CD_double);
            add(math, "rint", llvm(RINT), CD_double, CD_double);
        }
        integral(TypeKind.INT);
        integral(TypeKind.LONG);
        floating(Type.FLOAT, Type.INT, "floatToRawIntBits", "floatToIntBits", "intBitsToFloat");
        floating(Type.DOUBLE, Type.LONG, "doubleToRawLongBits", "doubleToLongBits", "longBitsToDouble");
        add(CD_Float, "floatToFloat16", JdkIntrinsics::toHalf, CD_short, CD_float);
        add(CD_Float, "float16ToFloat", JdkIntrinsics::fromHalf, CD_float, CD_short);
        for (TypeKind kind : Primitives.ALL) {
            box(kind);
        }
        objects();
    }

    private JdkIntrinsics() {}

    private static void add(ClassDesc owner, String name, Handler handler, ClassDesc result, ClassDesc... parameters) {
        TABLE.add(MethodRef.of(owner, name, result, parameters), handler);
    }

    private static void integral(TypeKind kind) {
        ClassDesc type = kind.upperBound();
        ClassDesc box = Primitives.box(kind);
        for (ClassDesc owner : List.of(MATH, STRICT_MATH, box)) {
            add(owner, "min", extreme(SMIN), type, type, type);
            add(owner, "max", extreme(SMAX), type, type, type);
        }
        add(MATH, "abs", llvm(ABS), type, type);
        add(STRICT_MATH, "abs", llvm(ABS), type, type);
        add(box, "bitCount", counting(CTPOP), CD_int, type);
        add(box, "numberOfLeadingZeros", counting(CTLZ), CD_int, type);
        add(box, "numberOfTrailingZeros", counting(CTTZ), CD_int, type);
        add(box, "reverse", llvm(BITREVERSE), type, type);
        add(box, "reverseBytes", llvm(BSWAP), type, type);
        add(box, "divideUnsigned", dividing(Binary.UDIV), type, type, type);
        add(box, "remainderUnsigned", dividing(Binary.UREM), type, type, type);
    }

    private static void floating(Type number, Type bits, String toRawBits, String toBits, String fromBits) {
        ClassDesc type = number.symbol;
        ClassDesc box = Primitives.box(number.primitive);
        for (ClassDesc owner : List.of(MATH, STRICT_MATH, box)) {
            add(owner, "min", llvm(MINIMUM), type, type, type);
            add(owner, "max", llvm(MAXIMUM), type, type, type);
        }
        for (ClassDesc math : List.of(MATH, STRICT_MATH)) {
            add(math, "abs", llvm(FABS), type, type);
            add(math, "fma", llvm(FMA), type, type, type, type);
        }
        // StrictMath's takes every NaN as positive.
        add(MATH, "copySign", llvm(COPYSIGN), type, type, type);
        add(
                box,
                "isNaN",
                call -> call.arithmetic().fromFlag(call.arithmetic().isNaN(call.scalar(0))),
                CD_boolean,
                type);
        add(box, toRawBits, reinterpreting(bits), bits.symbol, type);
        add(box, toBits, call -> call.arithmetic().bits(call.scalar(0)), bits.symbol, type);
        add(box, fromBits, reinterpreting(number), type, bits.symbol);
    }

    private static void box(TypeKind kind) {
        Type box = Type.box(kind);
        add(box.symbol, "valueOf", call -> call.scalar(0).as(box), box.symbol, kind.upperBound());
        for (TypeKind wanted : Primitives.ALL) {
            if (wanted == kind || (isNumber(kind) && isNumber(wanted))) {
                ClassDesc result = wanted.upperBound();
                add(
                        box.symbol,
                        result.displayName() + "Value",
                        call -> call.arithmetic().convert(call.scalar(0).unboxed(), wanted),
                        result);
            }
        }
    }

    /** Returns whether a primitive's box extends {@link Number}. */
    private static boolean isNumber(TypeKind kind) {
        return kind != TypeKind.BOOLEAN && kind != TypeKind.CHAR;
    }

    private static void objects() {
        add(CD_Enum, "ordinal", call -> call.scalar(0).unboxed(), CD_int);
        add(
                CD_Enum,
                "compareTo",
                call -> call.arithmetic()
                        .binary(
                                Operator.SUBTRACT,
                                call.scalar(0).unboxed(),
                                call.scalar(1).unboxed()),
                CD_int,
                CD_Enum);
        var objects = ClassDesc.of("java.util.Objects");
        add(objects, "requireNonNull", JdkIntrinsics::nonNull, CD_Object, CD_Object);
        add(objects, "checkIndex", JdkIntrinsics::checkIndex, CD_int, CD_int, CD_int);
        add(objects, "checkIndex", JdkIntrinsics::checkIndex, CD_long, CD_long, CD_long);
    }

    private static Value nonNull(CallSite call) {
        return call.nonNull(call.arguments().getFirst());
    }

    private static Value checkIndex(CallSite call) {
        call.checkIndex(call.scalar(0), call.scalar(1), IndexOutOfBoundsException.class);
        return call.scalar(0);
    }

    /** Known operands give a known result, which can then be the length of an array. */
    private static Handler extreme(LlvmIntrinsic intrinsic) {
        return call -> {
            Number a = call.scalar(0).integer();
            Number b = call.scalar(1).integer();
            if (a == null || b == null) {
                return Table.apply(intrinsic, call);
            }
            return call.scalar((a.longValue() < b.longValue()) == (intrinsic == SMIN) ? 0 : 1);
        };
    }

    private static Handler counting(LlvmIntrinsic intrinsic) {
        return call -> call.arithmetic().convert(Table.apply(intrinsic, call), TypeKind.INT);
    }

    private static Handler dividing(Binary operation) {
        return call -> {
            call.checkDivisor(call.scalar(1));
            return call.arithmetic().divide(operation, call.scalar(0), call.scalar(1));
        };
    }

    private static Handler reinterpreting(Type to) {
        return call -> call.arithmetic().reinterpret(call.scalar(0), to);
    }

    private static Value fromHalf(CallSite call) {
        Operand bits = call.ir().cast(Cast.TRUNC, call.scalar(0).operand(), IrType.Scalar.I16);
        Operand half = call.ir().cast(Cast.BITCAST, bits, IrType.Scalar.HALF);
        return new Scalar(Type.FLOAT, call.ir().cast(Cast.FPEXT, half, IrType.Scalar.FLOAT));
    }

    /** Devices differ in the NaN that they convert to, so that one is built from the bits. */
    private static Value toHalf(CallSite call) {
        Arithmetic numbers = call.arithmetic();
        Scalar x = call.scalar(0);
        Operand rounded = call.ir().cast(Cast.FPTRUNC, x.operand(), IrType.Scalar.HALF);
        Operand half = call.ir().cast(Cast.BITCAST, rounded, IrType.Scalar.I16);
        Scalar bits = numbers.rawBits(x);
        Scalar sign = numbers.binary(Operator.SHIFT_LEFT, numbers.binary(Operator.SHIFT_RIGHT, bits, 31), 15);
        Scalar payload = numbers.binary(Operator.AND, numbers.binary(Operator.SHIFT_RIGHT, bits, 13), 0x3ff);
        Scalar nan = numbers.binary(Operator.OR, numbers.binary(Operator.OR, sign, payload), 0x7e00);
        return numbers.select(
                numbers.isNaN(x), nan, new Scalar(Type.INT, Storage.widen(call.ir(), TypeKind.SHORT, half)));
    }
}
