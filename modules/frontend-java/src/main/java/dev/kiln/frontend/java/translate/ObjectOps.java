package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;

import dev.kiln.frontend.java.bytecode.Code;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.bytecode.Operator;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.FaultSite;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Records, enums and static fields. */
final class ObjectOps {
    private static final ClassDesc ASSERTION_ERROR = ClassDesc.of("java.lang.AssertionError");

    /** What javac throws when an exhaustive switch meets an unknown constant, since and before Java 21. */
    private static final List<ClassDesc> NO_MATCH =
            List.of(Library.MATCH_EXCEPTION, ClassDesc.of("java.lang.IncompatibleClassChangeError"));

    private static final Map<ClassDesc, FaultSite.Kind> FAULTS = Map.of(
            ClassDesc.of("java.lang.ArithmeticException"), FaultSite.Kind.OVERFLOW,
            ClassDesc.of("java.lang.IllegalArgumentException"), FaultSite.Kind.ARGUMENT);

    private final BlockTranslator code;
    private final Program program;

    ObjectOps(BlockTranslator code) {
        this.code = code;
        program = code.program;
    }

    void allocate(ClassDesc type) {
        boolean noMatch = NO_MATCH.contains(type);
        if (type.equals(ASSERTION_ERROR) || noMatch || (code.method.method.isInLibrary() && Refusals.isThrown(type))) {
            // It is about to be thrown. Code that builds its message is left out.
            if (code.checks.inMathLibrary() || (noMatch && !program.checks)) {
                code.endUnreachable();
            } else {
                code.checks.fail(
                        FAULTS.getOrDefault(type, FaultSite.Kind.ASSERT),
                        noMatch ? "no case of the switch matches" : constantMessage(type));
            }
        } else if (program.types.of(type).is(Type.Kind.RECORD)) {
            code.push(Placeholder.unbuilt(code.index));
        } else {
            code.push(code.refuse(unlessMissing(type, Refusals.allocation(type)), type));
        }
    }

    /** Returns the literal that is the only argument of the exception being created, or an empty string. */
    private String constantMessage(ClassDesc exception) {
        Code method = code.method.code;
        return code.index + 3 < method.size()
                        && Operands.constant(method.at(code.index + 2)) instanceof String literal
                        && method.at(code.index + 3) instanceof InvokeInstruction call
                        && MethodRef.of(call).is(exception, ConstantDescs.INIT_NAME)
                ? literal
                : "";
    }

    /** Returns a problem with a class, or that the class cannot be found if that is the cause. */
    String unlessMissing(ClassDesc type, String problem) {
        return program.isMissing(type) ? Refusals.missingClass(type) : problem;
    }

    void field(Opcode opcode, FieldRef field) {
        switch (opcode) {
            case GETSTATIC -> code.push(staticField(field));
            case GETFIELD -> code.push(instanceField(field, code.resolve(code.pop())));
            case PUTSTATIC -> {
                code.pop();
                code.refuse(Refusals.mutableStatic(field));
            }
            default -> {
                Value value = code.pop();
                Value target = code.pop();
                if (target.equals(Placeholder.THIS)) {
                    var record = (Aggregate) code.resolve(target);
                    int index = program.types.fieldNames(record.type()).indexOf(field.name());
                    Value checked =
                            BlockTranslator.expect(value, record.type().members.get(index));
                    code.frame.setLocal(code.method.recordSlot(), record.withField(index, checked));
                } else {
                    code.refuse(Refusals.object("the field " + field));
                }
            }
        }
    }

    private Value staticField(FieldRef named) {
        boolean inLibrary = Library.contains(named.owner());
        if (named.name().equals("$assertionsDisabled")) {
            return Scalar.of(program.checks && !inLibrary ? 0 : 1);
        }
        if (named.owner().equals(Library.SYSTEM)) {
            return refuse(named, Refusals.unavailable(named.toString()));
        }
        FieldInfo field = program.classes.field(named);
        if (field == null) {
            return refuse(named, unlessMissing(named.owner(), Refusals.missingMember(named.toString())));
        }
        if (!field.is(ClassFile.ACC_FINAL)) {
            return refuse(named, Refusals.mutableStatic(named));
        }
        Value value = program.constants.of(field, code.place());
        if (value != null) {
            return value;
        }
        if (named.name().startsWith("$SwitchMap$")) {
            return refuse(named, Refusals.MISSING_ENUM);
        }
        boolean fitType = Refusals.holdsText(named.type())
                || !program.types.of(named.type()).is(Type.Kind.NONE);
        return refuse(named, fitType ? Refusals.unknownConstant(named) : Refusals.object("the object in " + named));
    }

    private Value instanceField(FieldRef named, Value object) {
        if (object.is(Type.Kind.RECORD)) {
            return ((Aggregate) object)
                    .fields()
                    .get(program.types.fieldNames(object.type()).indexOf(named.name()));
        }
        FieldInfo field = object.is(Type.Kind.ENUM) ? program.classes.field(named) : null;
        if (field == null || !field.is(ClassFile.ACC_FINAL)) {
            return refuse(named, Refusals.object("the field " + named));
        }
        ArrayValue table = program.constants.ofEachConstant(field, code.place());
        return table == null
                ? refuse(named, Refusals.unknownConstant(named))
                : code.arrays.get(table, ((Scalar) object).unboxed());
    }

    private Value refuse(FieldRef field, String problem) {
        return code.refuse(problem, field.type());
    }

    /** Every value's exact class is known, so a type test is a constant. */
    void checkType(Opcode opcode, ClassDesc wanted) {
        Value value = code.pop();
        ClassDesc actual = code.resolve(value).type().symbol;
        boolean matches = program.classes.inherits(actual, wanted);
        if (opcode == Opcode.INSTANCEOF) {
            code.push(value.isRefused() ? BlockTranslator.standIn(CD_boolean) : Scalar.of(matches ? 1 : 0));
        } else if (matches) {
            code.push(value);
        } else {
            code.refuseUnlessRefused(value, Refusals.failingCast(actual, wanted));
            code.push(Placeholder.REFUSED);
        }
    }

    /** Compares the two references on the stack, for equality or its opposite. Returns null if that is refused. */
    @Nullable
    Operand same(Relation relation) {
        Value right = code.resolve(code.pop());
        Value left = code.resolve(code.pop());
        if (left.isRefused() || right.isRefused()) {
            return null;
        }
        if (!left.type().equals(right.type())) {
            return Constant.of(relation == Relation.NE);
        }
        if (left.is(Type.Kind.ENUM) || left instanceof ArrayValue) {
            return code.arithmetic.compare(
                    relation, left.parts().getFirst(), right.parts().getFirst());
        }
        code.refuse(left.is(Type.Kind.TEXT) ? Refusals.STRING : Refusals.IDENTITY);
        return null;
    }

    /** Compares records field by field, through a nested record's own {@code equals}. */
    Value recordEquals(Value left, Value right) {
        if (!left.type().equals(right.type())) {
            return Scalar.of(0);
        }
        Scalar all = Scalar.of(1);
        for (int i = 0; i < left.type().members.size(); i++) {
            Value a = ((Aggregate) left).fields().get(i);
            Value b = ((Aggregate) right).fields().get(i);
            Value equal = a.is(Type.Kind.RECORD)
                    ? code.calls.compile(MethodRef.of(a.type().symbol, "equals", CD_boolean, CD_Object), List.of(a, b))
                    : code.arithmetic.equal(a, b);
            all = code.arithmetic.binary(Operator.AND, all, (Scalar) equal);
        }
        return all;
    }
}
