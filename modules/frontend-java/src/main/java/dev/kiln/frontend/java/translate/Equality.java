package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_boolean;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.linkage.JdkMethods;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Choice;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** What {@code ==} gives for references, and a record's own {@code equals}. */
final class Equality {
    private final BlockTranslator code;
    private final Program program;

    Equality(BlockTranslator code) {
        this.code = code;
        program = code.program;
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
        if (left.is(Type.Kind.CLASS) && right.is(Type.Kind.CLASS)) {
            return Constant.of(((Token) left).named().equals(((Token) right).named()));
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
