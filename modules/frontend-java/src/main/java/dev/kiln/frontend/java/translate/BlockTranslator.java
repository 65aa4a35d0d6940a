package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Folding;
import dev.kiln.frontend.java.bytecode.Frame;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Op;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.bytecode.Primitive;
import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Translates one block of bytecode: it keeps the frame and ends the block, and hands each family of instructions on. */
final class BlockTranslator {
    final MethodTranslator method;
    final Program program;
    final Block block;
    final Emitter out;
    final Frame<Value> frame;
    final Checks checks;
    final NumberOps numbers;
    final ArrayOps arrays;
    final ObjectOps objects;
    final Calls calls;

    /** The index of the instruction being translated. */
    int index;

    private boolean ended;

    BlockTranslator(MethodTranslator method, Block block) {
        this.method = method;
        this.block = block;
        program = method.unit.program;
        out = new Emitter(program, block.label);
        frame = block.entry();
        checks = new Checks(this);
        numbers = new NumberOps(this);
        arrays = new ArrayOps(this);
        objects = new ObjectOps(this);
        calls = new Calls(this);
    }

    void translate() {
        block.claims.clear();
        block.returns.clear();
        block.weight = 0;
        if (method.flow.startsLoop(block.start)) {
            checks.beginRound();
        }
        for (index = block.start; !ended; index++) {
            if (index > block.start && method.flow.startsBlock(index)) {
                goTo(index);
            } else {
                program.spend(10);
                block.weight++;
                translate(method.code.ops.get(index));
            }
        }
        block.text = out.text;
    }

    private void translate(Op op) {
        switch (op.opcode.kind()) {
            case NOP -> {}
            case CONSTANT -> push(constant(op));
            case LOAD -> {
                Op next = next();
                boolean unlocks = next != null && next.opcode == Opcode.MONITOREXIT; // The lock is refused already.
                push(unlocks ? Value.REFUSED : usable(frame.local(op.operand)));
            }
            case STORE -> {
                Value value = frame.peek();
                frame.setLocal(op.operand, frame.pop(value.type.isWide()));
            }
            case INCREMENT -> {
                Value amount = constant(op);
                frame.setLocal(
                        op.operand, numbers.binary(Opcode.IADD, expect(frame.local(op.operand), Type.INT), amount));
            }
            case STACK -> frame.shuffle(op.opcode);
            case OPERATOR -> {
                if (op.opcode == Opcode.ARRAYLENGTH) {
                    arrays.length();
                } else {
                    numbers.operator(op.opcode);
                }
            }
            case CONVERT -> numbers.convert(op.opcode);
            case ARRAY_LOAD -> arrays.load(op.opcode);
            case ARRAY_STORE -> arrays.store(op.opcode);
            case NEW_PRIMITIVE_ARRAY, NEW_REF_ARRAY, NEW_MULTI_ARRAY -> arrays.allocate(op);
            case NEW_OBJECT -> objects.allocate(op);
            case FIELD_ACCESS -> objects.field(op);
            case TYPE_CHECK -> objects.checkType(op);
            case INVOKE -> calls.invoke(op);
            case INVOKE_DYNAMIC -> calls.invokeDynamic(op);
            case BRANCH -> branch(op);
            case TABLE_SWITCH, LOOKUP_SWITCH -> switchOn(op);
            case RETURN -> leave(op);
            case MONITOR -> {
                frame.pop(false);
                if (op.opcode == Opcode.MONITORENTER) {
                    refuse(Refusals.SYNCHRONIZED);
                }
            }
            case THROW_EXCEPTION -> {
                refuseUnlessRefused(pop(), Refusals.THROW);
                end("unreachable");
            }
            default -> {
                refuse(
                        "a kernel cannot use the obsolete jsr and ret instructions. Compile the class with a newer javac");
                end("unreachable");
            }
        }
    }

    private Value constant(Op op) {
        if (op.constant instanceof Number number) {
            return Value.constant(number);
        }
        if (op.constant instanceof String literal) {
            return program.text(literal);
        }
        // Only a use is refused: synchronized loads a class, and a dead variable may be null.
        if (Primitive.of(op.descriptor) == null) {
            return Value.unusable(op.opcode == Opcode.ACONST_NULL ? Refusals.NULL : Refusals.DYNAMIC);
        }
        refuse(Refusals.DYNAMIC);
        return standIn(op.descriptor);
    }

    void push(Value value) {
        frame.push(value, value.type.isWide());
    }

    Value pop() {
        return usable(frame.pop(frame.peek().type.isWide()));
    }

    Value pop(Type type) {
        return expect(pop(), type);
    }

    /** Checks what the JVM's verifier would have. */
    Value expect(Value value, Type type) {
        if (value.is(Type.Kind.REFUSED) && !type.isWide()) {
            return Value.named(type.computed(), "%refused", value.origins);
        }
        if (!value.type.equals(type.computed())) {
            throw new IllegalArgumentException("an operand has the wrong type");
        }
        return value;
    }

