package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;

import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.intrinsic.Printf;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.LlvmIntrinsic;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The local arrays that a kernel creates. Each {@code new} in the source has one piece of memory. */
final class NewArrays {
    private static final int MAX_LOCAL_BYTES = 32 << 10;
    private static final int MAX_LOCAL_ROWS = 64;

    private final BlockTranslator code;
    private final Builder ir;

    NewArrays(BlockTranslator code) {
        this.code = code;
        ir = code.ir;
    }

    void allocate(Instruction instruction) {
        ClassDesc array = Operands.newArrayType(instruction);
        ClassDesc innermost = array;
        List<Scalar> lengths = new ArrayList<>();
        for (int i = 0; i < Operands.dimensions(instruction); i++) {
            lengths.addFirst(code.pop(Type.INT));
            innermost = innermost.componentType();
        }
        Type element = code.program.types.of(innermost);
        if (array.equals(CD_Object.arrayType()) && Printf.isCalledFrom(code.method.code)) {
            code.push(Aggregate.arguments(List.of()));
        } else if (!element.isPrimitive()
                && (element.parts.isEmpty() || element.is(Type.Kind.VIEW) || lengths.size() > 1 || !hasInitializer())) {
            code.push(code.refuse(innermost.equals(CD_String) ? Refusals.STRING : Refusals.ARRAY_OF_OBJECTS, array));
        } else {
            code.push(local(element, lengths));
        }
    }

    /** Returns whether the array being created has its elements listed. Otherwise they would be null. */
    private boolean hasInitializer() {
        return code.method.code.opcode(code.index + 1) == Opcode.DUP
                && code.method.code.opcode(code.index + 2) == Opcode.ICONST_0;
    }

    private Value local(Type element, List<Scalar> lengths) {
        List<Integer> known = knownLengths("a local array", element, lengths, MAX_LOCAL_BYTES);
        if (known == null) {
            return Placeholder.REFUSED;
        }
        Origin origin = Origin.local(code.index);
        List<Value> slots = code.frame.slots;
        for (int i = 0; i < slots.size(); i++) {
            if (slots.get(i).origins().contains(origin)) {
                slots.set(i, Placeholder.unusable(Refusals.STALE_ARRAY));
            }
        }
        return zeroed(element, known, "array" + code.index, Set.of(origin));
    }

    private ArrayValue zeroed(Type innermost, List<Integer> lengths, String name, Set<Origin> origins) {
        int length = lengths.getFirst();
        Type element = innermost;
        for (int i = 1; i < lengths.size(); i++) {
            element = Type.array(element);
        }
        code.program.spend(100);
        Storage storage = code.program.storage(element);
        var whole = new IrType.Array(length, storage.form());
        Register address = code.method.writer.stackSlot(name, whole, code.place());
        if (element.isPrimitive()) {
            LlvmIntrinsic.zeroBytes(ir, address, length * Storage.size(element));
        } else if (lengths.size() == 1) {
            ir.store(new Operand.Zero(whole), address);
        } else {
            for (int i = 0; i < length; i++) {
                ArrayValue row = zeroed(innermost, lengths.subList(1, lengths.size()), name + "." + i, origins);
                Operand slot = ir.address(storage.form(), address, Constant.i64(i));
                ir.store(storage.pack(ir, row), slot);
            }
        }
        return new ArrayValue(Type.array(element), address, Constant.i32(length), origins);
    }

    /** Returns the lengths, or null after refusing them. */
    private @Nullable List<Integer> knownLengths(String what, Type element, List<Scalar> lengths, int limit) {
        List<Integer> all = new ArrayList<>();
        long count = 1;
        for (Scalar length : lengths) {
            Number known = length.integer();
            if (known == null) {
                code.method.unit.refuseForWantOfConstant(code.place(), Refusals.arrayLength(what));
                return null;
            }
            if (count > MAX_LOCAL_ROWS) {
                code.refuse(Refusals.rows(MAX_LOCAL_ROWS));
                return null;
            }
            count *= known.intValue();
            if (known.intValue() < 0 || count * Storage.size(element) > limit) {
                code.refuse(Refusals.arraySize(what, limit));
                return null;
            }
            all.add(known.intValue());
        }
        return all;
    }
}
