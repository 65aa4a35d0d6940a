package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.FieldRef;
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
import dev.kiln.frontend.java.specialize.Plan;
import dev.kiln.frontend.java.state.Activation;
import dev.kiln.frontend.java.state.Block;
import dev.kiln.frontend.java.state.Crowd;
import dev.kiln.frontend.java.state.Position;
import dev.kiln.frontend.java.state.State;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.Choice;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Token;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.IrType;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.instruction.ArrayLoadInstruction;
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
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Translates one block of bytecode: it keeps the state and ends the block, and hands each family of instructions on. */
final class BlockTranslator {
    static final Operand UNKNOWN_FLAG = new Operand.Poison(IrType.Scalar.I1);

    /** The most that are made one at the start of a round. */
    private static final int MAX_CROWDS = 64;

    final MethodTranslator method;
    final Program program;
    final Block block;
    final Activation here;
    final Builder ir;
    final Arithmetic arithmetic;
    final ArrayOps arrays;
    final ObjectOps objects;
    final TypeTests types;
    final Calls calls;
    private final NumberOps numbers;

    State state;

    /** Each path has its own, since it remembers what has been checked. */
    Checks checks;

    /** Set while the target of a method reference is written in its caller's frame, whose trust it does not share. */
    boolean inReference;

    /** The index of the instruction being translated. */
    int index;

    /** Whether that instruction never ends: it is sure to fail a check, or has called a method that never returns. */
    boolean stuck;

    private boolean ended;
    private int inlined;
    private int made;

    BlockTranslator(MethodTranslator method, Block block) {
        this.method = method;
        this.block = block;
        here = block.activation;
        program = method.unit.program;
        ir = block.restart();
        arithmetic = new Arithmetic(ir);
        state = block.entry();
        index = block.start;
        checks = new Checks(this);
        numbers = new NumberOps(this);
        arrays = new ArrayOps(this);
        objects = new ObjectOps(this);
        types = new TypeTests(this);
        calls = new Calls(this);
    }

    void translate() {
        if (here.startsLoop(index) && beginRound()) {
            return;
        }
        Plan.Loop overrun = here.overrun();
        if (overrun != null) {
            method.unit.cannotUnroll(overrun);
            endUnreachable();
            return;
        }
        refuseGuards();
        for (; !ended; index++) {
            if (index > block.start && here.flow.startsBlock(index)) {
                goTo(index);
            } else {
                int before = ir.size();
                block.weight++;
                inlined = 0;
                made = 0;
                if (program.module.hasLines()) {
                    program.module.locate(ir, place());
                }
                translate(here.code.at(index));
                if (stuck && !ended) {
                    endUnreachable();
                }
                program.spend(10 + 20 * (ir.size() - before));
            }
        }
    }

    /** Begins a round of a loop, and returns whether that has ended the block. */
    private boolean beginRound() {
        if (block.startsLoop()) {
            checks.beginRound();
        }
        Position position = block.position;
        if (position.length() >= here.at(index).length() + MAX_CROWDS) {
            return false;
        }
        Crowd crowd = Crowd.find(state, position, method.blocks.numbers);
        if (crowd != null) {
            int number = crowd.number(state, position, method.blocks.numbers);
            Block joined = method.blocks.at(here, position.then(0), index);
            fork(crowd.choice().flagsWithNull(), option -> {
                crowd.choose(state, option, number);
                goTo(joined);
            });
        }
        return crowd != null;
    }

    /** Refuses a {@code try} that starts here, and goes on into its handlers to find what else is wrong. */
    private void refuseGuards() {
        for (int handler : here.code.liveness().handlersFrom(index)) {
            refuse(Refusals.TRY);
            State caught = state.copy();
            caught.frame
                    .slots
                    .subList(here.code.locals, caught.frame.slots.size())
                    .clear();
            caught.frame.push(Placeholder.REFUSED, false);
            method.blocks.jump(block, block.label, 1, blockAt(handler), caught);
        }
    }

    private void translate(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        switch (opcode.kind()) {
            case NOP -> {}
            case CONSTANT -> push(constant((ConstantInstruction) instruction));
            case LOAD -> push(usable(state.frame.local(((LoadInstruction) instruction).slot())));
            case STORE -> state.frame.setLocal(((StoreInstruction) instruction).slot(), popAsItIs());
            case INCREMENT -> numbers.increment((IncrementInstruction) instruction);
            case STACK -> state.frame.shuffle(opcode);
            case OPERATOR -> {
                if (opcode == Opcode.ARRAYLENGTH) {
                    arrays.length();
                } else {
                    numbers.operator((OperatorInstruction) instruction);
                }
            }
            case CONVERT -> numbers.convert((ConvertInstruction) instruction);
            case ARRAY_LOAD -> arrays.load(((ArrayLoadInstruction) instruction).typeKind());
            case ARRAY_STORE -> arrays.store();
            case NEW_PRIMITIVE_ARRAY, NEW_REF_ARRAY, NEW_MULTI_ARRAY -> new NewArrays(this).allocate(instruction);
            case NEW_OBJECT ->
                objects.allocate(
                        ((NewObjectInstruction) instruction).className().asSymbol());
            case FIELD_ACCESS -> objects.field(opcode, FieldRef.of((FieldInstruction) instruction));
            case TYPE_CHECK ->
                types.check(opcode, ((TypeCheckInstruction) instruction).type().asSymbol());
            case INVOKE -> calls.invoke(opcode, MethodRef.of((InvokeInstruction) instruction));
            case INVOKE_DYNAMIC -> calls.invokeDynamic((InvokeDynamicInstruction) instruction);
            case BRANCH -> branchIf(condition(opcode));
            case TABLE_SWITCH, LOOKUP_SWITCH -> switchOn(pop(Type.INT), here.code.jump(index));
            case RETURN -> calls.leave(opcode);
            case MONITOR -> {
                popAsItIs();
                if (opcode == Opcode.MONITORENTER) {
                    refuse(Refusals.SYNCHRONIZED);
                }
            }
            case THROW_EXCEPTION -> new Throws(this).raise(pop());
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
            return Value.text(literal);
        }
        if (instruction.opcode() == Opcode.ACONST_NULL) {
            return Value.NULL;
        }
        if (instruction instanceof ConstantInstruction.LoadConstantInstruction load
                && load.constantEntry() instanceof ClassEntry named) {
            return Token.ofClass(named.asSymbol());
        }
        return refuse(Refusals.DYNAMIC, instruction.typeKind().upperBound());
    }

