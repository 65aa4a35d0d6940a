package dev.kiln.frontend.java.intrinsic;

import static dev.kiln.frontend.java.bytecode.Library.GPU;
import static dev.kiln.frontend.java.bytecode.Library.GPU_MATH;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.Operation;
import java.lang.classfile.TypeKind;
import org.jspecify.annotations.Nullable;

/** The methods of {@code Gpu} that are there for speed alone. It is one handler, so that a cold start links no lambdas. */
enum Tuning implements Intrinsic.Handler {
    COPY128,
    DOT4,
    UNROLL,
    UNROLL_TIMES;

    private static final int MAX_TIMES = 64;

    static void addTo(Table table) {
        table.add(MethodRef.of(GPU, "copy128", CD_void, CD_Object, CD_long, CD_Object, CD_long), COPY128);
        table.add(MethodRef.of(GPU_MATH, "dot4", CD_int, CD_int, CD_int, CD_int), DOT4);
        table.add(MethodRef.of(GPU, "unroll", CD_void), UNROLL);
        table.add(MethodRef.of(GPU, "unroll", CD_void, CD_int), UNROLL_TIMES);
    }

    @Override
    public Value write(CallSite call) {
        return switch (this) {
            case COPY128 -> copy128(call);
            case DOT4 ->
                new Scalar(
                        Type.INT,
                        call.ir()
                                .callForResult(
                                        Operation.DOT4.basic(),
                                        call.scalar(0).operand(),
                                        call.scalar(1).operand(),
                                        call.scalar(2).operand()));
            case UNROLL -> unroll(call, 0);
            case UNROLL_TIMES -> unrollTimes(call);
        };
    }

    private static Value copy128(CallSite call) {
        IrType.Scalar fromElement = elementOf(call.arguments().get(0));
        IrType.Scalar toElement = elementOf(call.arguments().get(2));
        if (fromElement == null || toElement == null) {
            call.refuse(
                    "Gpu.copy128 copies between arrays and views of primitive numbers, and buffers, views and shared arrays"
                            + " of Half or BFloat16, in one dimension. Pass a row, use a local short[], or copy one by one");
        } else {
            int bits = IrType.Scalar.BITS128.bits();
            Operand from = call.addressOfRange(call.array(0), call.scalar(1), bits / fromElement.bits());
            Operand to = call.addressOfRange(call.array(2), call.scalar(3), bits / toElement.bits());
            call.noteWrite(call.array(2));
            call.ir().copy128(from, fromElement, to, toElement);
        }
        return Placeholder.UNSET;
    }

    /** Other bits than 0 and 1 must not get into a boolean. */
    private static IrType.@Nullable Scalar elementOf(Value value) {
        Type element = value instanceof ArrayValue ? value.type().element() : Type.NONE;
        if (element.is(Type.Kind.RECORD) && Storage.elementType(element).isFloat()) {
            return IrType.Scalar.I16;
        }
        return element.isPrimitive() && element.primitive != TypeKind.BOOLEAN
                ? Storage.scalarType(element.primitive)
                : null;
    }

    private static Value unrollTimes(CallSite call) {
        Number times = call.scalar(0).integer();
        if (times == null) {
            call.refuseForWantOfConstant("Gpu.unroll needs a constant. Pass a literal, or no argument");
        } else if (times.intValue() < 1 || times.intValue() > MAX_TIMES) {
            call.refuse("Gpu.unroll takes from 1 to " + MAX_TIMES + " copies, not " + times
                    + ". With no argument it unrolls the whole loop");
        } else {
            unroll(call, times.intValue());
        }
        return Placeholder.UNSET;
    }

    private static Value unroll(CallSite call, int times) {
        if (!call.isInLoop()) {
            call.warn(
                    "Gpu.unroll acts on the loop that it is in, and this method has none here. Put it in the loop's body");
        }
        call.ir().call(Operation.HINT_UNROLL.basic(), Constant.i32(times));
        return Placeholder.UNSET;
    }
}
