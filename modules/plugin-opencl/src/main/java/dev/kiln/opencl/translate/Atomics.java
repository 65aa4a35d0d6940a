package dev.kiln.opencl.translate;

import static dev.kiln.opencl.spirv.Scalar.I32;
import static dev.kiln.opencl.spirv.Scalar.I64;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.opencl.spirv.Capability;
import dev.kiln.opencl.spirv.Code;
import dev.kiln.opencl.spirv.Id;
import dev.kiln.opencl.spirv.Library;
import dev.kiln.opencl.spirv.Op;
import dev.kiln.opencl.spirv.Scalar;
import dev.kiln.opencl.spirv.Value;
import java.util.List;
import java.util.function.UnaryOperator;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Atomic accesses and fences. What every device has for 32 and 64 bits is used, and the rest is a loop of swaps. */
record Atomics(Code code, Integers integers, Floats floats, Casts casts, Memory memory) {
    static final int DEVICE = 1;
    static final int WORKGROUP = 2;
    static final int SUBGROUP = 3;

    private static final int SHARED_AND_GLOBAL = 0x300;

    /** Returns the memory semantics of one of LLVM's orderings. */
    Value semantics(int ordering) {
        return code.constant(
                I32,
                switch (ordering) {
                    case LLVMAtomicOrderingAcquire -> 0x2 | SHARED_AND_GLOBAL;
                    case LLVMAtomicOrderingRelease -> 0x4 | SHARED_AND_GLOBAL;
                    case LLVMAtomicOrderingAcquireRelease -> 0x8 | SHARED_AND_GLOBAL;
                    case LLVMAtomicOrderingSequentiallyConsistent -> 0x10 | SHARED_AND_GLOBAL;
                    default -> 0;
                });
    }

    private Value scope(LLVMValueRef atomic) {
        String name = SpirvWriter.BLOCK_SCOPE;
        int block = LLVMGetSyncScopeID(LLVMGetTypeContext(LLVMTypeOf(atomic)), name, name.length());
        return code.constant(I32, LLVMGetAtomicSyncScopeID(atomic) == block ? WORKGROUP : DEVICE);
    }

    private Id word(Value pointer, Scalar type) {
        if (type.equals(I64)) {
            code.module.need(Capability.Int64Atomics);
        }
        return memory.typed(pointer, type);
    }

    void fence(LLVMValueRef fence) {
        code.effect(Op.MemoryBarrier, scope(fence), semantics(LLVMGetOrdering(fence)));
    }

    Value load(LLVMValueRef load, Value pointer, Scalar type) {
        Place place = place(pointer, type);
        Value all =
                code.emit(Op.AtomicLoad, place.whole(), place.word(), scope(load), semantics(LLVMGetOrdering(load)));
        return casts.fromBits(part(place, all), type);
    }

    void store(LLVMValueRef store, Value pointer, Value value) {
        if (value.type().bits() < Integer.SIZE) {
            update(store, LLVMGetOrdering(store), pointer, value.type(), _ -> value);
        } else {
            Value bits = casts.bits(value);
            code.effect(
                    Op.AtomicStore, word(pointer, bits.type()), scope(store), semantics(LLVMGetOrdering(store)), bits);
        }
    }

    List<Value> compareAndSwap(LLVMValueRef swap, Value pointer, Value expected, Value wanted) {
        int ordering = LLVMGetCmpXchgSuccessOrdering(swap);
        int onFailure = LLVMGetCmpXchgFailureOrdering(swap);
        // SPIR-V's ordering on failure is no stronger than that on success.
        if (onFailure != LLVMAtomicOrderingMonotonic && onFailure != ordering) {
            ordering = Math.max(Math.max(ordering, onFailure), LLVMAtomicOrderingAcquireRelease);
        }
        Value bits = casts.bits(expected);
        Value old = bits.type().bits() < Integer.SIZE
                ? update(
                        swap,
                        ordering,
                        pointer,
                        bits.type(),
                        now -> code.select(code.test(Op.IEqual, now, bits), wanted, now))
                : code.emit(
                        Op.AtomicCompareExchange,
                        bits.type(),
                        word(pointer, bits.type()),
                        scope(swap),
                        semantics(ordering),
                        semantics(onFailure),
                        casts.bits(wanted),
                        bits);
        return List.of(casts.fromBits(old, expected.type()), code.test(Op.IEqual, old, bits));
    }

    Value modify(LLVMValueRef atomic, Value pointer, Value value) {
        int operation = LLVMGetAtomicRMWBinOp(atomic);
        Op direct = direct(operation);
        if (direct == null || value.type().bits() < Integer.SIZE) {
            return update(
                    atomic, LLVMGetOrdering(atomic), pointer, value.type(), old -> combine(operation, old, value));
        }
        Value bits = casts.bits(value);
        Value old = code.emit(
                direct,
                bits.type(),
                word(pointer, bits.type()),
                scope(atomic),
                semantics(LLVMGetOrdering(atomic)),
                bits);
        return casts.fromBits(old, value.type());
    }

