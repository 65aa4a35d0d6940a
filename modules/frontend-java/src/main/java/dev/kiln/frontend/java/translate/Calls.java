package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Op;
import dev.kiln.frontend.java.bytecode.Primitive;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Finds what each call means. The receiver's exact class is always known, so no call is virtual. */
final class Calls {
    private final BlockTranslator code;
    private final Program program;

    Calls(BlockTranslator code) {
        this.code = code;
        program = code.program;
    }

    void invoke(Op op) {
        List<Value> arguments = popArguments(op);
        if (op.name.equals("<init>")) {
            construct(op, code.pop(), arguments);
        } else if (op.opcode == Opcode.INVOKESTATIC) {
            pushResult(op, invokeStatic(op, arguments));
        } else {
            Value receiver = code.resolve(code.pop());
            arguments.addFirst(receiver);
            pushResult(op, invokeOn(receiver, op, arguments));
        }
    }

    void invokeDynamic(Op op) {
        List<Value> arguments = popArguments(op);
        if (op.owner.endsWith("/SwitchBootstraps")
                && PatternSwitch.translate(code, op, arguments.get(0), arguments.get(1))) {
            return;
        }
        if (op.owner.endsWith("/ObjectMethods") && op.name.equals("equals")) {
            pushResult(op, code.objects.recordEquals(arguments.get(0), arguments.get(1)));
        } else if (op.descriptor.endsWith(")Ljava/lang/String;")) {
            pushResult(op, refuse(op, Refusals.STRING));
        } else if (op.owner.endsWith("/ObjectMethods")) {
            pushResult(
                    op,
                    refuse(
                            op,
                            "a record's default hashCode is not specified, so a kernel cannot match it. Declare the method"));
        } else {
            pushResult(op, refuse(op, op.owner.endsWith("/LambdaMetafactory") ? Refusals.LAMBDA : Refusals.DYNAMIC));
        }
    }

    private List<Value> popArguments(Op op) {
        List<Value> arguments = new ArrayList<>();
        for (String parameter : MethodInfo.parameters(op.descriptor).reversed()) {
            Primitive primitive = Primitive.of(parameter);
            arguments.add(primitive == null ? code.resolve(code.pop()) : code.pop(Type.computed(primitive)));
        }
        Collections.reverse(arguments);
        return arguments;
    }

    private void pushResult(Op op, Value result) {
        if (!op.descriptor.endsWith(")V")) {
            code.push(result);
        }
    }

    private void construct(Op op, Value target, List<Value> arguments) {
        if (op.owner.equals("java/lang/Record") || target.is(Type.Kind.REFUSED)) {
            return;
        }
        Value record = named(op.owner, op.name, op.descriptor, arguments);
        if (target.is(Type.Kind.THIS)) {
            code.frame.setLocal(code.method.recordSlot(), record);
        } else {
            Collections.replaceAll(code.frame.slots, target, record);
        }
    }

    private Value invokeStatic(Op op, List<Value> arguments) {
        Value result = null;
        if (Classes.isJdk(op.owner)) {
            result = new JdkCalls(code, op, arguments).translate();
            if (result == null && !op.isArithmetic() && !Classes.isJdk(code.method.method.owner.name)) {
                return refuseJdk(op);
            }
        } else if (op.owner.startsWith(Classes.GPU_PACKAGE)) {
            result = new GpuCalls(code, op, arguments).translate();
        } else if (op.name.equals("values") && op.descriptor.equals("()[L" + op.owner + ";")) {
            result = program.constants.valuesOf(op.owner);
        }
        return result != null ? result : named(op.owner, op.name, op.descriptor, arguments);
    }

    private Value invokeOn(Value receiver, Op op, List<Value> arguments) {
        Type type = receiver.type;
        if (type.kind == Type.Kind.VIEW && op.owner.equals(type.className())) {
            return onView(receiver, op, arguments);
        }
        if (type.kind == Type.Kind.BOX && op.name.endsWith("Value") && arguments.size() == 1) {
            Primitive wanted = Objects.requireNonNull(Primitive.of(MethodInfo.result(op.descriptor)));
            Value content = Value.of(type.element(), receiver.operand());
            boolean viaInt = wanted.size < 4 && type.scalar().size >= 4;
            return code.numbers.convert(viaInt ? code.numbers.convert(content, Primitive.INT) : content, wanted);
        }
        if (type.kind == Type.Kind.ENUM) {
            Value ordinal = Value.of(Type.INT, receiver.operand());
            if (op.name.equals("ordinal") && arguments.size() == 1) {
                return ordinal;
            } else if (op.name.equals("equals") && op.descriptor.equals("(Ljava/lang/Object;)Z")) {
                return code.objects.equal(receiver, arguments.get(1));
            } else if (op.name.equals("compareTo") && op.descriptor.equals("(Ljava/lang/Enum;)I")) {
                return code.numbers.binary(
                        Opcode.ISUB,
                        ordinal,
                        Value.of(Type.INT, code.expect(arguments.get(1), type).operand()));
            } else if (isOverriddenByAConstant(type, op)) {
                return refuse(op, Refusals.virtualCall(op.member()));
            }
        }
        if (type.kind == Type.Kind.ENUM || type.kind == Type.Kind.RECORD) {
            MethodInfo declared = program.classes.method(op.owner, op.name, op.descriptor);
            boolean exact =
                    op.opcode == Opcode.INVOKESPECIAL || (declared != null && declared.is(ClassFile.ACC_PRIVATE));
            String owner = exact ? op.owner : type.className();
            if (program.classes.method(owner, op.name, op.descriptor) != null) {
                return named(owner, op.name, op.descriptor, arguments);
            }
        }
        if (op.owner.startsWith("[")) {
            return refuse(
                    op,
                    "a kernel cannot allocate a copy of an array. Create a local array of constant size and fill it");
        }
        boolean virtual =
                op.opcode == Opcode.INVOKEINTERFACE || !Classes.isJdk(op.owner) || op.owner.equals("java/lang/Object");
        return virtual && !op.descriptor.endsWith("/String;")
                ? refuse(op, code.objects.unlessMissing(op.owner, Refusals.virtualCall(op.member())))
                : refuseJdk(op);
    }

