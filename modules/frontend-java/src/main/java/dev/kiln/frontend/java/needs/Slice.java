package dev.kiln.frontend.java.needs;

import static dev.kiln.frontend.java.needs.Terms.ABSENT;
import static dev.kiln.frontend.java.needs.Terms.UNKNOWN;
import static dev.kiln.target.portable.IrType.Scalar.I1;
import static java.util.Objects.requireNonNull;

import dev.kiln.frontend.java.ir.BasicBlock;
import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Function;
import dev.kiln.frontend.java.ir.Global;
import dev.kiln.frontend.java.ir.Instruction;
import dev.kiln.frontend.java.ir.Instruction.Form;
import dev.kiln.frontend.java.ir.Label;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.Overload;
import dev.kiln.target.portable.Step.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns the integers and addresses of a finished function into {@link Terms} of its parameters, by following their definitions back. A phi
 * becomes a select on the branches that lead to it. What a loop changes, a buffer holds or a thread's index decides is unknown.
 */
final class Slice {
    private static final int MAX_NESTING = 300;
    private static final int MAX_TABLE = 256;

    /** Stands for the whole of a value, where another number picks a field of a struct. */
    private static final int WHOLE = -1;

    /** What the slices of one module have in common. */
    static final class Context {
        final Terms terms = new Terms();
        private final Map<String, Function> functions;
        private final Map<String, Slice> slices = new HashMap<>();
        private int nesting;

        Context(Map<String, Function> functions) {
            this.functions = functions;
        }

        private @Nullable Slice of(String name) {
            Function function = functions.get(name);
            if (function != null && !slices.containsKey(name)) {
                slices.put(name, new Slice(this, function));
            }
            return slices.get(name);
        }
    }

    private final Context context;
    private final Terms terms;
    private final Function function;
    private final Map<Register, Instruction> definitions = new HashMap<>();
    private final Map<Register, Label> phis = new HashMap<>();
    private final Map<Label, Instruction> ends = new HashMap<>();

    /** Each block comes after those that it jumps to, but for the jumps back in loops. */
    private final List<Label> postorder = new ArrayList<>();

    private final Map<List<Object>, Integer> known = new HashMap<>();

    Slice(Context context, Function function) {
        this.context = context;
        this.function = function;
        terms = context.terms;
        for (BasicBlock block : function.blocks) {
            for (Instruction instruction : block.instructions) {
                if (instruction.result() != null) {
                    definitions.put(instruction.result(), instruction);
                }
                if (instruction.form() == Form.PHI) {
                    phis.put(requireNonNull(instruction.result()), block.label);
                } else if (instruction.form() == Form.RETURN
                        || !instruction.labels().isEmpty()) {
                    ends.put(block.label, instruction);
                }
            }
        }
        orderBlocks();
    }

    private void orderBlocks() {
        Map<Label, Integer> followed = new HashMap<>();
        var path = new ArrayDeque<>(List.of(function.blocks.getFirst().label));
        while (!path.isEmpty()) {
            List<Label> targets = targets(path.getLast());
            int next = followed.getOrDefault(path.getLast(), 0);
            followed.put(path.getLast(), next + 1);
            if (next == targets.size()) {
                postorder.add(path.removeLast());
            } else if (!followed.containsKey(targets.get(next))) {
                path.add(targets.get(next));
            }
        }
    }

    private List<Label> targets(Label block) {
        Instruction end = ends.get(block);
        return end == null ? List.of() : end.labels();
    }

    /** Returns a callee's term in this function's, at a call. */
    int atCall(int term, Instruction call) {
        return terms.substitute(term, new CallArguments(call), new HashMap<>());
    }

    private final class CallArguments implements Terms.Arguments {
        private final Instruction call;

        CallArguments(Instruction call) {
            this.call = call;
        }

        @Override
        public int term(int parameter) {
            return termOf(call.operands().get(parameter), WHOLE);
        }
    }

