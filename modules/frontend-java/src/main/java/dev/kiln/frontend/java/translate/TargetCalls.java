package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Effects;
import dev.kiln.frontend.java.targetcode.TargetMethod;
import dev.kiln.frontend.java.value.ArrayValue;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Value;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;

/** Calls a method that has code for some targets: a branch, which each compile decides, to that code or the Java body. */
final class TargetCalls {
    private TargetCalls() {}

    static void write(BlockTranslator code, MethodInfo method, List<Value> arguments, List<ClassDesc> results) {
        String problem = TargetMethod.problem(method);
        if (problem != null) {
            code.program.report(new Place(method, method.firstLine(), code.place()), problem);
            code.calls.skip(results);
            return;
        }
        List<Value> given = new ArrayList<>();
        for (Value argument : arguments) {
            Value plain = argument.type().isPrimitive() ? argument : code.types.nonNull(argument);
            if (!(plain instanceof Scalar) && !(plain instanceof ArrayValue)) {
                code.refuseUnlessRefused(plain, Refusals.NOT_AN_ARRAY);
                code.calls.skip(results);
                return;
            }
            given.add(plain);
        }
        TargetMethod target =
                code.program.targetMethods.computeIfAbsent(method, _ -> new TargetMethod(method, code.program.module));
        code.fork(List.of(target.isReplaced(code.ir), Constant.TRUE), way -> {
            if (way == 0) {
                Scalar result = target.call(code.ir, given);
                code.calls.deliver(result == null ? Placeholder.UNSET : result, results);
                return;
            }
            Effects effects = code.method.effects;
            boolean wasConvergent = effects.convergent;
            effects.convergent = false;
            code.calls.compileBody(method, given, results);
            target.bodyIsConvergent |= effects.convergent;
            effects.convergent = wasConvergent || target.isConvergent();
        });
        noteEffects(code, target, given);
    }

    private static void noteEffects(BlockTranslator code, TargetMethod target, List<Value> arguments) {
        code.method.unit.cooperates |= target.isConvergent() || target.hasSideEffects();
        if (target.hasSideEffects()) {
            for (Value argument : arguments) {
                if (argument instanceof ArrayValue) {
                    code.arrays.noteWrite(argument);
                }
            }
        }
    }
}
