package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_boolean;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.linkage.JdkMethods;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Call;
import dev.kiln.frontend.java.state.Numbering;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Choice;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * Objects and their fields. A new object is a cell of the {@link State}. If its fields are all final it becomes a plain
 * value when its constructor ends, unless the kernel compares objects of its class with {@code ==}.
 */
final class ObjectOps {
    private static final int MAX_VALUES = 4096;
    private static final int MAX_NESTING = 190;

    private final BlockTranslator code;
    private final Program program;

    ObjectOps(BlockTranslator code) {
        this.code = code;
        program = code.program;
    }

    void allocate(ClassDesc type) {
        if (Throws.isException(program, type)) {
            new Throws(code).create(type);
        } else if (!Refusals.isText(type) || !new Throws(code).skipMessage()) {
            code.push(type.equals(Library.STRING_BUILDER) ? Token.message(type, "") : create(type));
        }
    }

    /** Returns an object whose constructor has yet to run. */
    Value create(ClassDesc type) {
        ClassDesc base = program.hierarchy.jdkBase(type);
        if (!base.equals(Library.RECORD) && !JdkMethods.isOpen(base)) {
            return code.refuse(unlessMissing(missingBase(type), Refusals.allocation(base)), type);
        }
        List<Value> fields = new ArrayList<>();
        for (FieldInfo field : program.types.fields(type)) {
            TypeKind primitive = Primitives.kindOf(field.type);
            fields.add(primitive == null ? Value.NULL : Value.zero(Type.computed(primitive)));
        }
        return cell(Aggregate.of(type, fields));
    }

    private ClassDesc missingBase(ClassDesc type) {
        List<ClassInfo> lineage = program.classes.lineage(type);
        for (ClassInfo info : lineage) {
            if (program.isMissing(info.superclass)) {
                return info.superclass;
            }
        }
        return type;
    }

    /** Makes a cell, whose number stands for the place that creates it. */
    Value cell(Aggregate contents) {
        Numbering numbers = code.method.blocks.numbers;
        code.state.forgetDead(code.here.code, code.index);
        int cell = numbers.of(List.of(code.here.at(code.index), code.nextMade(), contents.type().symbol));
        return code.state.create(cell, contents, numbers);
    }

    /** Returns an object as it is once it is constructed. */
    Value finish(Value object) {
        ClassDesc type = object.type().symbol;
        if (!object.is(Type.Kind.REFERENCE) || code.method.unit.plan.compared().contains(type)) {
            return object;
        }
        for (FieldInfo field : program.types.fields(type)) {
            if (!field.is(ClassFile.ACC_FINAL)) {
                return object;
            }
        }
        if (limited(code.state.contents(object)).isRefused()) {
            code.state.replace(object, Placeholder.REFUSED);
            return Placeholder.REFUSED;
        }
        return code.state.freeze((Token) object);
    }

    Value limited(Value value) {
        if (value.type().size <= MAX_VALUES && value.type().depth <= MAX_NESTING) {
            return value;
        }
        Call call = code.here.call;
        Place place = code.place();
        if (code.here.method.isConstructor()) {
            place = Objects.requireNonNullElse(call.place(), place);
            call = Objects.requireNonNullElse(call.caller(), call);
        }
        String problem = call.isRecursive()
                ? Refusals.recursion(call.key().method)
                : Refusals.objectSize(MAX_VALUES, MAX_NESTING);
        code.method.unit.copies.giveUp(place, problem);
        return Placeholder.REFUSED;
    }

    /** Returns a problem with a class, or that the class cannot be found if that is the cause. */
    String unlessMissing(ClassDesc type, String problem) {
        return program.isMissing(type) ? Refusals.missingClass(type) : problem;
    }

