package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_int;

import dev.kiln.frontend.java.bytecode.Operator;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Global;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Choice;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The elements and lengths of arrays and views. Most are in memory. One whose elements memory cannot hold, such as
 * lambdas or mutable objects, is a <i>list</i>: an object with a field for each element.
 */
final class ArrayOps {
    /** A store at an unknown index is a path for each element, which each merge them all. */
    private static final int MAX_INDEXED = 256;

    private final BlockTranslator code;
    private final Builder ir;

    ArrayOps(BlockTranslator code) {
        this.code = code;
        ir = code.ir;
    }

    void length() {
        Value array = code.pop();
        if (array instanceof ArrayValue plain) {
            code.push(plain.length());
        } else {
            code.forEachOption(array, one -> code.push(isArray(one) ? lengthOf(one) : BlockTranslator.standIn(CD_int)));
        }
    }

    private Scalar lengthOf(Value array) {
        return array instanceof ArrayValue plain
                ? plain.length()
                : Scalar.of(code.state.contents(array).children().size());
    }

    void load(TypeKind element) {
        Scalar index = code.pop(Type.INT);
        Value array = code.pop();
        if (array instanceof ArrayValue plain) {
            code.push(get(plain, index));
            return;
        }
        code.forEachOption(array, one -> {
            if (one instanceof ArrayValue plain) {
                code.push(get(plain, index));
            } else if (isArray(one)) {
                loadListed(code.state.contents(one).children(), index);
            } else {
                code.push(BlockTranslator.standIn(element.upperBound()));
            }
        });
    }

    /** Mutable objects have no parts to merge, so the element is a choice between them with no paths. */
    private void loadListed(List<Value> elements, Scalar index) {
        boolean tokens = index.integer() == null && !elements.isEmpty();
        for (Value element : elements) {
            for (Value option : Choice.from(element).options()) {
                tokens &= option instanceof Token;
            }
        }
        if (!tokens) {
            forEachIndex(index, elements.size(), i -> code.push(elements.get(i)));
            return;
        }
        code.checks.index(index, Scalar.of(elements.size()));
        Arithmetic flags = code.arithmetic;
        Map<Value, Operand> options = new LinkedHashMap<>();
        boolean nullable = false;
        for (int i = 0; i < elements.size(); i++) {
            Choice element = Choice.from(elements.get(i));
            Operand here = flags.compare(Relation.EQ, index, i);
            nullable |= element.isNullable();
            for (int j = 0; j < element.options().size(); j++) {
                options.merge(
                        element.options().get(j),
                        flags.both(here, element.flags().get(j)),
                        (a, b) -> flags.any(List.of(a, b)));
            }
        }
        code.push(Choice.of(List.copyOf(options.values()), List.copyOf(options.keySet()), nullable));
    }

    void store() {
        Value value = code.pop();
        Scalar index = code.pop(Type.INT);
        Value array = code.pop();
        if (array instanceof ArrayValue plain) {
            set(plain, index, value);
            return;
        }
        code.forEachOption(array, one -> {
            if (one instanceof ArrayValue plain) {
                set(plain, index, value);
            } else if (one.is(Type.Kind.LIST)) {
                code.refuse(Refusals.TABLE_WRITE);
            } else if (isArray(one)) {
                var list = (Aggregate) code.state.contents(one);
                int limit = value.type().hasArrays ? NewArrays.MAX_ROWS : MAX_INDEXED;
                if (index.integer() == null && list.fields().size() > limit) {
                    code.method.unit.copies.giveUp(code.place(), Refusals.indexedList(MAX_INDEXED, NewArrays.MAX_ROWS));
                    return;
                }
                forEachIndex(index, list.fields().size(), i -> {
                    Value fitting =
                            code.types.cast(value, list.type().symbol.componentType(), ArrayStoreException.class);
                    code.state.update((Token) one, list.withField(i, fitting));
                });
            }
        });
    }

    private void forEachIndex(Scalar index, int length, IntConsumer path) {
        code.checks.index(index, Scalar.of(length));
        code.forEachValue(index, length, path);
    }

    private boolean isArray(Value value) {
        boolean array = value.type().symbol.isArray();
        if (!array) {
            code.refuseUnlessRefused(value, Refusals.NOT_AN_ARRAY);
        }
        return array;
    }

    Value get(ArrayValue array, Scalar index) {
        // So that a table of sizes can size an array.
        if (array.address() instanceof Global table
                && index.operand() instanceof Constant at
                && array.type().element().equals(Type.INT)
                && array.count() instanceof Constant length
                && at.bits() < length.bits()
                && table.element(at.bits()) instanceof Constant known) {
            return new Scalar(Type.INT, known);
        }
        Operand address = address(array, index);
        if (!array.rowCounts().isEmpty()) {
            return ArrayValue.dense(array.innermost(), address, array.rowCounts(), array.origins());
        }
        return code.program.storage(array.type().element()).load(ir, address, array.origins());
    }

