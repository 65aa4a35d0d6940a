package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_int;

import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Storage;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The elements and lengths of arrays and views. */
final class ArrayOps {
    private final BlockTranslator code;
    private final Builder ir;

    ArrayOps(BlockTranslator code) {
        this.code = code;
        ir = code.ir;
    }

    void length() {
        ArrayValue array = asArray(code.pop());
        code.push(array != null ? array.length() : BlockTranslator.standIn(CD_int));
    }

    void load(TypeKind element) {
        Scalar index = code.pop(Type.INT);
        ArrayValue array = asArray(code.pop());
        code.push(array != null ? get(array, index) : BlockTranslator.standIn(element.upperBound()));
    }

    void store(TypeKind element) {
        Value value = code.pop();
        Scalar index = code.pop(Type.INT);
        Value target = code.pop();
        if (target.is(Type.Kind.ARGUMENTS) && code.frame.peek().equals(target)) {
            List<Value> elements = new ArrayList<>(((Aggregate) code.pop()).fields());
            elements.add(value);
            code.push(Aggregate.arguments(elements));
            return;
        }
        ArrayValue array = value.isRefused() && element == TypeKind.REFERENCE ? null : asArray(target);
        if (array != null && element == TypeKind.REFERENCE) {
            storeObject(array, index, code.resolve(value));
        } else if (array != null) {
            set(array, index, value);
        }
    }

    /** A row can be stored only by an initialiser, while no other reference could miss where the rows now are. */
    private void storeObject(ArrayValue array, Scalar index, Value value) {
        Type element = array.type().element();
        List<Value> slots = code.frame.slots;
        boolean initialising =
                code.method.writer.isStackSlot(array.address()) && slots.indexOf(array) == slots.size() - 1;
        if (!value.type().equals(element) || (element.is(Type.Kind.ARRAY) && !initialising)) {
            code.refuse(Refusals.ARRAY_OF_OBJECTS);
            return;
        }
        if (initialising) {
            Set<Origin> origins = new HashSet<>(array.origins());
            origins.addAll(value.origins());
            slots.set(slots.size() - 1, array.withOrigins(origins));
        }
        set(initialising ? array.withOrigins(Set.of()) : array, index, value);
    }

    private @Nullable ArrayValue asArray(Value value) {
        if (value.is(Type.Kind.ARRAY)) {
            return (ArrayValue) value;
        }
        code.refuseUnlessRefused(value, Refusals.ARRAY_OF_OBJECTS);
        return null;
    }

    Value get(ArrayValue array, Scalar index) {
        Storage storage = code.program.storage(array.type().element());
        return storage.load(ir, address(array, index), array.origins());
    }

    void set(ArrayValue array, Scalar index, Value value) {
        Type element = array.type().element();
        noteWrite(array);
        Operand address = address(array, index);
        code.program.storage(element).store(ir, address, BlockTranslator.expect(value, element));
    }

    void noteWrite(Value array) {
        if (array.origins().contains(Origin.TABLE)) {
            code.refuse(Refusals.TABLE_WRITE);
        }
        code.method.effects.writes.addAll(array.origins());
    }

    /** No GPU has atomic instructions for a thread's own stack. */
    void noteAtomicWrite(Value array) {
        noteWrite(array);
        code.method.effects.atomics.addAll(array.origins());
        for (Origin origin : array.origins()) {
            if (origin.isLocal()) {
                code.refuse(Refusals.LOCAL_ATOMIC);
            }
        }
    }

    /** Checks an index and returns the address of its element. */
    Operand address(ArrayValue array, Scalar index) {
        code.checks.index(index, array.length());
        IrType element = code.program.storage(array.type().element()).form();
        return ir.address(element, array.address(), code.arithmetic.toLong(index));
    }
}