    void field(Opcode opcode, FieldRef field) {
        switch (opcode) {
            case GETSTATIC -> code.push(new StaticFields(code).get(field));
            case GETFIELD -> {
                Value object = code.types.nonNull(code.pop());
                if (isNumberInCells(field, object)) {
                    code.push(select(field, (Choice) object));
                } else {
                    code.forEachOption(object, option -> get(field, option));
                }
            }
            case PUTSTATIC -> {
                code.pop();
                code.refuse(Refusals.mutableStatic(field));
            }
            default -> {
                TypeKind primitive = Primitives.kindOf(field.type());
                Value value = primitive == null ? code.pop() : code.pop(Type.computed(primitive));
                Value object = code.types.nonNull(code.pop());
                if (isNumberInCells(field, object)) {
                    putInEach(field, (Choice) object, (Scalar) value);
                } else {
                    code.forEachOption(object, option -> put(field, option, value));
                }
            }
        }
    }

    /** Returns whether an access needs no paths, whose merge would take as long as the state is large for each option. */
    private boolean isNumberInCells(FieldRef field, Value object) {
        boolean cells = object instanceof Choice && field.type().isPrimitive();
        for (Value option : cells ? object.children() : List.<Value>of()) {
            cells &= option.is(Type.Kind.REFERENCE) && indexOf(field, option) >= 0;
        }
        return cells;
    }

    private Scalar numberIn(FieldRef field, Value cell) {
        return (Scalar) code.state.contents(cell).children().get(indexOf(field, cell));
    }

    private Scalar select(FieldRef field, Choice object) {
        Scalar value = numberIn(field, object.options().getLast());
        for (int i = object.options().size() - 2; i >= 0; i--) {
            value = code.arithmetic.select(
                    object.flags().get(i), numberIn(field, object.options().get(i)), value);
        }
        return value;
    }

    private void putInEach(FieldRef field, Choice object, Scalar value) {
        for (int i = 0; i < object.options().size(); i++) {
            Value cell = object.options().get(i);
            put(field, cell, code.arithmetic.select(object.flags().get(i), value, numberIn(field, cell)));
        }
    }

    private void get(FieldRef field, Value object) {
        Value contents = code.state.contents(object);
        if (object.is(Type.Kind.ENUM)) {
            new StaticFields(code).pushOfConstant(field, (Scalar) object);
        } else if (object.is(Type.Kind.BOX)) {
            code.push(((Scalar) object).unboxed());
        } else if (contents.is(Type.Kind.RECORD) && indexOf(field, object) >= 0) {
            Value value = contents.children().get(indexOf(field, object));
            code.push(value.isRefused() ? BlockTranslator.standIn(field.type()) : value);
        } else {
            code.refuseUnlessRefused(object, Refusals.missingMember(field.toString()));
            code.push(BlockTranslator.standIn(field.type()));
        }
    }

    private void put(FieldRef field, Value object, Value value) {
        if (object.is(Type.Kind.REFERENCE) && indexOf(field, object) >= 0) {
            var contents = (Aggregate) code.state.contents(object);
            code.state.update((Token) object, contents.withField(indexOf(field, object), value));
        } else {
            code.refuseUnlessRefused(object, Refusals.object("the field " + field));
        }
    }

    private int indexOf(FieldRef field, Value object) {
        return program.types.fields(object.type().symbol).indexOf(program.classes.field(field));
    }

    /** Returns the flag for {@code ==} between two references. */
    Operand same(Value left, Value right) {
        if (left.isRefused() || right.isRefused()) {
            return BlockTranslator.UNKNOWN_FLAG;
        }
        Arithmetic flags = code.arithmetic;
        List<Operand> ways = new ArrayList<>();
        if (left.type().isNullable() && right.type().isNullable()) {
            ways.add(flags.both(code.types.isNull(left), code.types.isNull(right)));
        }
        Choice a = Choice.from(left);
        Choice b = Choice.from(right);
        for (int i = 0; i < a.options().size(); i++) {
            for (int j = 0; j < b.options().size(); j++) {
                Operand alike = sameObject(a.options().get(i), b.options().get(j));
                ways.add(flags.both(a.flags().get(i), flags.both(b.flags().get(j), alike)));
            }
        }
        return flags.any(ways);
    }

