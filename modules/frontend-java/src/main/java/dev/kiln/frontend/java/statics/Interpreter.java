package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.Code;
import dev.kiln.frontend.java.bytecode.FieldInfo;
import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.bytecode.Frame;
import dev.kiln.frontend.java.bytecode.Jump;
import dev.kiln.frontend.java.bytecode.Lambda;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.bytecode.Operator;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.value.Token;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.instruction.*;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandleInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Follows one method of a class's initialisation, on numbers and {@link Datum}s. It throws an unchecked exception where
 * it cannot go on, as at a branch on an unknown value. Each instruction's effect on the stack is tracked exactly.
 */
final class Interpreter {
    /** An unknown {@code long} or {@code double}, which takes two slots. */
    private static final Object UNKNOWN_WIDE = new Object();

    final Frame<Object> frame;
    private final Initializers world;
    private final MethodInfo method;
    private final Code code;

    Interpreter(Initializers world, MethodInfo method) {
        this.world = world;
        this.method = method;
        code = method.code();
        frame = new Frame<>(code.locals, Datum.UNKNOWN);
    }

    Object run(List<Object> arguments) {
        int slot = 0;
        for (Object argument : arguments) {
            frame.setLocal(slot, argument);
            slot += isWide(argument) ? 2 : 1;
        }
        for (int index = 0; ; ) {
            world.spend(1);
            Instruction instruction = code.at(index);
            Jump jump = code.jump(index++);
            switch (instruction.opcode().kind()) {
                case RETURN -> {
                    return instruction.opcode() == Opcode.RETURN ? Datum.UNKNOWN : pop();
                }
                case BRANCH -> index = isTaken(instruction.opcode()) ? jump.target() : index;
                case TABLE_SWITCH, LOOKUP_SWITCH -> index = jump.targetOf((Integer) pop());
                default -> step(instruction);
            }
        }
    }

    private void step(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        switch (opcode.kind()) {
            case NOP -> {}
            case CONSTANT -> push(constant(instruction), ((ConstantInstruction) instruction).typeKind());
            case LOAD -> push(frame.local(((LoadInstruction) instruction).slot()));
            case STORE -> frame.setLocal(((StoreInstruction) instruction).slot(), pop());
            case INCREMENT -> {
                var increment = (IncrementInstruction) instruction;
                frame.setLocal(
                        increment.slot(), apply(Operator.ADD, frame.local(increment.slot()), increment.constant()));
            }
            case STACK -> frame.shuffle(opcode);
            case OPERATOR -> operator((OperatorInstruction) instruction);
            case CONVERT -> {
                TypeKind to = ((ConvertInstruction) instruction).toType();
                push(pop() instanceof Number number ? Folding.convert(number, to) : Datum.UNKNOWN, to);
            }
            case ARRAY_LOAD -> loadElement(((ArrayLoadInstruction) instruction).typeKind());
            case ARRAY_STORE -> storeElement();
            case NEW_PRIMITIVE_ARRAY, NEW_REF_ARRAY, NEW_MULTI_ARRAY ->
                push(newArray(Operands.newArrayType(instruction), pop(Operands.dimensions(instruction))));
            case NEW_OBJECT ->
                push(world.invocations.create(
                        ((NewObjectInstruction) instruction).className().asSymbol()));
            case FIELD_ACCESS -> field((FieldInstruction) instruction);
            case INVOKE -> invoke(opcode, MethodRef.of((InvokeInstruction) instruction));
            case INVOKE_DYNAMIC -> invokeDynamic((InvokeDynamicInstruction) instruction);
            case TYPE_CHECK -> {
                if (opcode == Opcode.INSTANCEOF) {
                    push(world.invocations.isInstance(
                            pop(), ((TypeCheckInstruction) instruction).type().asSymbol()));
                }
            }
            default -> throw new IllegalStateException("cannot follow " + opcode);
        }
    }

    private boolean isTaken(Opcode opcode) {
        return switch (opcode) {
            case GOTO, GOTO_W -> true;
            case IFNULL, IFNONNULL -> isSame(pop(), Datum.NULL) == (opcode == Opcode.IFNULL);
            case IF_ACMPEQ, IF_ACMPNE -> isSame(pop(), pop()) == (opcode == Opcode.IF_ACMPEQ);
            default -> {
                int right = Relation.isWithZero(opcode) ? 0 : (Integer) pop();
                yield Relation.of(opcode).holds(Integer.compare((Integer) pop(), right));
            }
        };
    }

    private static Object constant(Instruction instruction) {
        if (instruction instanceof ConstantInstruction.LoadConstantInstruction load
                && load.constantEntry() instanceof ClassEntry named) {
            return Token.ofClass(named.asSymbol());
        }
        return Objects.requireNonNullElse(
                Operands.constant(instruction),
                instruction.opcode() == Opcode.ACONST_NULL ? Datum.NULL : Datum.UNKNOWN);
    }

    private static boolean isSame(Object left, Object right) {
        if (left.equals(Datum.UNKNOWN) || right.equals(Datum.UNKNOWN) || (mayBeShared(left) && mayBeShared(right))) {
            throw new IllegalStateException("cannot compare these references");
        }
        return left.equals(right);
    }

    /** The JVM may or may not make one object of two such values. */
    private static boolean mayBeShared(Object value) {
        return value instanceof String || (value instanceof Datum datum && (datum.code != null || datum.isBox()));
    }

