package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Op;
import dev.kiln.frontend.java.bytecode.Place;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Opcode;
import java.util.List;

/** Records, enums and static fields. */
final class ObjectOps {
    private final BlockTranslator code;
    private final Program program;

    ObjectOps(BlockTranslator code) {
        this.code = code;
        program = code.program;
    }

    void allocate(Op op) {
        boolean inLibrary = Classes.isLibrary(code.method.method.owner.name);
        // What javac throws when an exhaustive switch meets an unknown constant, since and before Java 21.
        boolean noMatch = op.owner.equals("java/lang/MatchException")
                || op.owner.equals("java/lang/IncompatibleClassChangeError");
        if (op.owner.equals("java/lang/AssertionError") || noMatch || (inLibrary && op.owner.endsWith("Exception"))) {
            // It is about to be thrown. Code that builds its message is left out.
            if (code.checks.inMathLibrary() || (noMatch && !program.checks)) {
                code.end("unreachable");
            } else {
                String kind = switch (op.owner) {
                    case "java/lang/ArithmeticException" -> "overflow";
                    case "java/lang/IllegalArgumentException" -> "argument";
                    default -> "assert";
                };
                code.checks.fail(kind, noMatch ? "no case of the switch matches" : constantMessage());
            }
        } else if (program.types.ofClass(op.owner).kind == Type.Kind.RECORD) {
            code.push(Value.marker(Type.marker(Type.Kind.UNBUILT, "new" + code.index)));
        } else {
            code.refuse(unlessMissing(op.owner, Refusals.allocation(op.owner)));
            code.push(Value.REFUSED);
        }
    }

    /** Returns the literal that is the only argument of the exception being created, or an empty string. */
    private String constantMessage() {
        List<Op> ops = code.method.code.ops;
        return code.index + 3 < ops.size()
                        && ops.get(code.index + 2).constant instanceof String literal
                        && ops.get(code.index + 3).name.equals("<init>")
                        && ops.get(code.index + 3).owner.equals(ops.get(code.index).owner)
                ? literal
                : "";
    }

    /** Returns a problem with a class, or that the class cannot be found if that is the cause. */
    String unlessMissing(String className, String problem) {
        return Classes.isJdk(className) || program.classes.find(className) != null
                ? problem
                : Refusals.missingClass(className);
    }

    void field(Op op) {
        switch (op.opcode) {
            case GETSTATIC -> code.push(staticField(op));
            case GETFIELD -> code.push(instanceField(op, code.resolve(code.pop())));
            case PUTSTATIC -> {
                code.pop();
                code.refuse(Refusals.mutableStatic(op.member()));
            }
            default -> {
                Value value = code.pop();
                Value target = code.pop();
                if (target.is(Type.Kind.THIS)) {
                    Value record = code.resolve(target);
                    int field = program.types.fieldNames(record.type).indexOf(op.name);
                    Value checked = code.expect(value, record.type.members.get(field));
                    code.frame.setLocal(code.method.recordSlot(), record.withField(field, checked));
                } else {
                    code.refuse(Refusals.object("the field " + op.member()));
                }
            }
        }
    }

    private Value staticField(Op op) {
        if (op.name.equals("$assertionsDisabled")) {
            return Value.constant(program.checks && !Classes.isLibrary(op.owner) ? 0 : 1);
        }
        if (op.owner.equals("java/lang/System")) {
            return refuse(op, Refusals.unavailable(op.member()));
        }
        ClassInfo.Field field = program.classes.field(op.owner, op.name);
        if (field == null) {
            return refuse(op, unlessMissing(op.owner, Refusals.missingMember(op.member())));
        }
        if (!field.is(ClassFile.ACC_FINAL)) {
            return refuse(op, Refusals.mutableStatic(op.member()));
        }
        Value value = program.constants.of(field);
        if (value != null) {
            if (value.is(Type.Kind.ARRAY) && !Classes.isLibrary(op.owner)) {
                refuseIfWritten(op, field);
            }
            return value;
        }
        if (op.descriptor.endsWith("/String;")) {
            return refuse(op, Refusals.STRING);
        }
        if (op.name.startsWith("$SwitchMap$")) {
            return refuse(op, Refusals.MISSING_ENUM);
        }
        boolean fitType = program.types.of(op.descriptor).kind != Type.Kind.REFUSED;
        return refuse(
                op, fitType ? Refusals.unknownConstant(op.member()) : Refusals.object("the object in " + op.member()));
    }

