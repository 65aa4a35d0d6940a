package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Jump;
import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.Choice;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.IntegerEntry;
import java.lang.classfile.constantpool.LoadableConstantEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;

/** Tests of null and of classes. What a reference may be is known, so each is some of a {@link Choice}'s flags. */
final class TypeTests {
    private final BlockTranslator code;
    private final Arithmetic arithmetic;

    TypeTests(BlockTranslator code) {
        this.code = code;
        arithmetic = code.arithmetic;
    }

    Operand isNull(Value value) {
        if (value.isRefused()) {
            return BlockTranslator.UNKNOWN_FLAG;
        }
        return value.type().isNullable()
                ? arithmetic.not(arithmetic.any(Choice.from(value).flags()))
                : Constant.FALSE;
    }

    /** Checks that a reference is not null, and returns what else it may be. */
    Value nonNull(Value value) {
        return nonNull(value, "");
    }

    Value nonNull(Value value, String message) {
        if (!value.type().isNullable()) {
            return value;
        }
        Choice choice = Choice.from(value);
        code.checks.throwIf(isNull(value), NullPointerException.class, message);
        return code.stuck ? Placeholder.REFUSED : Choice.of(choice.flags(), choice.options(), false);
    }

    void check(Opcode opcode, ClassDesc wanted) {
        Value value = code.pop();
        if (opcode == Opcode.CHECKCAST) {
            code.push(cast(value, wanted, ClassCastException.class));
        } else {
            code.push(
                    value.isRefused()
                            ? BlockTranslator.standIn(CD_boolean)
                            : arithmetic.fromFlag(isInstance(value, wanted)));
        }
    }

    private Operand isInstance(Value value, ClassDesc wanted) {
        Choice choice = Choice.from(value);
        List<Operand> flags = new ArrayList<>();
        for (int i = 0; i < choice.options().size(); i++) {
            if (matches(choice.options().get(i), wanted)) {
                flags.add(choice.flags().get(i));
            }
        }
        return flags.size() == choice.flags().size() && !choice.isNullable() ? Constant.TRUE : arithmetic.any(flags);
    }

    private boolean matches(Value option, ClassDesc wanted) {
        if (option.is(Type.Kind.LAMBDA)) {
            for (ClassDesc marker : ((Aggregate) option).code().markers()) {
                if (code.program.hierarchy.isSubtype(marker, wanted)) {
                    return true;
                }
            }
        }
        return code.program.hierarchy.isSubtype(option.type().symbol, wanted);
    }

    /** Checks that a reference is null or of a class, and returns what it may be then. */
    Value cast(Value value, ClassDesc wanted, Class<? extends RuntimeException> failure) {
        if (value.isRefused()) {
            return value;
        }
        Choice choice = Choice.from(value);
        List<Integer> fitting = new ArrayList<>();
        List<Operand> others = new ArrayList<>();
        for (int i = 0; i < choice.options().size(); i++) {
            if (matches(choice.options().get(i), wanted)) {
                fitting.add(i);
            } else {
                others.add(choice.flags().get(i));
            }
        }
        if (others.isEmpty()) {
            return value;
        }
        code.checks.throwIf(
                fitting.isEmpty() && !choice.isNullable() ? Constant.TRUE : arithmetic.any(others), failure);
        return code.stuck ? Placeholder.REFUSED : choice.among(fitting, choice.isNullable());
    }

    /** Converts between the types that a lambda's interface and its implementation declare. */
    Value adapt(Value value, ClassDesc from, ClassDesc to) {
        TypeKind source = Primitives.kindOf(from);
        TypeKind target = Primitives.kindOf(to);
        if (from.equals(to)) {
            return value;
        }
        if (target == null) {
            return source != null ? ((Scalar) value).as(Type.box(source)) : cast(value, to, ClassCastException.class);
        }
        Value number = nonNull(value);
        if (number instanceof Choice) {
            number = cast(number, Primitives.box(target), ClassCastException.class);
        }
        if (number instanceof Scalar scalar && !scalar.is(Type.Kind.ENUM)) {
            return arithmetic.convert(scalar.unboxed(), target.asLoadable());
        }
        cast(number, Primitives.box(target), ClassCastException.class);
        return BlockTranslator.standIn(to);
    }

