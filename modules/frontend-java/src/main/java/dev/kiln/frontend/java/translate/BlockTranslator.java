package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.FieldRef;
import dev.kiln.frontend.java.bytecode.Frame;
import dev.kiln.frontend.java.bytecode.Jump;
import dev.kiln.frontend.java.bytecode.MethodRef;
import dev.kiln.frontend.java.bytecode.Operands;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.bytecode.Primitives;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Label;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Translates one block of bytecode: it keeps the frame and ends the block, and hands each family of instructions on. */
final class BlockTranslator {
    private static final Operand UNKNOWN_FLAG = new Operand.Poison(IrType.Scalar.I1);

    final MethodTranslator method;
    final Program program;
    final Block block;
    final Builder ir;
    final Arithmetic arithmetic;
    final Frame<Value> frame;
    final Checks checks;
    final ArrayOps arrays;
    final ObjectOps objects;
    final Calls calls;
    private final NumberOps numbers;

    /** The index of the instruction being translated. */
    int index;

    /** Whether that instruction has called a method that never returns. */
    boolean stuck;

    private boolean ended;

    BlockTranslator(MethodTranslator method, Block block) {
        this.method = method;
        this.block = block;
        program = method.unit.program;
        ir = block.restart();
        arithmetic = new Arithmetic(ir);
        frame = block.entry();
        checks = new Checks(this);
        numbers = new NumberOps(this);
        arrays = new ArrayOps(this);
        objects = new ObjectOps(this);
        calls = new Calls(this);
    }

    void translate() {
        if (method.flow.startsLoop(block.start)) {
            checks.beginRound();
        }
        for (index = block.start; !ended; index++) {
            if (index > block.start && method.flow.startsBlock(index)) {
                goTo(index);
            } else {
                int before = ir.size();
                block.weight++;
                translate(method.code.at(index));
                if (stuck && !ended) {
                    endUnreachable();
                }
                program.spend(10 + 20 * (ir.size() - before));
            }
        }
    }

    private void translate(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        switch (opcode.kind()) {
            case NOP -> {}
            case CONSTANT -> push(constant((ConstantInstruction) instruction));
            case LOAD -> {
                boolean unlocks = next() == Opcode.MONITOREXIT; // The lock is refused already.
                push(unlocks ? Placeholder.REFUSED : usable(frame.local(((LoadInstruction) instruction).slot())));
            }
            case STORE ->
                frame.setLocal(
                        ((StoreInstruction) instruction).slot(),
                        frame.pop(frame.peek().type().isWide()));
            case INCREMENT -> numbers.increment((IncrementInstruction) instruction);
            case STACK -> frame.shuffle(opcode);
            case OPERATOR -> {
                if (opcode == Opcode.ARRAYLENGTH) {
                    arrays.length();
                } else {
                    numbers.operator((OperatorInstruction) instruction);
                }
            }
            case CONVERT -> numbers.convert((ConvertInstruction) instruction);
            case ARRAY_LOAD -> arrays.load(((ArrayLoadInstruction) instruction).typeKind());
            case ARRAY_STORE -> arrays.store(((ArrayStoreInstruction) instruction).typeKind());
            case NEW_PRIMITIVE_ARRAY, NEW_REF_ARRAY, NEW_MULTI_ARRAY -> new NewArrays(this).allocate(instruction);
            case NEW_OBJECT ->
                objects.allocate(
                        ((NewObjectInstruction) instruction).className().asSymbol());
            case FIELD_ACCESS -> objects.field(opcode, FieldRef.of((FieldInstruction) instruction));
            case TYPE_CHECK ->
                objects.checkType(
                        opcode, ((TypeCheckInstruction) instruction).type().asSymbol());
            case INVOKE -> calls.invoke(opcode, MethodRef.of((InvokeInstruction) instruction));
            case INVOKE_DYNAMIC -> calls.invokeDynamic((InvokeDynamicInstruction) instruction);
            case BRANCH -> branchIf(condition(opcode));
            case TABLE_SWITCH, LOOKUP_SWITCH -> switchOn(pop(Type.INT), method.code.jump(index));
            case RETURN -> leave(opcode);
            case MONITOR -> {
                frame.pop(false);
                if (opcode == Opcode.MONITORENTER) {
                    refuse(Refusals.SYNCHRONIZED);
                }
            }
            case THROW_EXCEPTION -> {
                refuseUnlessRefused(pop(), Refusals.THROW);
                endUnreachable();
            }
            default -> {
                refuse(Refusals.SUBROUTINE);
                endUnreachable();
            }
        }
    }

    private Value constant(ConstantInstruction instruction) {
        Object constant = Operands.constant(instruction);
        if (constant instanceof Number number) {
            return Scalar.of(number);
        }
        if (constant instanceof String literal) {
            return program.text(literal);
        }
        // Only a use is refused: synchronized loads a class, and a dead variable may be null.
        if (instruction.typeKind() == TypeKind.REFERENCE) {
            return Placeholder.unusable(instruction.opcode() == Opcode.ACONST_NULL ? Refusals.NULL : Refusals.DYNAMIC);
        }
        return refuse(Refusals.DYNAMIC, instruction.typeKind().upperBound());
    }