    private Operand sameObject(Value left, Value right) {
        if (!left.type().symbol.equals(right.type().symbol)) {
            return Constant.FALSE;
        }
        if (left.is(Type.Kind.MESSAGE) || right.is(Type.Kind.MESSAGE)) {
            code.refuse(Refusals.STRING);
            return BlockTranslator.UNKNOWN_FLAG;
        }
        code.method.unit.writesTwins |= code.state.mayHaveTwin(left) && code.state.mayHaveTwin(right);
        code.method.effects.compared.addAll(left.origins());
        code.method.effects.compared.addAll(right.origins());
        if (code.arrays.needsOwnCopy(left)) {
            return BlockTranslator.UNKNOWN_FLAG;
        }
        // Comparing a local array's address would keep it in memory.
        if (left instanceof ArrayValue a
                && right instanceof ArrayValue b
                && (a.isLocal() || b.isLocal())
                && Collections.disjoint(a.origins(), b.origins())) {
            return Constant.FALSE;
        }
        if (left.is(Type.Kind.ENUM) || (left instanceof ArrayValue && right instanceof ArrayValue)) {
            // A buffer and its shorter slice start alike.
            Operand all = Constant.TRUE;
            for (int i = 0; i < Math.min(2, left.parts().size()); i++) {
                all = code.arithmetic.both(
                        all,
                        code.arithmetic.compare(
                                Relation.EQ, left.parts().get(i), right.parts().get(i)));
            }
            return all;
        }
        if (hasIdentity(left) && hasIdentity(right)) {
            return Constant.of(left.type().mergesWith(right.type()));
        }
        if (left.is(Type.Kind.LAMBDA) != right.is(Type.Kind.LAMBDA)
                || left instanceof ArrayValue
                || right instanceof ArrayValue) {
            return Constant.FALSE;
        }
        boolean object = !left.is(Type.Kind.BOX) && !left.is(Type.Kind.LAMBDA);
        if (object && code.method.unit.compare(left.type().symbol)) {
            return BlockTranslator.UNKNOWN_FLAG;
        }
        // There it is a short cut, and the rest of the method gives the same answer.
        if (object && code.here.method.name.equals("equals") && !code.here.method.isInLibrary()) {
            return Constant.FALSE;
        }
        code.refuse(Refusals.IDENTITY);
        return BlockTranslator.UNKNOWN_FLAG;
    }

    private static boolean hasIdentity(Value value) {
        return value instanceof Token || (value instanceof Aggregate aggregate && aggregate.hasIdentity());
    }

    /** Pushes what a record's own {@code equals} gives. */
    void recordEquals(Value record, Value other) {
        code.forEachOption(record, left -> {
            Choice right = Choice.from(other);
            code.fork(right.flagsWithNull(), i -> {
                Value option = right.optionOrNull(i);
                if (left.isRefused() || option.isRefused()) {
                    code.push(BlockTranslator.standIn(CD_boolean));
                } else if (option.type().symbol.equals(left.type().symbol)) {
                    fieldsEqual(
                            code.state.contents(left).children(),
                            code.state.contents(option).children());
                } else {
                    code.push(Scalar.of(0));
                }
            });
        });
    }

    private void fieldsEqual(List<Value> left, List<Value> right) {
        Operand numbers = Constant.TRUE;
        Value pairs = Value.NULL;
        for (int i = left.size() - 1; i >= 0; i--) {
            if (left.get(i).type().isNumber()
                    && left.get(i).type().equals(right.get(i).type())) {
                numbers = code.arithmetic.both(
                        numbers, code.arithmetic.equal((Scalar) left.get(i), (Scalar) right.get(i)));
            } else {
                pairs = Aggregate.of(Library.SUBSTITUTES.nested("Pairs"), List.of(left.get(i), right.get(i), pairs));
            }
        }
        if (pairs.equals(Value.NULL)) {
            code.push(code.arithmetic.fromFlag(numbers));
        } else {
            MethodInfo rest = Objects.requireNonNull(JdkMethods.substitute(program.classes, "allEqual", 2));
            code.calls.compile(rest, List.of(code.arithmetic.fromFlag(numbers), pairs), List.of(CD_boolean));
        }
    }
}
