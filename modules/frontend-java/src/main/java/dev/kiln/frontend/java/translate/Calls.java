package dev.kiln.frontend.java.translate;

import static java.lang.constant.ConstantDescs.CD_Enum;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Names;
import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.intrinsic.Intrinsic;
import dev.kiln.frontend.java.intrinsic.Intrinsics;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Copy;
import dev.kiln.frontend.java.specialize.Effects;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds what each call means. The receiver's exact class is always known, so no call is virtual. */
final class Calls {
    private final BlockTranslator code;
    private final Program program;

    Calls(BlockTranslator code) {
        this.code = code;
        program = code.program;
    }

    void invoke(Opcode opcode, MethodRef called) {
        List<Value> arguments = popArguments(called);
        if (called.isConstructor()) {
            construct(called, code.pop(), arguments);
        } else if (opcode == Opcode.INVOKESTATIC) {
            pushResult(called, invokeStatic(called, arguments));
        } else {
            arguments.addFirst(code.resolve(code.pop()));
            pushResult(called, invokeOnReceiver(opcode, called, arguments));
        }
    }

    void invokeDynamic(InvokeDynamicInstruction instruction) {
        MethodRef called = Operands.dynamicCall(instruction);
        List<Value> arguments = popArguments(called);
        if (called.owner().equals(Operands.SWITCHES)
                && PatternSwitch.translate(code, instruction, arguments.get(0), (Scalar) arguments.get(1))) {
            return;
        }
        if (called.is(Operands.RECORD_METHODS, "equals")) {
            pushResult(called, code.objects.recordEquals(arguments.get(0), arguments.get(1)));
        } else if (givesString(called)) {
            pushResult(called, refuse(called, Refusals.STRING));
        } else if (called.owner().equals(Operands.RECORD_METHODS)) {
            pushResult(called, refuse(called, Refusals.RECORD_HASH));
        } else {
            pushResult(
                    called,
                    refuse(called, called.owner().equals(Operands.LAMBDAS) ? Refusals.LAMBDA : Refusals.DYNAMIC));
        }
    }

    private List<Value> popArguments(MethodRef called) {
        List<Value> arguments = new ArrayList<>();
        for (ClassDesc parameter : called.type().parameterList().reversed()) {
            TypeKind primitive = Primitives.kindOf(parameter);
            arguments.addFirst(primitive == null ? code.resolve(code.pop()) : code.pop(Type.computed(primitive)));
        }
        return arguments;
    }

    private void pushResult(MethodRef called, Value result) {
        if (!called.isVoid()) {
            code.push(result);
        }
    }

    private void construct(MethodRef constructor, Value target, List<Value> arguments) {
        if (constructor.owner().equals(Library.RECORD) || target.isRefused()) {
            return;
        }
        Value record = compile(constructor, arguments);
        if (target.equals(Placeholder.THIS)) {
            code.frame.setLocal(code.method.recordSlot(), record);
        } else {
            Collections.replaceAll(code.frame.slots, target, record);
        }
    }

    private Value invokeStatic(MethodRef called, List<Value> arguments) {
        ClassDesc owner = called.owner();
        Intrinsic intrinsic = Intrinsics.find(called);
        if (intrinsic == null && Library.contains(owner) && !Library.isJdk(owner)) {
            MethodInfo inherited = program.classes.method(called);
            intrinsic = inherited == null ? null : Intrinsics.find(inherited.ref());
        }
        if (intrinsic != null) {
            return new IntrinsicCall(code, arguments).write(intrinsic, called);
        }
        if (Library.isJdk(owner) && !called.isArithmetic() && !Library.isJdk(code.method.method.owner.type)) {
            return refuseJdk(called);
        }
        boolean listsConstants =
                !Library.isJdk(owner) && called.equals(MethodRef.of(owner, "values", owner.arrayType()));
        Value constants = listsConstants ? program.constants.valuesOf(owner) : null;
        return constants != null ? constants : compile(called, arguments);
    }

