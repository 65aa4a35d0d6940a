package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_Object;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.intrinsic.CallSite;
import dev.kiln.frontend.java.intrinsic.Intrinsic;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Plan;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;

/** Applies an intrinsic's effects to the method and the kernel being translated, and serves its handler. */
final class IntrinsicCall implements CallSite {
    private final BlockTranslator code;
    private final List<Value> arguments;

    private IntrinsicCall(BlockTranslator code, List<Value> arguments) {
        this.code = code;
        this.arguments = arguments;
    }

    /** Gives the handler each reference as one thing that is not null, unless it is declared as any object or record. */
    static void write(
            BlockTranslator code,
            Intrinsic intrinsic,
            MethodRef called,
            List<Value> arguments,
            List<ClassDesc> results) {
        int receivers = arguments.size() - called.type().parameterCount();
        for (int i = 0; i < arguments.size(); i++) {
            Value argument = arguments.get(i);
            int at = i;
            if (argument.isRefused() || code.stuck) {
                code.calls.skip(results);
                return;
            }
            if (argument.is(Type.Kind.MESSAGE) && !called.owner().equals(Library.KOTLIN)) {
                code.calls.refuse(Refusals.STRING, results);
                return;
            }
            if ((argument.is(Type.Kind.CHOICE) || argument.is(Type.Kind.NULL))
                    && (i < receivers || !isOpen(called.type().parameterType(i - receivers)))) {
                code.forEachOption(argument, option -> {
                    List<Value> narrowed = new ArrayList<>(arguments);
                    narrowed.set(at, option);
                    write(code, intrinsic, called, narrowed, results);
                });
                return;
            }
        }
        Value result = new IntrinsicCall(code, arguments).write(intrinsic);
        if (result.isRefused()) {
            code.calls.skip(results);
        } else {
            code.calls.deliver(result, results);
        }
    }

    private static boolean isOpen(ClassDesc parameter) {
        return parameter.equals(CD_Object) || parameter.equals(Library.RECORD);
    }

    private Value write(Intrinsic intrinsic) {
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
    public Operand addressOfRange(ArrayValue array, Scalar first, int count) {
        code.checks.range(first, count, array.length());
        return code.ir.address(code.program.storage(array.type().element()).form(), array.address(), first.operand());
    }

    @Override
    public void noteWrite(ArrayValue array) {
        code.arrays.noteWrite(array);
    }

    @Override
    public List<Integer> blockSize() {
        return code.method.unit.block.sizes();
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
    public void checkIndex(Scalar index, Scalar length) {
        code.checks.index(index, length);
    }

    @Override
    public void checkDivisor(Scalar divisor) {
        code.checks.divisor(divisor);
    }

    @Override
    public Value sharedArray(Type element, List<Operand> lengths) {
        ArrayValue array =
                code.method.unit.sharedCall(code.place(), code.index, element).write(code.ir, lengths);
        code.arrays.noteShared(array, List.of());
        return array;
    }

    @Override
    public Type typeOf(ClassDesc declared) {
        return code.program.types.of(declared);
    }

    @Override
    public Type asNumbers(Type value) {
        return code.program.types.asNumbers(value);
    }

    @Override
    public Operand stackSlot(IrType type) {
        return code.method.writer.stackSlot("slot" + code.method.blocks.numbers.of(code.here.at(code.index)), type);
    }

    @Override
    public Operand text(String literal) {
        return code.program.module.literal(literal);
    }

    @Override
    public ArrayValue characters(String literal) {
        return code.program.characters(literal);
    }

    @Override
    public Value contents(Value reference) {
        return code.state.contents(reference);
    }

    @Override
    public Value nonNull(Value reference) {
        return code.types.nonNull(reference);
    }

    @Override
    public Operand same(Value left, Value right) {
        return new Equality(code).same(left, right);
    }

    @Override
    public void checkIndex(Scalar index, Scalar length, Class<? extends IndexOutOfBoundsException> failure) {
        code.checks.index(index, length, failure);
    }

    @Override
    public Value localArray(ClassDesc type, Scalar length) {
        return new NewArrays(code).local(type, List.of(length));
    }

    @Override
    public boolean isInLoop() {
        List<Plan.Loop> loops = code.here.loopsAround(code.index);
        return !loops.isEmpty() && loops.getFirst().method().equals(code.here.method);
    }

    @Override
    public void warn(String problem) {
        code.program.warn(code.place(), problem);
    }

    @Override
    public void refuse(String problem) {
        code.refuse(problem);
    }

    @Override
    public void refuseForWantOfConstant(String problem) {
        code.method.unit.refuseForWantOfConstant(code.place(), code.here.call, problem);
    }
}