    /**
     * Translates the call that finds the first matching case of a {@code switch} from {@code restart} on, and the jump
     * to that case. Cases that nothing can match are left out.
     */
    void switchOnPattern(InvokeDynamicInstruction call, Value value, Scalar restart) {
        if (value.isRefused()) {
            code.push(BlockTranslator.standIn(CD_int));
            return;
        }
        List<LoadableConstantEntry> cases = Operands.bootstrapArguments(call);
        List<Integer> keys = new ArrayList<>();
        Scalar chosen = Scalar.of(cases.size());
        for (int i = cases.size() - 1; i >= 0; i--) {
            Operand matches = matchesCase(call, value, cases.get(i));
            if (!matches.equals(Constant.FALSE)) {
                keys.add(i);
                Operand reached = arithmetic.compare(Relation.LE, restart, i);
                chosen = arithmetic.select(reached, arithmetic.select(matches, Scalar.of(i), chosen), chosen);
            }
        }
        keys.addAll(value.type().isNullable() ? List.of(-1) : List.of());
        chosen = arithmetic.select(isNull(value), Scalar.of(-1), chosen);
        if (code.next() != Opcode.TABLESWITCH && code.next() != Opcode.LOOKUPSWITCH) {
            code.push(chosen);
            return;
        }
        Jump jump = code.here.code.jump(++code.index);
        List<Integer> targets = new ArrayList<>();
        for (int key : keys) {
            targets.add(jump.targetOf(key));
        }
        targets.add(jump.targetOf(cases.size()));
        code.switchOn(chosen, new Jump(keys, targets));
    }

    private Operand matchesCase(InvokeDynamicInstruction call, Value value, LoadableConstantEntry label) {
        // The cases of a record pattern may differ in a guard alone, and then each has the component's own type.
        if (value.type().isPrimitive()) {
            return Operands.isClassOf(label, call.typeSymbol().parameterType(0)) ? Constant.TRUE : refuseCase();
        }
        if (label instanceof ClassEntry type) {
            return isInstance(value, type.asSymbol());
        }
        Choice choice = Choice.from(value);
        List<Operand> ways = new ArrayList<>();
        for (int i = 0; i < choice.options().size(); i++) {
            ways.add(arithmetic.both(
                    choice.flags().get(i), isConstant(choice.options().get(i), label)));
        }
        return arithmetic.any(ways);
    }

    /** A label is a number, a string, an enum constant's name, or the description of a constant of some enum. */
    private Operand isConstant(Value option, LoadableConstantEntry label) {
        if (label instanceof IntegerEntry number) {
            boolean integral =
                    option.type().isNumber() && option.type().computed().parts.getFirst() == IrType.Scalar.I32;
            return integral ? arithmetic.compare(Relation.EQ, (Scalar) option, number.intValue()) : Constant.FALSE;
        }
        if (option.is(Type.Kind.MESSAGE)) {
            code.refuse(Refusals.STRING);
            return BlockTranslator.UNKNOWN_FLAG;
        }
        FieldRef constant = Operands.enumConstant(label);
        if (constant == null && !(label instanceof StringEntry)) {
            return refuseCase();
        }
        String name = constant != null ? constant.name() : ((StringEntry) label).stringValue();
        ClassDesc actual = option.type().symbol;
        if (!option.is(Type.Kind.ENUM) || (constant != null && !constant.owner().equals(actual))) {
            return Constant.of(constant == null && option.equals(Value.text(name)));
        }
        int ordinal = code.program.classes.enumConstants(actual).indexOf(name);
        return arithmetic.compare(Relation.EQ, (Scalar) option, ordinal);
    }

    private Operand refuseCase() {
        code.refuse(Refusals.DYNAMIC);
        return BlockTranslator.UNKNOWN_FLAG;
    }
}
