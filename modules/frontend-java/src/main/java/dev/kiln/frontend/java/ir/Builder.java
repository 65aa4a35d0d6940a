package dev.kiln.frontend.java.ir;

import static dev.kiln.target.portable.IrType.Scalar.I1;
import static dev.kiln.target.portable.IrType.Scalar.PTR;
import static dev.kiln.target.portable.IrType.Scalar.VOID;

import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.ir.Instruction.Form;
import dev.kiln.frontend.java.ir.Operations.Atomic;
import dev.kiln.frontend.java.ir.Operations.Binary;
import dev.kiln.frontend.java.ir.Operations.Cast;
import dev.kiln.frontend.java.ir.Operations.FloatTest;
import dev.kiln.frontend.java.ir.Operations.IntTest;
import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.Overload;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes a run of basic blocks, and throws {@link IllegalArgumentException} at operands of the wrong type. Names depend
 * only on the first label, so building the same code again gives equal registers.
 */
public final class Builder {
    private final List<BasicBlock> blocks = new ArrayList<>();
    private final String prefix;
    private int names;
    private int size;

    public Builder(Label first) {
        prefix = first.name() + ".";
        blocks.add(new BasicBlock(first));
    }

    public List<BasicBlock> blocks() {
        return blocks;
    }

    /** Returns the number of instructions so far. */
    public int size() {
        return size;
    }

    /** Returns the label of the block that is being written. */
    public Label label() {
        return blocks.getLast().label;
    }

    public Label newLabel() {
        return new Label(prefix + names++);
    }

    public void begin(Label next) {
        blocks.add(new BasicBlock(next));
    }

    /** Goes on with what another builder wrote, whose first block becomes the rest of the one being written. */
    public void append(Builder rest) {
        blocks.getLast().instructions.addAll(rest.blocks.getFirst().instructions);
        blocks.addAll(rest.blocks.subList(1, rest.blocks.size()));
    }

    /** Puts what another builder wrote, which is one block with no end, before the last instruction of a block. */
    public void insertBeforeEnd(Label label, Builder inserted) {
        for (BasicBlock block : blocks) {
            if (block.label.equals(label)) {
                block.instructions.addAll(block.instructions.size() - 1, inserted.blocks.getFirst().instructions);
            }
        }
    }

    /** Returns a value that may be poison as one that is not. */
    public Register freeze(Operand value) {
        return compute(Form.FREEZE, null, value.type(), value);
    }

    public Register binary(Binary operation, Operand left, Operand right) {
        IrType.Scalar type = scalar(left, right);
        require(operation.isFloating() ? type.isFloating() : type.isInteger());
        return compute(Form.BINARY, operation, type, left, right);
    }

    public Register negate(Operand number) {
        require(scalar(number, number).isFloating());
        return compute(Form.NEGATE, null, number.type(), number);
    }

    public Register compare(IntTest test, Operand left, Operand right) {
        require(!scalar(left, right).isFloating());
        return compute(Form.COMPARE_INTEGERS, test, I1, left, right);
    }

    public Register compare(FloatTest test, Operand left, Operand right) {
        require(scalar(left, right).isFloating());
        return compute(Form.COMPARE_FLOATS, test, I1, left, right);
    }

    public Register cast(Cast cast, Operand value, IrType.Scalar to) {
        return compute(Form.CAST, cast, to, value);
    }

    /** A known flag writes nothing. */
    public Operand select(Operand flag, Operand ifSet, Operand otherwise) {
        require(flag.type() == I1);
        if (flag instanceof Constant known) {
            return known.bits() != 0 ? ifSet : otherwise;
        }
        return compute(Form.SELECT, null, scalar(ifSet, otherwise), flag, ifSet, otherwise);
    }

    /** Returns a field of a struct, which the path finds through any structs within. */
    public Register extract(Operand struct, List<Integer> path) {
        return compute(Form.EXTRACT, null, fieldType(struct, path), withPath(path, struct));
    }

    public Register insert(Operand struct, List<Integer> path, Operand value) {
        require(fieldType(struct, path).equals(value.type()));
        return compute(Form.INSERT, null, struct.type(), withPath(path, struct, value));
    }

    public Register extractLane(Operand vector, int lane) {
        return compute(Form.EXTRACT_LANE, null, ((IrType.Vector) vector.type()).element(), vector, Constant.i32(lane));
    }

    public Register insertLane(Operand vector, int lane, Operand value) {
        require(((IrType.Vector) vector.type()).element() == value.type());
        return compute(Form.INSERT_LANE, null, vector.type(), vector, value, Constant.i32(lane));
    }

    /** Defines a register as the address of memory on the stack. */
    public void allocate(Register address, IrType type) {
        add(new Instruction(Form.ALLOCATE, address, List.of(), List.of(), null, type, null));
    }

    /** Gives the last instruction a note, which LLVM's passes keep with it. */
    public void annotate(String note) {
        add(Form.ANNOTATION, List.of(new Operand.Text(note)), List.of());
        size--;
    }

    void locate(Place place) {
        add(Form.LINE, List.of(new Operand.Line(place)), List.of());
        size--;
    }

    /** Returns the address that indices lead to from a base, as {@code getelementptr} does. */
    public Register address(IrType type, Operand base, Operand... indices) {
        require(base.type() == PTR);
        List<Operand> operands = new ArrayList<>(List.of(indices));
        operands.addFirst(base);
        Register result = newRegister(PTR);
        add(new Instruction(Form.ADDRESS, result, operands, List.of(), null, type, null));
        return result;
    }