    private void refuseIfWritten(Op op, ClassInfo.Field table) {
        Place write = program.tableWrites.find(table, code.method.method.owner);
        // A store in the kernel's own code is refused where it is.
        if (write != null && !write.method().equals(code.method.method)) {
            code.refuse(Refusals.writtenTable(op.member(), write));
        }
    }

    private Value instanceField(Op op, Value object) {
        if (object.is(Type.Kind.RECORD)) {
            return object.field(program.types.fieldNames(object.type).indexOf(op.name));
        }
        ClassInfo.Field field = object.is(Type.Kind.ENUM) ? program.classes.field(op.owner, op.name) : null;
        if (field == null || !field.is(ClassFile.ACC_FINAL)) {
            return refuse(op, Refusals.object("the field " + op.member()));
        }
        Value table = program.constants.ofEachConstant(field);
        if (table == null) {
            return refuse(
                    op, op.descriptor.endsWith("/String;") ? Refusals.STRING : Refusals.unknownConstant(op.member()));
        }
        return code.arrays.get(table, Value.of(Type.INT, object.operand()));
    }

    private Value refuse(Op op, String problem) {
        code.refuse(problem);
        return code.standIn(op.descriptor);
    }

    /** Every value's exact class is known, so a type test is a constant. */
    void checkType(Op op) {
        Value value = code.pop();
        String actual = code.resolve(value).type.className();
        boolean matches = actual.equals(op.owner) || program.classes.inherits(actual, op.owner);
        if (op.opcode == Opcode.INSTANCEOF) {
            code.push(value.is(Type.Kind.REFUSED) ? code.standIn("Z") : Value.constant(matches ? 1 : 0));
        } else if (matches) {
            code.push(value);
        } else {
            code.refuseUnlessRefused(
                    value,
                    "this cast from " + ClassInfo.display(actual) + " to " + ClassInfo.display(op.owner)
                            + " would always fail. Remove it");
            code.push(Value.REFUSED);
        }
    }

    /** Compares the two references on the stack, for the relation {@code eq} or {@code ne}. */
    String same(String relation) {
        Value right = code.pop();
        Value left = code.pop();
        if (left.is(Type.Kind.REFUSED) || right.is(Type.Kind.REFUSED)) {
            return "poison";
        }
        if (!left.type.equals(right.type)) {
            return String.valueOf(relation.equals("ne"));
        }
        if (left.is(Type.Kind.ENUM) || left.is(Type.Kind.ARRAY) || left.is(Type.Kind.VIEW)) {
            return code.numbers.compare(relation, left, right);
        }
        code.refuse(left.is(Type.Kind.TEXT) ? Refusals.STRING : Refusals.IDENTITY);
        return "poison";
    }

    /** Compares two enum constants, or two primitives as their wrappers would. */
    Value equal(Value left, Value right) {
        if (!left.type.equals(right.type)) {
            return Value.constant(0);
        }
        return code.out.fromFlag(code.numbers.compare("eq", code.numbers.bits(left), code.numbers.bits(right)));
    }

    /** Compares records field by field, through a nested record's own {@code equals}. */
    Value recordEquals(Value left, Value right) {
        if (!left.type.equals(right.type)) {
            return Value.constant(0);
        }
        Value all = Value.constant(1);
        for (int i = 0; i < left.type.members.size(); i++) {
            Value a = left.field(i);
            Value b = right.field(i);
            Value equal = a.is(Type.Kind.RECORD)
                    ? code.calls.named(a.type.className(), "equals", "(Ljava/lang/Object;)Z", List.of(a, b))
                    : equal(a, b);
            all = code.numbers.binary(Opcode.IAND, all, equal);
        }
        return all;
    }
}