    void push(Value value) {
        state.frame.push(value, value.type().isWide());
    }

    Value pop() {
        return usable(popAsItIs());
    }

    private Value popAsItIs() {
        return state.frame.pop(state.frame.peek().type().isWide());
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

    private static Value usable(Value value) {
        if (value == Placeholder.UNSET) {
            throw new IllegalArgumentException("it reads a value that is not set");
        }
        return value;
    }

    /** Returns what takes the place of a refused operation's result, so that the rest can still be checked. */
    static Value standIn(ClassDesc type) {
        TypeKind primitive = Primitives.kindOf(type);
        return primitive == null ? Placeholder.REFUSED : Value.poison(Type.computed(primitive));
    }

    /** Returns the opcode of the next instruction, unless a jump can reach that too. */
    @Nullable
    Opcode next() {
        return here.flow.startsBlock(index + 1) ? null : here.code.opcode(index + 1);
    }

    Place place() {
        return here.place(index);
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

    /**
     * Writes a path for each flag, which is taken if no earlier flag is set. The last flag is not tested. Unless there
     * is only one path, those that do not end by themselves join at the next instruction, and the block is ended.
     */
    void fork(List<Operand> flags, IntConsumer path) {
        List<Integer> possible = new ArrayList<>();
        for (int i = 0; i < flags.size(); i++) {
            boolean last = i == flags.size() - 1 || flags.get(i).equals(Constant.TRUE);
            if (last || !flags.get(i).equals(Constant.FALSE)) {
                possible.add(i);
            }
            if (last) {
                break;
            }
        }
        if (possible.size() == 1) {
            path.accept(possible.getFirst());
            return;
        }
        State before = state;
        int at = index;
        for (int i : possible) {
            Label otherwise = i == possible.getLast() ? null : ir.newLabel();
            if (otherwise != null) {
                Label taken = ir.newLabel();
                ir.branch(flags.get(i), taken, otherwise);
                ir.begin(taken);
            }
            state = before.copy();
            ended = false;
            stuck = false;
            checks = new Checks(this);
            path.accept(i);
            if (stuck && !ended) {
                endUnreachable();
            } else if (!ended) {
                goTo(index + 1);
            }
            index = at;
            if (otherwise != null) {
                ir.begin(otherwise);
            }
        }
    }

    /** Writes a path for each of the things that a reference may be, once it is checked that it is not null. */
    void forEachOption(Value reference, Consumer<Value> path) {
        Value value = types.nonNull(reference);
        if (value instanceof Choice choice) {
            fork(choice.flags(), i -> path.accept(choice.options().get(i)));
        } else {
            path.accept(value);
        }
    }

    /** Writes a path for each value of an integer that is from 0 to below a limit. */
    void forEachValue(Scalar number, int limit, IntConsumer path) {
        List<Operand> flags = new ArrayList<>();
        for (int i = 0; i < limit; i++) {
            flags.add(arithmetic.compare(Relation.EQ, number, i));
        }
        if (limit == 0) {
            endUnreachable();
        } else {
            fork(flags, path);
        }
    }

    /** Returns a new number for an object or an array that this instruction creates. */
    int nextMade() {
        return made++;
    }

    /** Returns where the next call that this instruction inlines is. */
    Position nextInlined() {
        return here.at(index).then(++inlined);
    }

    /** Notes that the IR block has its last instruction, and which blocks of bytecode that leads to. */
    void end(List<Integer> targets) {
        ended = true;
        Map<Integer, Integer> counts = new TreeMap<>();
        for (int target : targets) {
            counts.put(target, counts.getOrDefault(target, 0) + 1);
        }
        for (var target : counts.entrySet()) {
            method.blocks.jump(block, ir.label(), target.getValue(), blockAt(target.getKey()), state.copy());
        }
    }

    void endUnreachable() {
        ir.unreachable();
        end(List.of());
    }

    private Block blockAt(int target) {
        return method.blocks.at(here, target);
    }

    private void goTo(int target) {
        goTo(blockAt(target));
    }

    void goTo(Block target) {
        ir.jump(target.label);
        ended = true;
        method.blocks.jump(block, ir.label(), 1, target, state);
    }

    private Operand condition(Opcode branch) {
        return switch (branch) {
            case GOTO, GOTO_W -> Constant.TRUE;
            case IFNULL -> types.isNull(pop());
            case IFNONNULL -> arithmetic.not(types.isNull(pop()));
            case IF_ACMPEQ -> new Equality(this).same(pop(), pop());
            case IF_ACMPNE -> arithmetic.not(new Equality(this).same(pop(), pop()));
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
        int target = here.code.jump(index).target();
        if (condition instanceof Constant known) {
            goTo(known.bits() != 0 ? target : index + 1);
        } else {
            ir.branch(condition, blockAt(target).label, blockAt(index + 1).label);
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
            labels.add(blockAt(target).label);
        }
        ir.switchOn(key.operand(), jump.keys(), labels);
        end(jump.targets());
    }
}