    public Register load(IrType type, Operand address) {
        return compute(Form.LOAD, null, type, address);
    }

    public void store(Operand value, Operand address) {
        add(Form.STORE, List.of(value, address), List.of());
    }

    /** Copies 128 bits between addresses that are aligned only as their elements are. */
    public void copy128(Operand from, IrType.Scalar fromElement, Operand to, IrType.Scalar toElement) {
        Register bits = newRegister(IrType.Scalar.BITS128);
        add(new Instruction(Form.LOAD, bits, List.of(from), List.of(), null, fromElement, null));
        add(new Instruction(Form.STORE, null, List.of(bits, to), List.of(), null, toElement, null));
    }

    public Register atomicLoad(IrType.Scalar type, Operand address) {
        return compute(Form.ATOMIC_LOAD, null, type, address);
    }

    public void atomicStore(Operand value, Operand address) {
        add(Form.ATOMIC_STORE, List.of(value, address), List.of());
    }

    public Register atomic(Atomic update, Operand address, Operand value) {
        return compute(Form.ATOMIC, update, value.type(), address, value);
    }

    /** Returns a struct of the old value and a flag that says whether it was replaced. */
    public Register compareExchange(Operand address, Operand expected, Operand value) {
        var pair = new IrType.Struct(List.of(scalar(expected, value), I1));
        return compute(Form.COMPARE_EXCHANGE, null, pair, address, expected, value);
    }

    public void fence() {
        add(Form.FENCE, List.of(), List.of());
    }

    /** Returns the result, or null if there is none. */
    public @Nullable Register call(Callee callee, List<? extends Operand> arguments) {
        require(typesOf(arguments).equals(callee.parameters()));
        Register result = callee.result() == VOID ? null : newRegister(callee.result());
        add(new Instruction(Form.CALL, result, arguments, List.of(), null, null, callee));
        return result;
    }

    public Register callForResult(Callee callee, List<? extends Operand> arguments) {
        return Objects.requireNonNull(call(callee, arguments));
    }

    public void call(Overload operation, Operand... arguments) {
        call(Callee.of(operation), List.of(arguments));
    }

    public Register callForResult(Overload operation, Operand... arguments) {
        return callForResult(Callee.of(operation), List.of(arguments));
    }

    /** Defines a register as the value that comes with the block which control came from. */
    public void phi(Register result, List<Operand> values, List<Label> sources) {
        for (Operand value : values) {
            require(value.type().equals(result.type()));
        }
        add(new Instruction(Form.PHI, result, values, sources, null, null, null));
    }

    public void jump(Label target) {
        add(Form.JUMP, List.of(), List.of(target));
    }

    public void branch(Operand flag, Label ifSet, Label otherwise) {
        add(Form.BRANCH, List.of(flag), List.of(ifSet, otherwise));
    }

    /** Branches on a flag that is hardly ever set. */
    public void rareBranch(Operand flag, Label ifSet, Label otherwise) {
        add(Form.RARE_BRANCH, List.of(flag), List.of(ifSet, otherwise));
    }

    /** There is a target for each key, and then the default. */
    public void switchOn(Operand value, List<Integer> keys, List<Label> targets) {
        List<Operand> operands = new ArrayList<>(List.of(value));
        for (int key : keys) {
            operands.add(Constant.i32(key));
        }
        add(Form.SWITCH, operands, targets);
    }

    public void returnWith(@Nullable Operand result) {
        add(Form.RETURN, result == null ? List.of() : List.of(result), List.of());
    }

    public void unreachable() {
        add(Form.UNREACHABLE, List.of(), List.of());
    }

    public static List<IrType> typesOf(List<? extends Operand> operands) {
        List<IrType> types = new ArrayList<>();
        for (Operand operand : operands) {
            types.add(operand.type());
        }
        return types;
    }

    private static IrType fieldType(Operand struct, List<Integer> path) {
        IrType type = struct.type();
        for (int index : path) {
            type = ((IrType.Struct) type).fields().get(index);
        }
        return type;
    }

    private static Operand[] withPath(List<Integer> path, Operand... first) {
        List<Operand> operands = new ArrayList<>(List.of(first));
        for (int index : path) {
            operands.add(Constant.i32(index));
        }
        return operands.toArray(new Operand[0]);
    }

    /** Returns the type that two scalars must share. */
    private static IrType.Scalar scalar(Operand left, Operand right) {
        require(left.type() instanceof IrType.Scalar type && right.type() == type);
        return (IrType.Scalar) left.type();
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException("an operand has the wrong type");
        }
    }

    private Register newRegister(IrType type) {
        return new Register(type, prefix + names++);
    }

    private Register compute(Form form, @Nullable Enum<?> variant, IrType type, Operand... operands) {
        Register result = newRegister(type);
        add(new Instruction(form, result, List.of(operands), List.of(), variant, null, null));
        return result;
    }

    private void add(Form form, List<Operand> operands, List<Label> labels) {
        add(new Instruction(form, null, operands, labels, null, null, null));
    }

    private void add(Instruction instruction) {
        blocks.getLast().instructions.add(instruction);
        size++;
    }
}
