package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_void;

import dev.kiln.frontend.java.bytecode.Frame;
import dev.kiln.frontend.java.bytecode.Lambda;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Call;
import dev.kiln.frontend.java.specialize.Copy;
import dev.kiln.frontend.java.specialize.Effects;
import dev.kiln.frontend.java.specialize.FloatFunctions;
import dev.kiln.frontend.java.state.Activation;
import dev.kiln.frontend.java.state.Block;
import dev.kiln.frontend.java.state.FunctionWriter;
import dev.kiln.frontend.java.state.State;
import dev.kiln.frontend.java.value.Aggregate;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Calls and returns. A method becomes a function of its own, which keeps the code linear in the source, unless it is
 * given a mutable object or may return a new one, or a new array. Those exist only within a function, so it is inlined.
 */
final class Calls {
    private final BlockTranslator code;
    private final Program program;

    Calls(BlockTranslator code) {
        this.code = code;
        program = code.program;
    }

    void invoke(Opcode opcode, MethodRef called) {
        if (Refusals.makesText(called) && new Throws(code).skipMessage()) {
            return;
        }
        List<Value> arguments = popArguments(called);
        var dispatch = new Dispatch(code, List.of(called.type().returnType()));
        if (opcode == Opcode.INVOKESTATIC) {
            dispatch.callStatic(called, arguments);
        } else {
            arguments.addFirst(code.pop());
            dispatch.callOnReceiver(called, opcode == Opcode.INVOKESPECIAL, arguments);
        }
    }

    void invokeDynamic(InvokeDynamicInstruction instruction) {
        MethodRef called = Operands.dynamicCall(instruction);
        if (Refusals.makesText(called) && new Throws(code).skipMessage()) {
            return;
        }
        List<Value> arguments = popArguments(called);
        List<ClassDesc> results = List.of(called.type().returnType());
        Lambda lambda = Lambda.of(instruction);
        if (lambda != null) {
            code.push(code.objects.limited(Aggregate.lambda(lambda, arguments)));
        } else if (called.owner().equals(Operands.SWITCHES)) {
            code.types.switchOnPattern(instruction, arguments.get(0), (Scalar) arguments.get(1));
        } else if (called.name().equals("makeConcatWithConstants")) {
            code.push(new Throws(code).concatenation(arguments));
        } else if (called.is(Operands.RECORD_METHODS, "equals")) {
            new Equality(code).recordEquals(arguments.get(0), arguments.get(1));
        } else if (called.owner().equals(Operands.RECORD_METHODS)) {
            // The user did not write this method, so the error is at its call.
            Place call = Objects.requireNonNullElse(code.here.call.place(), code.place());
            program.report(call, Refusals.makesText(called) ? Refusals.STRING : Refusals.RECORD_HASH);
            skip(results);
        } else {
            refuse(Refusals.makesText(called) ? Refusals.STRING : Refusals.DYNAMIC, results);
        }
    }

    private List<Value> popArguments(MethodRef called) {
        List<Value> arguments = new ArrayList<>();
        for (ClassDesc parameter : called.type().parameterList().reversed()) {
            TypeKind primitive = Primitives.kindOf(parameter);
            arguments.addFirst(primitive == null ? code.pop() : code.pop(Type.computed(primitive)));
        }
        return arguments;
    }

    void refuse(String problem, List<ClassDesc> results) {
        code.refuse(problem);
        skip(results);
    }

    /** Goes on after a call that cannot be made, so that the rest can still be checked. */
    void skip(List<ClassDesc> results) {
        deliver(BlockTranslator.standIn(results.getLast()), List.of(results.getLast()));
    }

    /** Pushes a result, having converted it from the first of some types to each of the others. */
    void deliver(Value value, List<ClassDesc> results) {
        if (!results.getLast().equals(CD_void)) {
            Value converted = value;
            for (int i = 1; i < results.size(); i++) {
                converted = code.types.adapt(converted, results.get(i - 1), results.get(i));
            }
            code.push(converted);
        }
    }

    /** Calls a method by compiling its bytecode. A constructor's result is its object. */
    void compile(MethodInfo method, List<Value> arguments, List<ClassDesc> results) {
        if (code.stuck || method.targetCode().isEmpty()) {
            compileBody(method, arguments, results);
        } else {
            TargetCalls.write(code, method, arguments, results);
        }
    }

    void compileBody(MethodInfo method, List<Value> arguments, List<ClassDesc> results) {
        if (code.stuck) {
            skip(results);
        } else if (mustInline(method, arguments)) {
            inline(method, arguments, results);
        } else {
            Copy copy = code.method.unit.copies.forCall(method, arguments, code.place(), code.here.call);
            Value result = copy == null ? Placeholder.REFUSED : call(copy, arguments);
            // If it never returns because of a refusal, the code after the call is still checked. That of the tile
            // library would only refuse the same mistake again.
            code.stuck = copy != null && !copy.effects().canReturn && (!program.hasErrors() || method.owner.isTileCode);
            if (result.isRefused()) {
                skip(results);
            } else {
                deliver(result, results);
            }
        }
    }

