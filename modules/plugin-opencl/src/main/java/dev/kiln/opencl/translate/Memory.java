package dev.kiln.opencl.translate;

import static dev.kiln.opencl.spirv.Scalar.I64;
import static dev.kiln.opencl.spirv.Scalar.I8;
import static org.bytedeco.llvm.global.LLVM.LLVMAddrSpaceCast;

import dev.kiln.opencl.spirv.Code;
import dev.kiln.opencl.spirv.Enumerant;
import dev.kiln.opencl.spirv.Id;
import dev.kiln.opencl.spirv.Op;
import dev.kiln.opencl.spirv.Scalar;
import dev.kiln.opencl.spirv.Storage;
import dev.kiln.opencl.spirv.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Addresses, and accesses that are not atomic. */
record Memory(Code code, Integers integers, Casts casts) {
    Value offset(Value pointer, Value bytes, boolean inBounds) {
        return code.emit(inBounds ? Op.InBoundsPtrAccessChain : Op.PtrAccessChain, pointer.type(), pointer, bytes);
    }

    private Value offset(Value pointer, long bytes) {
        return bytes == 0 ? pointer : offset(pointer, code.constant(I64, bytes), true);
    }

    /** Returns a pointer to bytes as one to a type. */
    Id typed(Value pointer, Scalar type) {
        return code.module.type(type).equals(code.module.type(I8))
                ? pointer.id()
                : code.emit(Op.Bitcast, code.module.pointer(pointer.type().storage(), code.module.type(type)), pointer);
    }

    List<Value> load(Value pointer, List<Types.Part> parts, int alignment, boolean isVolatile) {
        List<Value> values = new ArrayList<>();
        for (Types.Part part : parts) {
            long at = byteOf(part);
            Scalar type = part.type();
            Scalar unit = unitOf(type);
            List<Value> units = new ArrayList<>();
            for (int bit = 0; bit < type.bits(); bit += unit.bits()) {
                long offset = at + bit / Byte.SIZE;
                units.add(code.emit(
                        Op.Load,
                        unit,
                        typed(offset(pointer, offset), unit),
                        access(isVolatile),
                        aligned(alignment, offset)));
            }
            values.add(
                    unit.equals(type)
                            ? units.getFirst()
                            : casts.reinterpret(units, type, 1).getFirst());
        }
        return values;
    }

    void store(Value pointer, List<Types.Part> parts, List<Value> values, int alignment, boolean isVolatile) {
        for (int i = 0; i < parts.size(); i++) {
            long offset = byteOf(parts.get(i));
            Value value = values.get(i);
            Scalar unit = unitOf(value.type());
            for (Value piece : unit.equals(value.type())
                    ? List.of(value)
                    : casts.reinterpret(
                            List.of(value), unit, Math.ceilDiv(value.type().bits(), unit.bits()))) {
                code.effect(
                        Op.Store,
                        typed(offset(pointer, offset), unit),
                        piece,
                        access(isVolatile),
                        aligned(alignment, offset));
                offset++;
            }
        }
    }

    /** An integer of an unusual width goes byte by byte. */
    private static Scalar unitOf(Scalar type) {
        return type.bits() == type.holder().bits() ? type : I8;
    }

    private static long byteOf(Types.Part part) {
        if (part.bit() % Byte.SIZE != 0) {
            throw new Unsupported("a vector in memory whose elements are not whole bytes", "Cast it to an integer");
        }
        return part.bit() / Byte.SIZE;
    }

    private static Enumerant access(boolean isVolatile) {
        return isVolatile ? Enumerant.VOLATILE_ALIGNED : Enumerant.ALIGNED;
    }

    private static int aligned(int alignment, long offset) {
        return (int) Long.lowestOneBit(alignment | offset);
    }

    /** The driver's optimiser knows these loops for what they are. */
    void fill(Value to, Value value, Value length) {
        forEachByte(length, index -> code.effect(Op.Store, offset(to, index, true), value));
    }

    void copy(Value to, Value from, Value length) {
        code.effect(Op.CopyMemorySized, to, from, length);
    }

    void move(Value to, Value from, Value length) {
        Scalar generic = Scalar.pointer(Storage.Generic);
        Value upwards = integers.test(
                Op.ULessThan,
                casts.convert(LLVMAddrSpaceCast, to, generic),
                casts.convert(LLVMAddrSpaceCast, from, generic));
        Value last = code.apply(Op.ISub, integers.extend(length, I64, false), 1);
        forEachByte(length, count -> {
            Value index = code.select(upwards, count, code.apply(Op.ISub, last, count));
            code.effect(Op.Store, offset(to, index, true), code.emit(Op.Load, I8, offset(from, index, true)));
        });
    }

    private void forEachByte(Value length, Consumer<Value> action) {
        Value end = integers.extend(length, I64, false);
        code.onlyIf(
                code.test(Op.INotEqual, end, 0),
                () -> code.loop(code.constant(I64, 0), index -> {
                    action.accept(index);
                    Value next = code.apply(Op.IAdd, index, 1);
                    return List.of(next, code.test(Op.ULessThan, next, end));
                }));
    }
}