    void set(ArrayValue array, Scalar index, Value value) {
        Type element = array.type().element();
        noteWrite(array);
        Operand address = address(array, index);
        Value stored;
        if (element.isPrimitive()) {
            stored = BlockTranslator.expect(value, element);
        } else {
            Value fitting = code.types.cast(value, element.symbol, ArrayStoreException.class);
            stored = fit(fitting, element, element.is(Type.Kind.CHOICE));
        }
        if (stored == null && !array.origins().contains(Origin.TABLE) && !code.method.unit.list(array.type().symbol)) {
            code.refuse(Refusals.element(NewArrays.MAX_ROWS));
        } else if (stored != null && !stored.isRefused()) {
            code.program.storage(element).store(ir, address, stored);
        }
    }

    /**
     * Returns a value as an array's memory holds it, or null if that cannot.
     *
     * @param local whether the array could be a list instead, and so keep a null field or an identity
     */
    private @Nullable Value fit(Value value, Type type, boolean local) {
        if (value.isRefused() || (value.type().equals(type.computed()) && !type.hasArrays)) {
            return value;
        }
        if (type.is(Type.Kind.CHOICE)) {
            return fitChoice(Choice.from(value), type);
        }
        Value object = local || type.hasArrays
                ? value
                : code.state.contents(code.types.nonNull(value, "device memory cannot hold null"));
        if (object.isRefused()) {
            return object;
        }
        // No cast has checked the fields of a generic record.
        if (!object.type().symbol.equals(type.computed().symbol)) {
            return null;
        }
        if (object.type().isNumber()) {
            return object;
        }
        if (!(object instanceof Aggregate record) || !type.is(Type.Kind.RECORD) || (local && record.hasIdentity())) {
            return null;
        }
        List<Value> fields = new ArrayList<>();
        for (Value field : record.fields()) {
            Value fitted = fit(field, type.members.get(fields.size()), local);
            if (fitted == null || fitted.isRefused()) {
                return fitted;
            }
            fields.add(fitted);
        }
        return new Aggregate(type, fields);
    }

    private @Nullable Value fitChoice(Choice choice, Type type) {
        var empty = (Choice) Value.zero(type);
        List<Operand> flags = new ArrayList<>(empty.flags());
        List<Value> options = new ArrayList<>(empty.options());
        for (int i = 0; i < choice.options().size(); i++) {
            Value option = choice.options().get(i);
            int at = 0;
            while (at < options.size() && !type.members.get(at).symbol.equals(option.type().symbol)) {
                at++;
            }
            Value fitted = at < options.size() ? fit(option, type.members.get(at), true) : null;
            if (fitted == null || fitted.isRefused()) {
                return fitted;
            }
            flags.set(at, choice.flags().get(i));
            options.set(at, fitted);
        }
        return new Choice(type, flags, options);
    }

    /** Notes that a call asks for a shared array, and warns if what it gave before is still in use. */
    void noteShared(ArrayValue shared, List<Value> arguments) {
        code.method.effects.shared.add(shared);
        code.state.forgetDead(code.here.code, code.index);
        Origin site = shared.origins().iterator().next();
        List<ArrayValue> held = new ArrayList<>(code.state.arraysIn(site));
        for (Value argument : arguments) {
            held.addAll(argument.arrays());
        }
        for (ArrayValue array : held) {
            boolean otherLength = array.type().equals(shared.type())
                    && array.count() instanceof Constant
                    && shared.count() instanceof Constant
                    && !array.count().equals(shared.count());
            String conflict = array.origins().contains(site) ? code.method.unit.conflictOf(site) : null;
            if (conflict != null) {
                code.program.report(code.place().toBlame(), conflict);
            } else if (array.origins().contains(site) && !otherLength) {
                code.program.warn(code.place(), Refusals.SHARED_TWICE);
            }
        }
    }

    void noteWrite(Value array) {
        code.method.unit.writesTwins |= code.state.mayHaveTwin(array);
        if (array.origins().contains(Origin.TABLE) && !needsOwnCopy(array)) {
            code.refuse(Refusals.TABLE_WRITE);
        }
        code.method.effects.writes.addAll(array.origins());
    }

    /** An enum's {@code values()} is one table until the kernel does what tells it from a new array. */
    boolean needsOwnCopy(Value array) {
        return array.origins().contains(Origin.TABLE)
                && array.type().element().is(Type.Kind.ENUM)
                && code.method.unit.list(array.type().symbol);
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
        Scalar offset = index;
        for (Operand count : array.rowCounts()) {
            offset = code.arithmetic.binary(Operator.MULTIPLY, offset, new Scalar(Type.INT, count));
        }
        IrType element = code.program.storage(array.innermost()).form();
        Operand address = ir.address(element, array.address(), code.arithmetic.toLong(offset));
        if (code.program.module.hasLocalArrays && offset.integer() == null) {
            ir.annotate(code.place().inUsersCode().position());
        }
        return address;
    }
}
