package dev.kiln.opencl.spirv;

import static dev.kiln.opencl.spirv.Scalar.BOOL;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The body of one function, written from top to bottom. */
public final class Code {
    public final Spirv module;
    private final List<Instruction> variables = new ArrayList<>();
    private final List<Instruction> body = new ArrayList<>();
    private final Id entry;
    private Id block;

    /** A value that depends on the block that control came from. */
    public record Phi(Value value, Instruction instruction) {}

    public Code(Spirv module) {
        this.module = module;
        entry = module.newId();
        block = entry;
    }

    public Value constant(Scalar type, long bits) {
        return module.constant(type, bits);
    }

    public Id emit(Op op, Id type, Object... operands) {
        Id result = module.newId();
        body.add(new Instruction(op, type, result, operands));
        return result;
    }

    public Value emit(Op op, Scalar type, Object... operands) {
        return new Value(emit(op, module.type(type), operands), type);
    }

    /** Writes an instruction that has no result. */
    public void effect(Op op, Object... operands) {
        body.add(new Instruction(op, null, null, operands));
    }

    /** Writes an operation whose result has the type of its operands. */
    public Value apply(Op op, Value left, Value right) {
        return emit(op, left.type(), left, right);
    }

    public Value apply(Op op, Value left, long right) {
        return apply(op, left, constant(left.type(), right));
    }

    public Value test(Op op, Value left, Value right) {
        return emit(op, BOOL, left, right);
    }

    public Value test(Op op, Value left, long right) {
        return test(op, left, constant(left.type(), right));
    }

    public Value select(Value condition, Value then, Value otherwise) {
        return emit(Op.Select, then.type(), condition, then, otherwise);
    }

    public Id call(Library function, Id type, Object... arguments) {
        Id result = emit(Op.ExtInst, type, module.library, function.operand());
        body.getLast().operands().addAll(List.of(arguments));
        return result;
    }

    public Value call(Library function, Scalar type, Object... arguments) {
        return new Value(call(function, module.type(type), arguments), type);
    }

    /** Returns a new variable on the stack, as a pointer to its type. */
    public Id variable(Id type) {
        Id variable = module.newId();
        variables.add(new Instruction(
                Op.Variable, module.pointer(Storage.Function, type), variable, Storage.Function.operand()));
        return variable;
    }

    public Id block() {
        return block;
    }

    public void startBlock(Id label) {
        block = label;
        body.add(new Instruction(Op.Label, null, label));
    }

    /** Makes a phi, to be placed when its block starts. */
    public Phi newPhi(Scalar type) {
        var value = new Value(module.newId(), type);
        return new Phi(value, new Instruction(Op.Phi, module.type(type), value.id()));
    }

    public void place(Phi phi) {
        body.add(phi.instruction());
    }

    /** Gives a phi its value for the edge from the current block. */
    public void feed(Phi phi, Value value) {
        phi.instruction().operands().addAll(List.of(value, block));
    }

    /**
     * Writes a loop over one value, and returns what that was in the last round.
     *
     * @param round writes the body, and returns the next value and whether to go round again with it
     */
    public Value loop(Value first, Function<Value, List<Value>> round) {
        Phi phi = newPhi(first.type());
        Id start = module.newId();
        Id end = module.newId();
        feed(phi, first);
        effect(Op.Branch, start);
        startBlock(start);
        place(phi);
        List<Value> next = round.apply(phi.value());
        feed(phi, next.getFirst());
        effect(Op.BranchConditional, next.getLast(), start, end);
        startBlock(end);
        return phi.value();
    }

    public void onlyIf(Value condition, Runnable then) {
        Id start = module.newId();
        Id end = module.newId();
        effect(Op.BranchConditional, condition, start, end);
        startBlock(start);
        then.run();
        effect(Op.Branch, end);
        startBlock(end);
    }

    /** Adds the function to the module, after its head and parameters. */
    public void finish(List<Instruction> head) {
        module.add(head);
        module.add(List.of(new Instruction(Op.Label, null, entry)));
        module.add(variables);
        module.add(body);
        module.add(List.of(new Instruction(Op.FunctionEnd, null, null)));
    }
}
