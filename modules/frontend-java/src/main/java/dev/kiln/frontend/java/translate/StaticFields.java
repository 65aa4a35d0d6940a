package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_Boolean;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.statics.Unfit;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.lang.classfile.ClassFile;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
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
        if (named.owner().equals(CD_Boolean) && named.type().equals(CD_Boolean)) {
            return Scalar.of(named.name().equals("TRUE") ? 1 : 0).as(Type.box(TypeKind.BOOLEAN));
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
        try {
            return withoutNeedlessIdentity(program.constants.of(field, code.place()));
        } catch (Unfit unfit) {
            boolean switchMap = named.name().startsWith("$SwitchMap$");
            return refuse(named, switchMap ? Refusals.MISSING_ENUM : Refusals.unfitConstant(named, unfit));
        }
    }

    /** Pushes a field of an enum constant: from a table if one can hold it, and else by a path for each constant. */
    void pushOfConstant(FieldRef named, Scalar constant) {
        FieldInfo field = program.classes.field(named);
        if (field == null || !field.is(ClassFile.ACC_FINAL)) {
            code.push(refuse(named, Refusals.object("the field " + named)));
            return;
        }
        ClassInfo enumeration = program.classes.lineage(constant.type().symbol).getFirst();
        List<Operand> flags = new ArrayList<>();
        List<Value> options = new ArrayList<>();
        try {
            boolean inAll = field.owner.equals(enumeration);
            ArrayValue table =
                    inAll && constant.integer() == null ? program.constants.ofEachConstant(field, code.place()) : null;
            if (table != null) {
                code.push(code.arrays.get(table, constant.unboxed()));
                return;
            }
            List<ClassDesc> classes = program.hierarchy.constantClasses(enumeration.type);
            for (int ordinal = 0; ordinal < classes.size(); ordinal++) {
                Operand is = code.arithmetic.compare(Relation.EQ, constant.unboxed(), ordinal);
                if (!is.equals(Constant.FALSE) && (inAll || field.owner.type.equals(classes.get(ordinal)))) {
                    flags.add(is);
                    options.add(withoutNeedlessIdentity(
                            program.constants.ofConstant(enumeration, ordinal, field, code.place())));
                }
            }
        } catch (Unfit unfit) {
            code.push(refuse(named, Refusals.unfitConstant(named, unfit)));
            return;
        }
        if (field.owner.type.equals(ConstantDescs.CD_Enum)) {
            code.push(refuse(named, Refusals.unavailable(named.toString())));
        } else if (options.isEmpty()) {
            // No constant has the field, so nothing comes here.
            code.push(BlockTranslator.standIn(named.type()));
        } else {
            code.fork(flags, i -> code.push(options.get(i)));
        }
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
