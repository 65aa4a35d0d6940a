package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.linkage.JdkMethods;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Call;
import dev.kiln.frontend.java.state.Numbering;
import dev.kiln.frontend.java.value.Aggregate;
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
import java.util.List;
import java.util.Objects;

/**
 * Objects and their fields. A new object is a cell of the {@link State}. If its fields are all final it becomes a plain
 * value when its constructor ends, unless the kernel compares objects of its class with {@code ==}.
 */
final class ObjectOps {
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
        if (value.type().size <= Type.MAX_SIZE && value.type().depth <= Type.MAX_DEPTH) {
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
                : Refusals.objectSize(Type.MAX_SIZE, Type.MAX_DEPTH);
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
}
