package dev.kiln.frontend.java.intrinsic;

import static dev.kiln.frontend.java.bytecode.Library.GPU_ATOMICS;
import static dev.kiln.frontend.java.intrinsic.Intrinsic.Effect.UPDATES_ATOMICALLY;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.intrinsic.Intrinsic.Handler;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.Atomic;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Types;
import dev.kiln.frontend.java.value.Value;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.List;

/** The atomic operations that are one instruction. {@code GpuAtomics} writes the others in Java, with these. */
final class Atomics {
    private Atomics() {}

    static void addTo(Table table) {
        for (var view : Types.VIEWS.entrySet()) {
            TypeKind kind = view.getValue();
            if (Primitives.isNarrow(kind)) {
                continue;
            }
            ClassDesc element = kind.upperBound();
            ClassDesc array = element.arrayType();
            Atomic add = Primitives.isFloating(kind) ? Atomic.FADD : Atomic.ADD;
            table.add(
                    MethodRef.of(GPU_ATOMICS, "atomicAdd", element, view.getKey(), CD_long, element),
                    updating(add),
                    UPDATES_ATOMICALLY);
            update(table, "atomicAdd", element, add);
            update(table, "atomicExchange", element, Atomic.XCHG);
            if (!Primitives.isFloating(kind)) {
                access(table, array, CD_int, element);
                access(table, view.getKey(), CD_long, element);
                update(table, "atomicMin", element, Atomic.MIN);
                update(table, "atomicMax", element, Atomic.MAX);
                update(table, "atomicAnd", element, Atomic.AND);
                update(table, "atomicOr", element, Atomic.OR);
                update(table, "atomicXor", element, Atomic.XOR);
            }
            table.add(
                    MethodRef.of(GPU_ATOMICS, "atomicCompareAndExchange", element, array, CD_int, element, element),
                    Atomics::compareAndExchange,
                    UPDATES_ATOMICALLY);
            table.add(
                    MethodRef.of(GPU_ATOMICS, "atomicCompareAndSet", CD_boolean, array, CD_int, element, element),
                    Atomics::compareAndSet,
                    UPDATES_ATOMICALLY);
        }
    }

    /** A load counts as an update: what it reads is memory that threads write, if only under another name. */
    private static void access(Table table, ClassDesc holder, ClassDesc index, ClassDesc element) {
        table.add(MethodRef.of(GPU_ATOMICS, "atomicGet", element, holder, index), Access.LOAD, UPDATES_ATOMICALLY);
        table.add(
                MethodRef.of(GPU_ATOMICS, "atomicSet", CD_void, holder, index, element),
                Access.STORE,
                UPDATES_ATOMICALLY);
    }

    private enum Access implements Handler {
        LOAD,
        STORE;

        @Override
        public Value write(CallSite call) {
            Operand address = call.address(call.array(0), call.scalar(1));
            if (this == STORE) {
                call.ir().atomicStore(call.scalar(2).operand(), address);
                return Placeholder.UNSET;
            }
            Type element = call.array(0).type().element();
            return new Scalar(element, call.ir().atomicLoad(element.parts.getFirst(), address));
        }
    }

    private static void update(Table table, String name, ClassDesc element, Atomic operation) {
        table.add(
                MethodRef.of(GPU_ATOMICS, name, element, element.arrayType(), CD_int, element),
                updating(operation),
                UPDATES_ATOMICALLY);
    }

    /** Only addition knows a floating-point number. The others take its bits. */
    private static Handler updating(Atomic operation) {
        return call -> {
            Arithmetic arithmetic = call.arithmetic();
            Operand address = call.address(call.array(0), call.scalar(1));
            Scalar value = call.scalar(2);
            Scalar operand = operation == Atomic.FADD ? value : arithmetic.rawBits(value);
            var old = new Scalar(operand.type(), call.ir().atomic(operation, address, operand.operand()));
            return arithmetic.reinterpret(old, value.type());
        };
    }

    private static Value compareAndSet(CallSite call) {
        return call.arithmetic().fromFlag(call.ir().extract(swap(call), List.of(1)));
    }

    private static Value compareAndExchange(CallSite call) {
        Type type = call.scalar(3).type();
        var old = new Scalar(type.isWide() ? Type.LONG : Type.INT, call.ir().extract(swap(call), List.of(0)));
        return call.arithmetic().reinterpret(old, type);
    }

    private static Operand swap(CallSite call) {
        Operand address = call.address(call.array(0), call.scalar(1));
        Operand value = call.arithmetic().rawBits(call.scalar(3)).operand();
        return call.ir()
                .compareExchange(
                        address, call.arithmetic().rawBits(call.scalar(2)).operand(), value);
    }
}