    private Value usable(Value value) {
        if (value.is(Type.Kind.UNUSABLE)) {
            refuse(value.type.descriptor);
            return Value.REFUSED;
        }
        return value;
    }

    /** Returns what a constructor has filled in so far for {@code this}, and any other value as it is. */
    Value resolve(Value value) {
        return value.is(Type.Kind.THIS) ? frame.local(method.recordSlot()) : value;
    }

    /** Returns what takes the place of a refused operation's result, so that the rest can still be checked. */
    Value standIn(String descriptor) {
        Primitive primitive = Primitive.of(descriptor);
        return primitive == null ? Value.REFUSED : Value.of(Type.computed(primitive), "poison");
    }

    /** Returns the next instruction, unless a jump can reach it too. */
    @Nullable
    Op next() {
        return method.flow.startsBlock(index + 1) ? null : method.code.ops.get(index + 1);
    }

    Place place() {
        return method.place(index);
    }

    void refuse(String problem) {
        program.report(place(), problem);
    }

    void refuseUnlessRefused(Value cause, String problem) {
        if (!cause.is(Type.Kind.REFUSED)) {
            refuse(problem);
        }
    }

    void end(String terminator) {
        out.line(terminator);
        ended = true;
    }

    private void end(String terminator, List<Integer> targets) {
        end(terminator);
        Map<Integer, Integer> counts = new TreeMap<>();
        for (int target : targets) {
            counts.put(target, counts.getOrDefault(target, 0) + 1);
        }
        for (var target : counts.entrySet()) {
            method.jump(block.start, target.getKey(), new Block.Edge(out.label(), frame, target.getValue()));
        }
    }

    private void goTo(int target) {
        end("br " + label(target), List.of(target));
    }

    private static String label(int target) {
        return "label %" + Block.labelAt(target);
    }

    private void branch(Op op) {
        String relation = Folding.relation(op.opcode);
        String taken = switch (op.opcode) {
            case GOTO, GOTO_W -> "true";
            case IFNULL, IFNONNULL ->
                pop().is(Type.Kind.REFUSED) ? "poison" : String.valueOf(op.opcode == Opcode.IFNONNULL);
            case IF_ACMPEQ, IF_ACMPNE -> objects.same(relation);
            case IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE -> numbers.compare(relation, pop(Type.INT), Value.constant(0));
            default -> {
                Value right = pop(Type.INT);
                yield numbers.compare(relation, pop(Type.INT), right);
            }
        };
        branchIf(taken, op.targets[0]);
    }

    /** Ends the block. A known condition leaves the other side untranslated, as a disabled assertion must be. */
    void branchIf(String condition, int target) {
        switch (condition) {
            case "true" -> goTo(target);
            case "false" -> goTo(index + 1);
            default ->
                end("br i1 " + condition + ", " + label(target) + ", " + label(index + 1), List.of(target, index + 1));
        }
    }

    void switchOn(Op op) {
        Value key = pop(Type.INT);
        Number known = key.integer();
        if (known != null) {
            goTo(op.targetOf(known.intValue()));
            return;
        }
        var text = new StringBuilder("switch " + key.typed() + ", " + label(op.targets[op.keys.length]) + " [");
        List<Integer> targets = new ArrayList<>(List.of(op.targets[op.keys.length]));
        for (int i = 0; i < op.keys.length; i++) {
            text.append(" i32 ").append(op.keys[i]).append(", ").append(label(op.targets[i]));
            targets.add(op.targets[i]);
        }
        end(text.append(" ]").toString(), targets);
    }

    private void leave(Op op) {
        List<String> parts = List.of();
        if (op.opcode != Opcode.RETURN || method.isConstructor()) {
            Value result = method.isConstructor() ? frame.local(method.recordSlot()) : pop();
            Primitive declared = Primitive.of(MethodInfo.result(method.method.descriptor));
            if (declared != null) {
                result = numbers.truncate(expect(result, Type.computed(declared)), declared);
            }
            noteResult(result);
            parts = result.parts;
        }
        block.returns.add(new Block.Exit(out.label(), parts));
        end("br label %exit");
    }

    private void noteResult(Value result) {
        Function function = method.function;
        Type known = function.result;
        if (known == null || known.equals(result.type)) {
            function.result = result.type;
        } else {
            if (known.kind != Type.Kind.REFUSED) {
                refuseUnlessRefused(result, Refusals.MIXED_TYPES);
            }
            function.result = Type.REFUSED;
        }
        for (int origin : result.origins) {
            if (origin < Value.TABLE) {
                refuse(Refusals.ESCAPING_ARRAY);
            } else {
                function.returns.add(origin);
            }
        }
    }
}
