package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Jump;
import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.LoadableConstantEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;

/** A {@code switch} on patterns. The value's exact class is known, so only the cases that it can match are kept. */
final class PatternSwitch {
    private PatternSwitch() {}

    /**
     * Translates the call that finds the first matching case from {@code restart} on, and the jump to that case.
     * Returns false, having done nothing, if the switch is of a kind that a kernel cannot have.
     */
    static boolean translate(BlockTranslator code, InvokeDynamicInstruction call, Value value, Scalar restart) {
        List<LoadableConstantEntry> cases = Operands.bootstrapArguments(call);
        boolean known = value.is(Type.Kind.RECORD) || value.is(Type.Kind.ENUM) || value.is(Type.Kind.BOX);
        for (LoadableConstantEntry label : cases) {
            known &= label instanceof ClassEntry || label instanceof StringEntry;
        }
        if (!known
                || code.next() == null
                || code.method.code.jump(code.index + 1).keys().isEmpty()) {
            return false;
        }
        Jump jump = code.method.code.jump(++code.index);
        Arithmetic arithmetic = code.arithmetic;
        List<Integer> keys = new ArrayList<>();
        List<Integer> targets = new ArrayList<>();
        Scalar chosen = Scalar.of(cases.size());
        for (int i = cases.size() - 1; i >= 0; i--) {
            Operand matches = matches(code, value, cases.get(i));
            if (!matches.equals(Constant.FALSE)) {
                keys.add(i);
                targets.add(jump.targetOf(i));
                Operand reached = arithmetic.compare(Relation.LE, restart, i);
                chosen = arithmetic.select(reached, arithmetic.select(matches, Scalar.of(i), chosen), chosen);
            }
        }
        targets.add(jump.targetOf(cases.size()));
        code.switchOn(chosen, new Jump(keys, targets));
        return true;
    }

    /** A label is a class, or the name of an enum constant. */
    private static Operand matches(BlockTranslator code, Value value, LoadableConstantEntry label) {
        Classes classes = code.program.classes;
        ClassDesc actual = value.type().symbol;
        if (label instanceof ClassEntry type) {
            return Constant.of(classes.inherits(actual, type.asSymbol()));
        }
        int ordinal = classes.lineage(actual).getFirst().enumConstants().indexOf(((StringEntry) label).stringValue());
        return code.arithmetic.compare(Relation.EQ, (Scalar) value, ordinal);
    }
}