    private void operator(OperatorInstruction instruction) {
        Object right = pop();
        if (instruction.opcode() == Opcode.ARRAYLENGTH) {
            push(right instanceof Datum array ? array.elements.length : Datum.UNKNOWN);
            return;
        }
        Operator operator = Operator.of(instruction.opcode());
        Object result =
                operator == Operator.NEGATE ? apply(Operator.MULTIPLY, right, -1) : apply(operator, pop(), right);
        push(result, operator.isComparison() ? TypeKind.INT : instruction.typeKind());
    }

    private static Object apply(Operator operator, Object left, Object right) {
        return left instanceof Number a && right instanceof Number b ? Folding.apply(operator, a, b) : Datum.UNKNOWN;
    }

    private void loadElement(TypeKind kind) {
        Object index = pop();
        Object array = pop();
        if (array instanceof Datum datum && !datum.spoiled && index instanceof Integer i) {
            push(datum.elements[i], kind);
        } else {
            if (kind == TypeKind.REFERENCE) {
                world.spoil(array);
            }
            push(Datum.UNKNOWN, kind);
        }
    }

    private void storeElement() {
        Object value = pop();
        Object index = pop();
        Object array = pop();
        if (array instanceof Datum datum && datum.type.isArray() && !datum.spoiled && index instanceof Integer i) {
            TypeKind element = Primitives.kindOf(datum.type.componentType());
            datum.elements[i] =
                    element != null && value instanceof Number number ? Folding.convert(number, element) : value;
        } else {
            world.spoil(array);
            world.spoil(value);
        }
    }

    private Object newArray(ClassDesc type, List<Object> lengths) {
        if (!type.isArray()
                || lengths.isEmpty()
                || !(lengths.getFirst() instanceof Integer length)
                || length > Datum.MAX_ELEMENTS) {
            return Datum.UNKNOWN;
        }
        var array = new Datum(type, length);
        world.spend(length + 20);
        Arrays.fill(array.elements, Datum.initial(type.componentType()));
        for (int i = 0; lengths.size() > 1 && i < length; i++) {
            array.elements[i] = newArray(type.componentType(), lengths.subList(1, lengths.size()));
        }
        return array;
    }

    private void field(FieldInstruction access) {
        FieldInfo field = world.fieldOf(access, method);
        TypeKind kind = TypeKind.from(access.typeSymbol());
        switch (access.opcode()) {
            case GETFIELD ->
                push(pop() instanceof Datum object && field != null ? read(object, field) : Datum.UNKNOWN, kind);
            case PUTFIELD -> {
                Object value = pop();
                Datum object = pop() instanceof Datum known ? known : null;
                if (object != null && field != null) {
                    object.fields.put(field, value);
                }
                if (object == null || field == null || object.spoiled) {
                    world.spoil(value);
                }
            }
            case GETSTATIC -> push(field == null ? Datum.UNKNOWN : world.get(field), kind);
            default -> {
                if (field == null) {
                    world.spoil(pop());
                } else {
                    world.get(field); // Initialises its class.
                    world.put(field, pop());
                }
            }
        }
    }

    private static Object read(Datum object, FieldInfo field) {
        if (field.is(ClassFile.ACC_FINAL)) {
            return object.fields.getOrDefault(field, Datum.UNKNOWN);
        }
        return object.spoiled ? Datum.UNKNOWN : object.fields.getOrDefault(field, Datum.initial(field.type));
    }

    private void invoke(Opcode opcode, MethodRef called) {
        int kind = switch (opcode) {
            case INVOKESTATIC -> MethodHandleInfo.REF_invokeStatic;
            case INVOKESPECIAL -> MethodHandleInfo.REF_invokeSpecial;
            default -> MethodHandleInfo.REF_invokeVirtual;
        };
        List<Object> arguments = pop(called.type().parameterCount() + (opcode == Opcode.INVOKESTATIC ? 0 : 1));
        pushResult(called, world.invocations.invoke(kind, called, arguments));
    }

    private void invokeDynamic(InvokeDynamicInstruction call) {
        MethodRef called = Operands.dynamicCall(call);
        world.spend(10);
        List<Object> arguments = pop(called.type().parameterCount());
        Lambda lambda = Lambda.of(call);
        if (lambda == null) {
            arguments.forEach(world::escape);
        }
        pushResult(called, lambda == null ? Datum.UNKNOWN : Datum.lambda(lambda, arguments));
    }

    private void pushResult(MethodRef called, Object result) {
        if (!called.isVoid()) {
            push(result, TypeKind.from(called.type().returnType()));
        }
    }

    static Object unknown(TypeKind kind) {
        return kind.slotSize() == 2 ? UNKNOWN_WIDE : Datum.UNKNOWN;
    }

    private static boolean isWide(Object value) {
        return value instanceof Long || value instanceof Double || value.equals(UNKNOWN_WIDE);
    }

    private void push(Object value) {
        frame.push(value, isWide(value));
    }

    private void push(Object value, TypeKind kind) {
        push(kind.slotSize() == 2 && !isWide(value) ? UNKNOWN_WIDE : value);
    }

    private Object pop() {
        return frame.pop(isWide(frame.peek()));
    }

    private List<Object> pop(int count) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            values.addFirst(pop());
        }
        return values;
    }
}