    /** Returns a flag that is clear only if no thread can come to a block. */
    int mayReach(Label block) {
        Map<Label, Integer> flags = new HashMap<>(Map.of(block, terms.always));
        int position = postorder.indexOf(block);
        for (int i = position + 1; position >= 0 && i < postorder.size(); i++) {
            Label from = postorder.get(i);
            List<Integer> ways = new ArrayList<>();
            int any = terms.never;
            for (Label target : targets(from)) {
                ways.add(flags.getOrDefault(target, terms.never));
                any = terms.either(any, ways.getLast());
            }
            int exact = any == terms.never ? any : choose(from, ways);
            flags.put(from, exact < 0 ? any : exact);
        }
        return flags.getOrDefault(postorder.getLast(), terms.never);
    }

    private int termOf(Operand operand, int field) {
        if (operand instanceof Constant constant && constant.type().isInteger()) {
            return terms.constant(constant.type().bits(), constant.bits());
        }
        if (!(operand instanceof Register register)) {
            return operand instanceof Operand.Poison ? ABSENT : UNKNOWN;
        }
        List<Object> key = List.of(register, field);
        // A phi that depends on itself finds this.
        Integer term = known.putIfAbsent(key, UNKNOWN);
        if (term == null) {
            term = ++context.nesting > MAX_NESTING ? UNKNOWN : define(register, field);
            context.nesting--;
            known.put(key, term);
        }
        return term;
    }

    private int define(Register register, int field) {
        IrType type = field == WHOLE
                ? register.type()
                : ((IrType.Struct) register.type()).fields().get(field);
        if (!(type instanceof IrType.Scalar scalar) || !(scalar.isInteger() || scalar == IrType.Scalar.PTR)) {
            return UNKNOWN;
        }
        int bits = scalar.bits();
        Instruction instruction = definitions.get(register);
        if (instruction == null) {
            int index = function.parameters.indexOf(register);
            return index < 0 ? UNKNOWN : parameter(index, field, bits);
        }
        List<? extends Operand> operands = instruction.operands();
        return switch (instruction.form()) {
            case BINARY, COMPARE_INTEGERS, CAST ->
                operation(requireNonNull(instruction.variant()).name(), bits, operands);
            case SELECT ->
                terms.select(
                        termOf(operands.get(0), WHOLE), termOf(operands.get(1), WHOLE), termOf(operands.get(2), WHOLE));
            case EXTRACT -> operands.size() == 2 ? termOf(operands.get(0), number(operands.get(1))) : UNKNOWN;
            case INSERT ->
                number(operands.get(2)) == field ? termOf(operands.get(1), WHOLE) : termOf(operands.get(0), field);
            case LOAD -> element(definitions.get(operands.getFirst()), scalar);
            case PHI -> phi(register, instruction, field);
            case CALL -> call(instruction, field, bits);
            default -> UNKNOWN;
        };
    }

    /** A load from a short constant table, such as javac's for a switch on an enum, is a select on the index. */
    private int element(@Nullable Instruction address, IrType type) {
        if (address == null
                || address.form() != Form.ADDRESS
                || address.operands().size() != 2
                || !type.equals(address.type())
                || !(address.operands().getFirst() instanceof Global table)
                || table.elements.isEmpty()
                || table.elements.size() > MAX_TABLE
                || !table.elements.getFirst().type().equals(type)) {
            return UNKNOWN;
        }
        return search(table.elements, 0, address.operands().getLast());
    }

    private int search(List<Operand> elements, int first, Operand index) {
        int half = elements.size() / 2;
        if (half == 0) {
            return termOf(elements.getFirst(), WHOLE);
        }
        int middle = terms.constant(((IrType.Scalar) index.type()).bits(), (long) first + half);
        return terms.select(
                terms.of(Op.SLT, I1.bits(), 0, termOf(index, WHOLE), middle),
                search(elements.subList(0, half), first, index),
                search(elements.subList(half, elements.size()), first + half, index));
    }

    private static int number(Operand constant) {
        return (int) ((Constant) constant).bits();
    }

    /** A kernel's parameter is found among the packed arguments, where a struct is flat. Any other goes by its number. */
    private int parameter(int index, int field, int bits) {
        String declared = function.stringAttributes.get(IrAttributes.SIGNATURE);
        if (declared == null) {
            return field == WHOLE ? terms.of(Op.ARGUMENT, bits, index) : UNKNOWN;
        }
        var signature = KernelSignature.of(function.name, Parameter.parseList(declared));
        int word = index;
        int at = 0;
        while (word >= signature.parameters().get(at).nativeCount()) {
            word -= signature.parameters().get(at++).nativeCount();
        }
        int within = field == WHOLE
                ? word * Long.BYTES
                : signature.parameters().get(at).layout().orElseThrow().offset(field);
        return terms.of(Op.ARGUMENT, bits, signature.offset(at) + (long) within);
    }