    private Value invokeOnReceiver(Opcode opcode, MethodRef called, List<Value> arguments) {
        Type type = arguments.getFirst().type();
        boolean enumeration = type.is(Type.Kind.ENUM);
        Intrinsic intrinsic = Intrinsics.find(called.in(enumeration ? CD_Enum : type.symbol));
        if (intrinsic != null) {
            return new IntrinsicCall(code, arguments).write(intrinsic, called);
        }
        if (enumeration && opcode != Opcode.INVOKESPECIAL && isOverriddenByAConstant(type.symbol, called)) {
            return refuse(called, Refusals.virtualCall(called.toString()));
        }
        if (enumeration || type.is(Type.Kind.RECORD)) {
            MethodInfo declared = program.classes.method(called);
            boolean exact = opcode == Opcode.INVOKESPECIAL || (declared != null && declared.is(ClassFile.ACC_PRIVATE));
            MethodRef target = exact ? called : called.in(type.symbol);
            if (program.classes.method(target) != null) {
                return compile(target, arguments);
            }
        }
        ClassDesc owner = called.owner();
        if (owner.isArray()) {
            return refuse(called, Refusals.ARRAY_COPY);
        }
        boolean virtual = opcode == Opcode.INVOKEINTERFACE || !Library.isJdk(owner) || owner.equals(CD_Object);
        return virtual && !givesString(called)
                ? refuse(called, code.objects.unlessMissing(owner, Refusals.virtualCall(called.toString())))
                : refuseJdk(called);
    }

    private boolean isOverriddenByAConstant(ClassDesc enumeration, MethodRef called) {
        // The classes of constants with bodies are numbered like any anonymous class.
        for (int i = 1; ; i++) {
            ClassInfo body = program.classes.find(enumeration.nested(Integer.toString(i)));
            if (body == null) {
                return false;
            }
            if (body.superclass.equals(enumeration) && body.method(called.name(), called.type()) != null) {
                return true;
            }
        }
    }

    private static boolean givesString(MethodRef called) {
        return called.type().returnType().equals(CD_String);
    }

    private Value refuseJdk(MethodRef called) {
        boolean text = Refusals.isText(called.owner()) || givesString(called);
        return refuse(called, text ? Refusals.STRING : Refusals.unavailable(called.toString()));
    }

    private Value refuse(MethodRef called, String problem) {
        return code.refuse(problem, called.type().returnType());
    }

    /** Calls a method by compiling its bytecode. */
    Value compile(MethodRef called, List<Value> arguments) {
        MethodInfo method = program.classes.method(called);
        if (method == null) {
            String member = Names.display(called.owner()) + "." + called.name();
            return refuse(called, code.objects.unlessMissing(called.owner(), Refusals.missingMember(member)));
        }
        if (!method.hasCode()) {
            return refuse(
                    called, method.isStatic() ? Refusals.nativeCall(method) : Refusals.virtualCall(method.toString()));
        }
        Copy copy = code.method.unit.callee(method, arguments, code.place());
        Value result = copy == null ? Placeholder.REFUSED : call(copy, arguments);
        if (copy != null && !copy.effects().canReturn) {
            // If that is for a refusal, the code after the call is still checked, and needs a result of the right type.
            code.stuck = !program.hasErrors();
            return Value.zero(program.types.of(
                    called.isConstructor() ? called.owner() : called.type().returnType()));
        }
        return result.isRefused() ? BlockTranslator.standIn(called.type().returnType()) : result;
    }

    private Value call(Copy callee, List<Value> arguments) {
        Set<Origin> origins = inherit(callee.effects(), arguments);
        code.block.weight += callee.weight();
        List<Operand> operands = callee.key().passed(arguments);
        boolean canFail = callee.effects().canFail;
        if (canFail) {
            operands.add(FunctionWriter.FAULT);
        }
        Operand returned = code.ir.call(callee.function(), operands);
        if (returned == null) {
            return callee.result() == null ? Placeholder.REFUSED : Value.of(callee.result(), List.of(), origins);
        }
        Operand failed = canFail ? code.ir.extract(returned, List.of(0)) : null;
        List<Operand> parts = new ArrayList<>();
        for (Operand known : callee.knownParts()) {
            parts.add(known != null ? known : code.ir.extract(returned, List.of(parts.size() + (canFail ? 1 : 0))));
        }
        if (failed != null) {
            code.checks.leaveIf(failed);
        }
        return callee.result() == null ? Placeholder.REFUSED : Value.of(callee.result(), parts, origins);
    }

    /** Takes on a callee's effects, in terms of what it was given, and returns where its result may point. */
    private Set<Origin> inherit(Effects callee, List<Value> arguments) {
        code.method.effects.convergent |= callee.convergent;
        Set<Origin> origins = new HashSet<>(callee.returns.contains(Origin.TABLE) ? Set.of(Origin.TABLE) : Set.of());
        for (int i = 0; i < arguments.size(); i++) {
            Origin parameter = Origin.parameter(i);
            if (callee.atomics.contains(parameter)) {
                code.arrays.noteAtomicWrite(arguments.get(i));
            } else if (callee.writes.contains(parameter)) {
                code.arrays.noteWrite(arguments.get(i));
            }
            if (callee.returns.contains(parameter)) {
                origins.addAll(arguments.get(i).origins());
            }
        }
        return origins;
    }
}
