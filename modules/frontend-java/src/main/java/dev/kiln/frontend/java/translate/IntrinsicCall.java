package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.intrinsic.CallSite;
import dev.kiln.frontend.java.intrinsic.Intrinsic;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.util.List;

/** Applies an intrinsic's effects to the method and the kernel being translated, and serves its handler. */
final class IntrinsicCall implements CallSite {
    private final BlockTranslator code;
    private final List<Value> arguments;

    IntrinsicCall(BlockTranslator code, List<Value> arguments) {
        this.code = code;
        this.arguments = arguments;
    }

    Value write(Intrinsic intrinsic, MethodRef called) {
        for (Value argument : arguments) {
            if (argument.isRefused()) {
                return BlockTranslator.standIn(called.type().returnType());
            }
        }
        for (Intrinsic.Effect effect : intrinsic.effects()) {
            code.method.unit.cooperates |= switch (effect) {
                case MEETS_THREADS -> {
                    code.method.effects.convergent = true;
                    yield true;
                }
                case ORDERS_MEMORY -> true;
                case UPDATES_ATOMICALLY -> {
                    code.arrays.noteAtomicWrite(arguments.getFirst());
                    yield code.next() != Opcode.POP && code.next() != Opcode.POP2;
                }
            };
        }
        return intrinsic.handler().write(this);
    }

    @Override
    public List<Value> arguments() {
        return arguments;
    }

    @Override
    public Builder ir() {
        return code.ir;
    }

    @Override
    public Arithmetic arithmetic() {
        return code.arithmetic;
    }

    @Override
    public Operand address(ArrayValue array, Scalar index) {
        return code.arrays.address(array, index);
    }

    @Override
    public Value get(ArrayValue array, Scalar index) {
        return code.arrays.get(array, index);
    }

    @Override
    public void set(ArrayValue array, Scalar index, Value value) {
        code.arrays.set(array, index, value);
    }

    @Override
    public void checkDivisor(Scalar divisor) {
        code.checks.divisor(divisor);
    }

    @Override
    public Value sharedArray(Type element, List<Operand> lengths) {
        return code.method.unit.sharedCall(code.place(), code.index, element).write(code.ir, lengths);
    }

    @Override
    public Type typeOf(ClassDesc declared) {
        return code.program.types.of(declared);
    }

    @Override
    public Operand stackSlot(IrType type) {
        return code.method.writer.stackSlot("slot" + code.index, type);
    }

    @Override
    public Scalar text(String literal) {
        return code.program.text(literal);
    }

    @Override
    public void refuse(String problem) {
        code.refuse(problem);
    }
}
