package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;

/** What a kernel reads from static fields, and from the fields of enum constants. */
final class StaticFields {
    /** Its one flag turns on the JDK's logging of boxing in iterators. */
    private static final ClassDesc TRIPWIRE = ClassDesc.of("java.util.Tripwire");

    private final BlockTranslator code;
    private final Program program;

    StaticFields(BlockTranslator code) {
        this.code = code;
        program = code.program;
    }

    Value get(FieldRef named) {
        boolean inLibrary = Library.contains(named.owner());
        if (named.name().equals("$assertionsDisabled")) {
            return Scalar.of(program.checks && !inLibrary ? 0 : 1);
        }
        if (named.owner().equals(TRIPWIRE)) {
            return Scalar.of(0);
        }
        if (named.owner().equals(Library.SYSTEM)) {
            return refuse(named, Refusals.unavailable(named.toString()));
        }
        FieldInfo field = program.classes.field(named);
        if (field == null) {
            return refuse(named, code.objects.unlessMissing(named.owner(), Refusals.missingMember(named.toString())));
        }
        if (!field.is(ClassFile.ACC_FINAL)) {
            return refuse(named, Refusals.mutableStatic(named));
        }
        Value value = program.constants.of(field, code.place());
        if (value != null) {
            return withoutNeedlessIdentity(value);
        }
        if (named.name().startsWith("$SwitchMap$")) {
            return refuse(named, Refusals.MISSING_ENUM);
        }
        boolean fitType = Refusals.holdsText(named.type())
                || !program.types.of(named.type()).is(Type.Kind.NONE);
        return refuse(named, fitType ? Refusals.unknownConstant(named) : Refusals.object("the object in " + named));
    }

    /** Pushes a field of an enum constant: from a table if one can hold it, and else by a path for each constant. */
    void pushOfConstant(FieldRef named, Scalar constant) {
        FieldInfo field = program.classes.field(named);
        if (field == null || !field.is(ClassFile.ACC_FINAL)) {
            code.push(refuse(named, Refusals.object("the field " + named)));
            return;
        }
        ArrayValue table = program.constants.ofEachConstant(field, code.place());
        code.push(
                table == null
                        ? refuse(named, Refusals.unknownConstant(named))
                        : code.arrays.get(table, constant.unboxed()));
    }

    /** A constant that keeps its identity merges with no other object, which is slower. */
    private Value withoutNeedlessIdentity(Value value) {
        if (!(value instanceof Aggregate aggregate)) {
            return value;
        }
        List<Value> fields = new ArrayList<>();
        for (Value field : aggregate.fields()) {
            fields.add(withoutNeedlessIdentity(field));
        }
        Aggregate plain = aggregate.withChildren(fields);
        return code.method.unit.plan.compared().contains(value.type().symbol) ? plain : plain.withoutIdentity();
    }

    private Value refuse(FieldRef field, String problem) {
        return code.refuse(problem, field.type());
    }
}