    private Value onView(Value view, Op op, List<Value> arguments) {
        return switch (op.name) {
            case "length" -> view.length();
            case "get" -> code.arrays.get(view, arguments.get(1));
            case "set" -> {
                code.arrays.set(view, arguments.get(1), arguments.get(2));
                yield Value.NONE;
            }
            default -> refuseJdk(op);
        };
    }

    private boolean isOverriddenByAConstant(Type enumeration, Op op) {
        // The classes of constants with bodies are numbered like any anonymous class.
        for (int i = 1; ; i++) {
            ClassInfo body = program.classes.find(enumeration.className() + "$" + i);
            if (body == null) {
                return false;
            }
            if (body.superName.equals(enumeration.className()) && body.methods.containsKey(op.name + op.descriptor)) {
                return op.opcode != Opcode.INVOKESPECIAL;
            }
        }
    }

    private Value refuseJdk(Op op) {
        boolean text = op.owner.startsWith("java/lang/String") || op.descriptor.endsWith(")Ljava/lang/String;");
        return refuse(op, text ? Refusals.STRING : Refusals.unavailable(op.member()));
    }

    private Value refuse(Op op, String problem) {
        code.refuse(problem);
        return code.standIn(MethodInfo.result(op.descriptor));
    }

    /** Calls a method by compiling its bytecode. */
    Value named(String owner, String name, String descriptor, List<Value> arguments) {
        MethodInfo method = program.classes.method(owner, name, descriptor);
        Function function = null;
        if (method == null) {
            code.refuse(
                    code.objects.unlessMissing(owner, Refusals.missingMember(ClassInfo.display(owner) + "." + name)));
        } else if (!method.hasCode()) {
            code.refuse(method.isStatic() ? Refusals.nativeCall(method) : Refusals.virtualCall(method.toString()));
        } else {
            List<Type> types = new ArrayList<>();
            for (Value argument : arguments) {
                types.add(argument.type);
            }
            function = code.method.unit.function(method, types, code.place());
        }
        Value result = function == null ? Value.REFUSED : call(function, arguments);
        if (!result.is(Type.Kind.REFUSED)) {
            return result;
        }
        // A method that never returns has no result, but the code after the call still needs one of the right type.
        Type declared = name.equals("<init>") ? program.types.ofClass(owner) : resultType(descriptor);
        return function != null && function.result == null
                ? Value.zero(declared)
                : code.standIn(MethodInfo.result(descriptor));
    }

    private Type resultType(String descriptor) {
        return descriptor.endsWith(")V") ? Type.REFUSED : program.types.of(MethodInfo.result(descriptor));
    }

    private Value call(Function callee, List<Value> arguments) {
        Function caller = code.method.function;
        List<String> operands = new ArrayList<>();
        Set<Integer> origins = new HashSet<>(callee.returns.contains(Value.TABLE) ? Set.of(Value.TABLE) : Set.of());
        for (int i = 0; i < arguments.size(); i++) {
            Value argument = arguments.get(i);
            operands.addAll(argument.typedParts());
            if (callee.atomics.contains(i)) {
                code.arrays.noteAtomicWrite(argument);
            } else if (callee.writes.contains(i)) {
                code.arrays.noteWrite(argument);
            }
            if (callee.returns.contains(i)) {
                origins.addAll(argument.origins);
            }
        }
        if (callee.canFail) {
            operands.add("ptr %fault");
        }

        caller.convergent |= callee.convergent;
        code.block.weight += callee.weight;
        List<String> returned = code.out.unpack(callee, code.out.call(callee, operands));
        if (callee.canFail) {
            code.checks.leaveIf(returned.removeFirst());
        }
        return callee.result == null ? Value.REFUSED : new Value(callee.result, returned, origins);
    }
}