    private boolean mustInline(MethodInfo method, List<Value> arguments) {
        if (FloatFunctions.isInlined(method, code.method.root.method)) {
            return true;
        }
        for (Value argument : arguments) {
            // Only here is it known that the source of an arraycopy is not its destination.
            if (argument.type().hasReferences
                    || (method.isSubstitute() && argument instanceof ArrayValue array && array.isLocal())) {
                return true;
            }
        }
        ClassDesc returned = method.type().returnType();
        if (returned.isPrimitive() || TileCalls.givesTheForm(method)) {
            return false;
        }
        Type type = program.types.of(returned);
        return !type.isNumber()
                && !(type.is(Type.Kind.RECORD)
                        && code.method.unit.plan.compared().isEmpty());
    }

    private void inline(MethodInfo method, List<Value> arguments, List<ClassDesc> results) {
        Call call = code.method.unit.copies.forInlining(method, arguments, code.place(), code.here.call);
        if (call == null) {
            skip(results);
            return;
        }
        State state = code.state;
        if (method.isConstructor()) {
            code.push(arguments.getFirst());
        }
        state.forgetDead(code.here.code, code.index);
        var back = new Activation.Return(code.here, code.index, state.suspendedSlots(), results);
        var callee = new Activation(call, code.nextInlined(), back);
        state.enter(code.method.start(callee, arguments));
        code.goTo(code.method.blocks.at(callee, 0));
    }

    void leave(Opcode opcode) {
        Value result = opcode == Opcode.RETURN ? Placeholder.UNSET : code.pop();
        TypeKind declared = Primitives.kindOf(code.here.method.type().returnType());
        if (declared != null) {
            result =
                    code.arithmetic.convert((Scalar) BlockTranslator.expect(result, Type.computed(declared)), declared);
        }
        Activation.Return back = code.here.back;
        if (back != null) {
            resume(back, result);
            return;
        }
        code.method.effects.canReturn = true;
        if (opcode == Opcode.RETURN) {
            code.block.returns.add(new Block.Exit(code.ir.label(), List.of()));
            code.ir.jump(FunctionWriter.EXIT);
            code.end(List.of());
        } else {
            code.state = new State(new Frame<>(0, Placeholder.UNSET));
            code.push(result);
            code.goTo(code.method.exit());
        }
    }

    private void resume(Activation.Return back, Value returned) {
        code.state.leave(back);
        Value result = returned;
        if (code.here.method.isConstructor()) {
            result = code.pop();
            boolean delegated = back.caller().method.isConstructor() && result.equals(code.state.callersTop());
            result = delegated ? result : code.objects.finish(result);
        }
        deliver(result, back.results());
        if (!code.stuck) {
            int next = back.index() + 1;
            code.goTo(code.method.blocks.at(back.caller(), next));
        }
    }

    private Value call(Copy callee, List<Value> arguments) {
        inherit(callee.effects(), arguments);
        code.block.weight += callee.weight();
        List<Operand> operands = callee.key().passed(arguments);
        boolean canFail = callee.effects().canFail;
        if (canFail) {
            operands.add(FunctionWriter.FAULT);
        }
        Operand returned = code.ir.call(callee.function(), operands);
        List<Operand> parts = new ArrayList<>();
        if (returned != null) {
            Operand failed = canFail ? code.ir.extract(returned, List.of(0)) : null;
            for (Operand known : callee.knownParts()) {
                parts.add(known != null ? known : code.ir.extract(returned, List.of(parts.size() + (canFail ? 1 : 0))));
            }
            if (failed != null) {
                code.checks.leaveIf(failed);
            }
        }
        return callee.result() == null ? Placeholder.REFUSED : Value.of(callee.result(), parts, Set.of());
    }

    /** Takes on a callee's effects, in terms of what it was given. */
    private void inherit(Effects callee, List<Value> arguments) {
        code.method.effects.convergent |= callee.convergent;
        int number = 0;
        int twins = 0;
        for (Value argument : arguments) {
            for (ArrayValue array : argument.arrays()) {
                Origin parameter = Origin.parameter(number++);
                twins += callee.compared.contains(parameter) && code.state.mayHaveTwin(array) ? 1 : 0;
                code.method.effects.compared.addAll(callee.compared.contains(parameter) ? array.origins() : Set.of());
                if (callee.atomics.contains(parameter)) {
                    code.arrays.noteAtomicWrite(array);
                } else if (callee.writes.contains(parameter)) {
                    code.arrays.noteWrite(array);
                }
            }
        }
        code.method.unit.writesTwins |= twins > 1;
        for (ArrayValue shared : callee.shared) {
            code.arrays.noteShared(shared, arguments);
        }
    }
}