    private static @Nullable Op direct(int operation) {
        return switch (operation) {
            case LLVMAtomicRMWBinOpXchg -> Op.AtomicExchange;
            case LLVMAtomicRMWBinOpAdd -> Op.AtomicIAdd;
            case LLVMAtomicRMWBinOpSub -> Op.AtomicISub;
            case LLVMAtomicRMWBinOpAnd -> Op.AtomicAnd;
            case LLVMAtomicRMWBinOpOr -> Op.AtomicOr;
            case LLVMAtomicRMWBinOpXor -> Op.AtomicXor;
            case LLVMAtomicRMWBinOpMax -> Op.AtomicSMax;
            case LLVMAtomicRMWBinOpMin -> Op.AtomicSMin;
            case LLVMAtomicRMWBinOpUMax -> Op.AtomicUMax;
            case LLVMAtomicRMWBinOpUMin -> Op.AtomicUMin;
            default -> null;
        };
    }

    private Value combine(int operation, Value old, Value value) {
        return switch (operation) {
            case LLVMAtomicRMWBinOpXchg -> value;
            case LLVMAtomicRMWBinOpAdd -> code.apply(Op.IAdd, old, value);
            case LLVMAtomicRMWBinOpSub -> code.apply(Op.ISub, old, value);
            case LLVMAtomicRMWBinOpAnd -> code.apply(Op.BitwiseAnd, old, value);
            case LLVMAtomicRMWBinOpNand -> code.apply(Op.BitwiseXor, code.apply(Op.BitwiseAnd, old, value), -1);
            case LLVMAtomicRMWBinOpOr -> code.apply(Op.BitwiseOr, old, value);
            case LLVMAtomicRMWBinOpXor -> code.apply(Op.BitwiseXor, old, value);
            case LLVMAtomicRMWBinOpMax -> integers.pick(Op.SGreaterThan, old, value);
            case LLVMAtomicRMWBinOpMin -> integers.pick(Op.SLessThan, old, value);
            case LLVMAtomicRMWBinOpUMax -> integers.pick(Op.UGreaterThan, old, value);
            case LLVMAtomicRMWBinOpUMin -> integers.pick(Op.ULessThan, old, value);
            case LLVMAtomicRMWBinOpFAdd -> floats.apply(Op.FAdd, old, value);
            case LLVMAtomicRMWBinOpFSub -> floats.apply(Op.FSub, old, value);
            case LLVMAtomicRMWBinOpFMax -> floats.call(Library.FMAX, List.of(old, value));
            case LLVMAtomicRMWBinOpFMin -> floats.call(Library.FMIN, List.of(old, value));
            case LLVMAtomicRMWBinOpUIncWrap ->
                code.select(
                        code.test(Op.ULessThan, old, value), code.apply(Op.IAdd, old, 1), code.constant(old.type(), 0));
            case LLVMAtomicRMWBinOpUDecWrap -> integers.pick(Op.ULessThan, code.apply(Op.ISub, old, 1), value);
            default -> throw new Unsupported("an unusual atomicrmw", "Write it as a loop of cmpxchg");
        };
    }

    /** A value of type {@code own}, in the word that holds it. */
    private record Place(Id word, Scalar whole, Value shift, Scalar own) {}

    private Place place(Value pointer, Scalar type) {
        Scalar own = Scalar.integer(type.bits());
        if (own.bits() >= Integer.SIZE) {
            return new Place(word(pointer, own), own, code.constant(own, 0), own);
        }
        Value within = code.apply(Op.BitwiseAnd, casts.bits(pointer), 3);
        Value start = memory.offset(pointer, code.apply(Op.IMul, within, -1), false);
        return new Place(word(start, I32), I32, integers.cut(code.apply(Op.IMul, within, Byte.SIZE), I32), own);
    }

    private Value part(Place place, Value all) {
        return integers.cut(code.apply(Op.ShiftRightLogical, all, place.shift()), place.own());
    }

    /** Changes a value by swaps of its word until one succeeds, and returns what it was. */
    private Value update(LLVMValueRef atomic, int ordering, Value pointer, Scalar type, UnaryOperator<Value> change) {
        Place place = place(pointer, type);
        Scalar whole = place.whole();
        Value relaxed = semantics(LLVMAtomicOrderingMonotonic);
        Value last = code.loop(code.emit(Op.AtomicLoad, whole, place.word(), scope(atomic), relaxed), seen -> {
            Value old = part(place, seen);
            Value flips = code.apply(Op.BitwiseXor, old, casts.bits(change.apply(casts.fromBits(old, type))));
            Value placed = code.apply(Op.ShiftLeftLogical, integers.extend(flips, whole, false), place.shift());
            Value wanted = code.apply(Op.BitwiseXor, seen, placed);
            Value found = code.emit(
                    Op.AtomicCompareExchange,
                    whole,
                    place.word(),
                    scope(atomic),
                    semantics(ordering),
                    relaxed,
                    wanted,
                    seen);
            return List.of(found, code.test(Op.INotEqual, found, seen));
        });
        return casts.fromBits(part(place, last), type);
    }
}
