package dev.kiln.frontend.java.statics;

import dev.kiln.frontend.java.bytecode.ClassInfo;
import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.Code;
import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.bytecode.Frame;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Op;
import dev.kiln.frontend.java.bytecode.Primitive;
import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
            Op op = code.ops.get(index++);
            switch (op.opcode.kind()) {
                case RETURN -> {
                    return op.opcode == Opcode.RETURN ? Datum.UNKNOWN : pop();
                }
                case BRANCH -> index = isTaken(op.opcode) ? op.targets[0] : index;
                case TABLE_SWITCH, LOOKUP_SWITCH -> index = op.targetOf((Integer) pop());
                default -> step(op);
            }
        }
    }

    private void step(Op op) {
        String name = op.opcode.name();
        switch (op.opcode.kind()) {
            case NOP -> {}
            case CONSTANT -> push(op.constant == null ? Datum.UNKNOWN : op.constant, op.descriptor);
            case LOAD -> push(frame.local(op.operand));
            case STORE -> frame.setLocal(op.operand, pop());
            case INCREMENT -> frame.setLocal(op.operand, apply(Opcode.IADD, frame.local(op.operand), op.constant));
            case STACK -> frame.shuffle(op.opcode);
            case OPERATOR -> operator(op.opcode);
            case CONVERT -> {
                Primitive to = Primitive.ofOpcodeLetter(name.charAt(2));
                push(pop() instanceof Number number ? Folding.convert(number, to) : Datum.UNKNOWN, to.descriptor);
            }
            case ARRAY_LOAD -> {
                Object index = pop();
                Object array = pop();
                if (array instanceof Datum datum && !datum.isSpoiled() && index instanceof Integer i) {
                    push(datum.elements[i], datum.descriptor.substring(1));
                } else {
                    if (op.opcode == Opcode.AALOAD) {
                        Datum.spoil(array);
                    }
                    push(Datum.UNKNOWN, resultOf(name));
                }
            }
            case ARRAY_STORE -> storeElement();
            case NEW_PRIMITIVE_ARRAY, NEW_REF_ARRAY, NEW_MULTI_ARRAY -> push(newArray(op.descriptor, pop(op.operand)));
            case NEW_OBJECT -> push(Classes.isJdk(op.owner) ? Datum.UNKNOWN : new Datum("L" + op.owner + ";", 0));
            case FIELD_ACCESS -> field(op);
            case INVOKE, INVOKE_DYNAMIC -> invoke(op);
            case TYPE_CHECK -> {
                if (op.opcode == Opcode.INSTANCEOF) {
                    pop();
                    push(Datum.UNKNOWN);
                }
            }
            default -> throw new IllegalStateException("cannot follow " + name);
        }
    }

    private boolean isTaken(Opcode opcode) {
        String relation = Folding.relation(opcode);
        return switch (opcode) {
            case GOTO, GOTO_W -> true;
            case IFNULL, IFNONNULL -> {
                Datum _ = (Datum) pop();
                yield opcode == Opcode.IFNONNULL;
            }
            case IF_ACMPEQ, IF_ACMPNE -> Folding.holds(relation, ((Datum) pop()).equals((Datum) pop()) ? 0 : 1);
            case IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE -> Folding.holds(relation, (Integer) pop());
            default -> {
                int right = (Integer) pop();
                yield Folding.holds(relation, Integer.compare((Integer) pop(), right));
            }
        };
    }

    private void operator(Opcode opcode) {
        Object right = pop();
        switch (opcode) {
            case ARRAYLENGTH -> push(right instanceof Datum array ? array.elements.length : Datum.UNKNOWN);
            case INEG -> push(apply(Opcode.IMUL, right, -1));
            case LNEG -> push(apply(Opcode.LMUL, right, -1L), "J");
            case FNEG -> push(apply(Opcode.FMUL, right, -1f));
            case DNEG -> push(apply(Opcode.DMUL, right, -1d), "D");
            default -> push(apply(opcode, pop(), right), resultOf(opcode.name()));
        }
    }

    private static Object apply(Opcode opcode, Object left, @Nullable Object right) {
        return left instanceof Number a && right instanceof Number b ? Folding.apply(opcode, a, b) : Datum.UNKNOWN;
    }

    /** Returns a descriptor as wide as what an operator or an array load gives. */
    private static String resultOf(String opcode) {
        return (opcode.startsWith("L") || opcode.startsWith("D")) && !opcode.contains("CMP") ? "J" : "I";
    }

    private void storeElement() {
        Object value = pop();
        Object index = pop();
        Object array = pop();
        if (array instanceof Datum datum && !datum.isSpoiled() && index instanceof Integer i) {
            Primitive element = Primitive.of(datum.descriptor.substring(1));
            datum.elements[i] =
                    element != null && value instanceof Number number ? Folding.convert(number, element) : value;
        } else {
            Datum.spoil(array);
            Datum.spoil(value);
        }
    }

    private Object newArray(String descriptor, List<Object> lengths) {
        if (!(lengths.getFirst() instanceof Integer length) || length > Datum.MAX_ELEMENTS) {
            return Datum.UNKNOWN;
        }
        var array = new Datum(descriptor, length);
        world.spend(length + 20);
        Arrays.fill(array.elements, Datum.initial(descriptor.substring(1)));
        for (int i = 0; lengths.size() > 1 && i < length; i++) {
            array.elements[i] = newArray(descriptor.substring(1), lengths.subList(1, lengths.size()));
        }
        return array;
    }

    private void field(Op op) {
        if (op.opcode == Opcode.GETFIELD) {
            Object value = Datum.UNKNOWN;
            if (pop() instanceof Datum object && !object.isSpoiled()) {
                value = object.fields.getOrDefault(op.name, object.immutable ? value : Datum.initial(op.descriptor));
            }
            push(value, op.descriptor);
        } else if (op.opcode == Opcode.PUTFIELD) {
            Object value = pop();
            if (pop() instanceof Datum object && !object.isSpoiled()) {
                object.fields.put(op.name, value);
            } else {
                Datum.spoil(value);
            }
        } else {
            boolean followed = !Classes.isJdk(op.owner) || op.owner.equals(method.owner.name);
            ClassInfo.Field field = followed ? world.classes.field(op.owner, op.name) : null;
            Object old = field == null ? Datum.UNKNOWN : world.get(field);
            if (op.opcode == Opcode.GETSTATIC) {
                push(old, op.descriptor);
            } else if (field != null) {
                world.put(field, pop());
            } else {
                Datum.spoil(pop());
            }
        }
    }

    private void invoke(Op op) {
        boolean hasReceiver = op.opcode != Opcode.INVOKESTATIC && op.opcode != Opcode.INVOKEDYNAMIC;
        List<Object> arguments = pop(MethodInfo.parameters(op.descriptor).size() + (hasReceiver ? 1 : 0));
        world.spend(10);
        Object result = PureCalls.call(op, arguments, world);
        if (result == null) {
            MethodInfo target = target(op, arguments);
            if (target != null && target.hasCode()) {
                result = world.call(target, arguments);
            } else {
                result = Datum.UNKNOWN;
                arguments.forEach(world::escape);
                MethodInfo lambda = op.body == null ? null : target(op.body, List.of());
                if (lambda != null) {
                    world.forgetWhatItTouches(lambda);
                }
            }
        }
        if (!op.descriptor.endsWith(")V")) {
            push(result, MethodInfo.result(op.descriptor));
        }
    }

    private @Nullable MethodInfo target(Op op, List<Object> arguments) {
        String owner = op.owner;
        if (op.opcode == Opcode.INVOKEVIRTUAL || op.opcode == Opcode.INVOKEINTERFACE) {
            if (!(arguments.getFirst() instanceof Datum receiver) || receiver.isArray()) {
                return null;
            }
            owner = receiver.className();
        }
        return Classes.isJdk(owner) ? null : world.classes.method(owner, op.name, op.descriptor);
    }

    private static boolean isWide(Object value) {
        return value instanceof Long || value instanceof Double || value.equals(UNKNOWN_WIDE);
    }

    private void push(Object value) {
        frame.push(value, isWide(value));
    }

    private void push(Object value, String descriptor) {
        boolean wide = descriptor.equals("J") || descriptor.equals("D");
        push(wide && !isWide(value) ? UNKNOWN_WIDE : value);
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