    private int operation(String name, int bits, List<? extends Operand> operands) {
        for (Op op : Op.values()) {
            if (op.name().equals(name)) {
                int[] arguments = new int[op.operands];
                for (int i = 0; i < arguments.length; i++) {
                    arguments[i] = termOf(operands.get(i), WHOLE);
                }
                int from = op == Op.ZEXT ? ((IrType.Scalar) operands.getFirst().type()).bits() : 0;
                return terms.of(op, bits, from, arguments);
            }
        }
        return UNKNOWN;
    }

    private int call(Instruction call, int field, int bits) {
        Callee callee = requireNonNull(call.callee());
        Overload portable = callee.portable();
        if (portable != null) {
            int axis = portable.operation().overloads().indexOf(portable);
            return switch (portable.operation()) {
                case BLOCK_DIM -> terms.of(Op.BLOCK, bits, axis);
                case GRID_DIM -> terms.of(Op.GRID, bits, axis);
                case GLOBAL_SIZE ->
                    terms.of(Op.MUL, bits, 0, terms.of(Op.BLOCK, bits, axis), terms.of(Op.GRID, bits, axis));
                case SUBGROUP_SIZE -> terms.of(Op.SUBGROUP, bits, 0);
                default -> UNKNOWN;
            };
        }
        if (callee.name().startsWith("llvm.")) {
            return operation(callee.name().split("\\.", -1)[1].toUpperCase(Locale.ROOT), bits, call.operands());
        }
        Slice body = context.of(callee.name());
        return body == null ? UNKNOWN : atCall(body.result(field), call);
    }

    private int result(int field) {
        int result = ABSENT;
        for (Instruction end : ends.values()) {
            if (end.form() == Form.RETURN) {
                result = terms.select(UNKNOWN, result, termOf(end.operands().getFirst(), field));
            }
        }
        return result;
    }

    /** Gives each earlier block the value that the phi gets from there, and so the entry the value that it has. */
    private int phi(Register register, Instruction phi, int field) {
        Label block = requireNonNull(phis.get(register));
        Map<Label, Integer> incoming = new HashMap<>();
        for (int i = 0; i < phi.labels().size(); i++) {
            Operand value = phi.operands().get(i);
            incoming.put(phi.labels().get(i), value.equals(register) ? ABSENT : termOf(value, field));
        }
        Map<Label, Integer> values = new HashMap<>();
        for (Label from : postorder.subList(postorder.indexOf(block) + 1, postorder.size())) {
            List<Integer> ways = new ArrayList<>();
            for (Label target : targets(from)) {
                ways.add(
                        target.equals(block)
                                ? incoming.getOrDefault(from, UNKNOWN)
                                : values.getOrDefault(target, ABSENT));
            }
            values.put(from, choose(from, ways));
            incoming.remove(from);
        }
        int result = values.getOrDefault(postorder.getLast(), ABSENT);
        for (int fromLaterRound : incoming.values()) {
            result = terms.select(UNKNOWN, result, fromLaterRound);
        }
        return result;
    }

    /** Returns the one of a block's ways that its last instruction takes. The last way is the default. */
    private int choose(Label block, List<Integer> ways) {
        int result = ways.isEmpty() ? ABSENT : ways.getLast();
        for (int i = 0; i < ways.size() - 1; i++) {
            int way = ways.get(i);
            int flag = UNKNOWN;
            if (way != result && way != ABSENT && result != ABSENT) {
                Instruction end = requireNonNull(ends.get(block));
                flag = termOf(end.operands().getFirst(), WHOLE);
                if (end.form() == Form.SWITCH) {
                    flag = terms.of(
                            Op.EQ, I1.bits(), 0, flag, termOf(end.operands().get(i + 1), WHOLE));
                }
            }
            result = terms.select(flag, way, result);
        }
        return result;
    }
}