    void push(Value value) {
        frame.push(value, value.type().isWide());
    }

    Value pop() {
        return usable(frame.pop(frame.peek().type().isWide()));
    }

    Scalar pop(Type primitive) {
        return (Scalar) expect(pop(), primitive);
    }

    /** Checks what the JVM's verifier would have. */
    static Value expect(Value value, Type type) {
        if (value.isRefused() && !type.isWide()) {
            return Value.poison(type);
        }
        if (!value.type().equals(type.computed())) {
            throw new IllegalArgumentException("an operand has the wrong type");
        }
        return value;
    }

    private Value usable(Value value) {
        if (Placeholder.isUnusable(value)) {
            refuse(((Placeholder) value).problem());
            return Placeholder.REFUSED;
        }
        return value;
    }

    /** Returns what a constructor has filled in so far for {@code this}, and any other value as it is. */
    Value resolve(Value value) {
        return value.equals(Placeholder.THIS) ? frame.local(method.recordSlot()) : value;
    }

    /** Returns what takes the place of a refused operation's result, so that the rest can still be checked. */
    static Value standIn(ClassDesc type) {
        TypeKind primitive = Primitives.kindOf(type);
        return primitive == null ? Placeholder.REFUSED : Value.poison(Type.computed(primitive));
    }

    /** Returns the opcode of the next instruction, unless a jump can reach that too. */
    @Nullable
    Opcode next() {
        return method.flow.startsBlock(index + 1) ? null : method.code.opcode(index + 1);
    }

    Place place() {
        return method.place(index);
    }

    void refuse(String problem) {
        program.report(place(), problem);
    }

    /** Refuses an operation, and returns a stand-in for its result. */
    Value refuse(String problem, ClassDesc result) {
        refuse(problem);
        return standIn(result);
    }

    void refuseUnlessRefused(Value cause, String problem) {
        if (!cause.isRefused()) {
            refuse(problem);
        }
    }

    /** Notes that the IR block has its last instruction, and which blocks of bytecode that leads to. */
    void end(List<Integer> targets) {
        ended = true;
        Map<Integer, Integer> counts = new TreeMap<>();
        for (int target : targets) {
            counts.put(target, counts.getOrDefault(target, 0) + 1);
        }
        for (var target : counts.entrySet()) {
            method.jump(block.start, target.getKey(), new Block.Edge(ir.label(), frame, target.getValue()));
        }
    }

    void endUnreachable() {
        ir.unreachable();
        end(List.of());
    }

    private void goTo(int target) {
        ir.jump(Block.labelAt(target));
        end(List.of(target));
    }

    private Operand condition(Opcode branch) {
        return switch (branch) {
            case GOTO, GOTO_W -> Constant.TRUE;
            case IFNULL, IFNONNULL -> pop().isRefused() ? UNKNOWN_FLAG : Constant.of(branch == Opcode.IFNONNULL);
            case IF_ACMPEQ, IF_ACMPNE -> Objects.requireNonNullElse(objects.same(Relation.of(branch)), UNKNOWN_FLAG);
            default -> {
                Operand right = Relation.isWithZero(branch)
                        ? Constant.i32(0)
                        : pop(Type.INT).operand();
                yield arithmetic.compare(Relation.of(branch), pop(Type.INT).operand(), right);
            }
        };
    }

    /** Ends the block at a branch. A known condition leaves the other side untranslated, as a disabled assertion must be. */
    void branchIf(Operand condition) {
        int target = method.code.jump(index).target();
        if (condition instanceof Constant known) {
            goTo(known.bits() != 0 ? target : index + 1);
        } else {
            ir.branch(condition, Block.labelAt(target), Block.labelAt(index + 1));
            end(List.of(target, index + 1));
        }
    }

    void switchOn(Scalar key, Jump jump) {
        Number known = key.integer();
        if (known != null) {
            goTo(jump.targetOf(known.intValue()));
            return;
        }
        List<Label> labels = new ArrayList<>();
        for (int target : jump.targets()) {
            labels.add(Block.labelAt(target));
        }
        ir.switchOn(key.operand(), jump.keys(), labels);
        end(jump.targets());
    }

    private void leave(Opcode opcode) {
        List<Operand> parts = List.of();
        if (opcode != Opcode.RETURN || method.isConstructor()) {
            Value result = method.isConstructor() ? frame.local(method.recordSlot()) : pop();
            TypeKind declared = Primitives.kindOf(method.method.type().returnType());
            if (declared != null) {
                result = arithmetic.convert((Scalar) expect(result, Type.computed(declared)), declared);
            }
            method.noteResult(result, place());
            parts = result.parts();
        }
        method.effects.canReturn = true;
        block.returns.add(new Block.Exit(ir.label(), parts));
        ir.jump(FunctionWriter.EXIT);
        end(List.of());
    }
}
