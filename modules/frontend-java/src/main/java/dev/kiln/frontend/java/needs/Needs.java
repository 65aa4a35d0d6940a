package dev.kiln.frontend.java.needs;

import static java.util.Objects.requireNonNull;

import dev.kiln.frontend.java.ir.BasicBlock;
import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.Function;
import dev.kiln.frontend.java.ir.Instruction;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.Cast;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Brings addresses that only a kernel can have to the functions that ask for them. Asking is a call of a function that
 * stands for its site. Each function that needs addresses, itself or through its calls, gets them as further parameters,
 * and tells its callers the arguments of those sites in terms of its own. So the kernel knows them all.
 */
abstract class Needs {
    /** The arguments are terms, and so is the flag that says whether a thread may come to the site. */
    static final class Need {
        final int site;
        final List<Integer> arguments;
        int reached;

        Need(int site, List<Integer> arguments, int reached) {
            this.site = site;
            this.arguments = arguments;
            this.reached = reached;
        }
    }

    final Terms terms;
    private final Slice.Context context;
    private final String name;
    private final IrType.Scalar addressType;
    private final Map<String, List<Need>> needsByCallee = new HashMap<>();

    Needs(String name, IrType.Scalar addressType, Map<String, Function> functions) {
        this.name = name;
        this.addressType = addressType;
        context = new Slice.Context(functions);
        terms = context.terms;
    }

    /** Defines the address of each need at the start of a kernel. */
    abstract void provide(Function kernel, List<Need> needs);

    /** Returns whether a function that has this many needs may have one more, having refused it if not. */
    abstract boolean admits(Need need, int others);

    /** Returns the function that stands for a site. */
    final Callee site(int site, IrType.Scalar result, List<IrType.Scalar> parameters) {
        List<Integer> arguments = new ArrayList<>();
        for (IrType.Scalar parameter : parameters) {
            arguments.add(terms.of(Step.Op.ARGUMENT, parameter.bits(), arguments.size()));
        }
        needsByCallee.put(siteName(site), List.of(new Need(site, arguments, terms.always)));
        return new Callee(siteName(site), result, parameters, false, null);
    }

    private String siteName(int site) {
        return name + "." + site;
    }

    final Register address(int need) {
        return new Register(addressType, name + need);
    }

    /** Rewrites a function before it is printed. */
    final void serve(Function function) {
        List<Need> needs = new ArrayList<>();
        Slice slice = null;
        for (BasicBlock block : function.blocks) {
            for (int i = 0; i < block.instructions.size(); i++) {
                Instruction call = block.instructions.get(i);
                List<Need> wanted = call.callee() == null
                        ? null
                        : needsByCallee.get(call.callee().name());
                if (wanted != null) {
                    slice = slice == null ? new Slice(context, function) : slice;
                    block.instructions.set(i, supply(call, wanted, slice, slice.mayReach(block.label), needs));
                }
            }
        }
        if (needs.isEmpty()) {
            return;
        }
        if (function.stringAttributes.containsKey(IrAttributes.KERNEL)) {
            provide(function, needs);
            return;
        }
        needsByCallee.put(function.name, needs);
        for (int i = 0; i < needs.size(); i++) {
            function.needed.add(address(i));
        }
    }

    /** Takes on the needs of a callee, and returns the call with their addresses. */
    private Instruction supply(Instruction call, List<Need> wanted, Slice slice, int callReached, List<Need> needs) {
        List<Operand> operands = new ArrayList<>(call.operands());
        for (Need need : wanted) {
            int within = slice.atCall(need.reached, call);
            int reached = terms.select(callReached, within < 0 ? terms.always : within, terms.never);
            List<Integer> arguments = new ArrayList<>();
            for (int argument : need.arguments) {
                arguments.add(slice.atCall(argument, call));
            }
            operands.add(address(merge(new Need(need.site, arguments, reached < 0 ? terms.always : reached), needs)));
        }
        Cast toResult = addressType == IrType.Scalar.PTR ? Cast.PTRTOINT : Cast.ADDRSPACECAST;
        return requireNonNull(call.callee()).name().equals(siteName(wanted.getFirst().site))
                ? cast(toResult, requireNonNull(call.result()), operands.getLast())
                : new Instruction(Instruction.Form.CALL, call.result(), operands, List.of(), null, null, call.callee());
    }

    private int merge(Need need, List<Need> needs) {
        for (int i = 0; i < needs.size(); i++) {
            Need other = needs.get(i);
            if (other.site == need.site && other.arguments.equals(need.arguments)) {
                other.reached = terms.either(other.reached, need.reached);
                return i;
            }
        }
        if (!admits(need, needs.size())) {
            return 0;
        }
        needs.add(need);
        return needs.size() - 1;
    }

    static Instruction cast(Cast cast, Register result, Operand value) {
        return new Instruction(Instruction.Form.CAST, result, List.of(value), List.of(), cast, null, null);
    }
}
