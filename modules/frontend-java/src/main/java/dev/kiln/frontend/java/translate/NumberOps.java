package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Operator;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.util.List;

/** The arithmetic instructions: it takes their operands off the stack, and adds what may fail or needs a call. */
final class NumberOps {
    private final BlockTranslator code;
    private final Arithmetic arithmetic;

    NumberOps(BlockTranslator code) {
        this.code = code;
        arithmetic = code.arithmetic;
    }

    void increment(IncrementInstruction instruction) {
        var old = (Scalar) BlockTranslator.expect(code.state.frame.local(instruction.slot()), Type.INT);
        code.state.frame.setLocal(instruction.slot(), arithmetic.binary(Operator.ADD, old, instruction.constant()));
    }

    void convert(ConvertInstruction instruction) {
        code.push(arithmetic.convert(code.pop(Type.computed(instruction.fromType())), instruction.toType()));
    }

    void operator(OperatorInstruction instruction) {
        Type type = Type.computed(instruction.typeKind());
        Operator operator = Operator.of(instruction.opcode());
        Scalar right = code.pop(operator.isShift() ? Type.INT : type);
        if (operator == Operator.NEGATE) {
            code.push(arithmetic.negate(right));
            return;
        }
        Scalar left = code.pop(type);
        if (operator.isComparison()) {
            compare(operator, left, right);
        } else if (operator == Operator.REMAINDER && type.isFloating()) {
            var remainder = MethodRef.of(Library.REMAINDER, "of", type.symbol, type.symbol, type.symbol);
            new Dispatch(code, List.of(type.symbol)).callStatic(remainder, List.of(left, right));
        } else {
            if (operator.divides() && !type.isFloating()) {
                code.checks.divisor(right);
            }
            code.push(arithmetic.binary(operator, left, right));
        }
    }

    /** A three-way comparison is nearly always tested at once, and the two are then one instruction. */
    private void compare(Operator comparison, Scalar left, Scalar right) {
        Opcode next = code.next();
        if (next != null && Relation.isWithZero(next)) {
            code.index++;
            code.branchIf(arithmetic.compare(Relation.of(next), comparison, left, right));
        } else {
            code.push(arithmetic.threeWay(comparison, left, right));
        }
    }
}
