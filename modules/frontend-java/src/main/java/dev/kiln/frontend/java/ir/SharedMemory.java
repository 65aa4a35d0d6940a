package dev.kiln.frontend.java.ir;

import static dev.kiln.target.portable.IrType.Scalar.I32;
import static dev.kiln.target.portable.IrType.Scalar.I64;
import static dev.kiln.target.portable.IrType.Scalar.I8;
import static dev.kiln.target.portable.IrType.Scalar.PTR;
import static dev.kiln.target.portable.IrType.Scalar.SHARED_PTR;
import static java.util.Objects.requireNonNull;

import dev.kiln.frontend.java.ir.Instruction.Form;
import dev.kiln.frontend.java.ir.Operations.Cast;
import dev.kiln.target.Parameter;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.SharedLayout;
import dev.kiln.target.portable.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives shared arrays their memory. Asking for one is a call of a function that stands for its site. Each function that
 * needs arrays, itself or through its calls, gets their addresses as further parameters, and tells its callers their lengths
 * in terms of its own. So the kernel knows them all. If they are constant and small, each is a variable. If not, they lie
 * in dynamic shared memory, at offsets that the launch passes.
 */
final class SharedMemory {
    /** What every device allows a kernel's variables. */
    private static final int MAX_STATIC_BYTES = 48 << 10;

    /** The lengths are terms, and so is the flag that says whether a thread may come to the site. */
    private static final class Need {
        final int site;
        final int rows;
        final int columns;
        int reached;

        Need(int site, int rows, int columns, int reached) {
            this.site = site;
            this.rows = rows;
            this.columns = columns;
            this.reached = reached;
        }
    }

    private final IrModule module;
    private final Slice.Context context;
    private final Terms terms;
    private final List<SharedSite> sites = new ArrayList<>();
    private final Map<String, List<Need>> needsByCallee = new HashMap<>();

    SharedMemory(IrModule module, Map<String, Function> functions) {
        this.module = module;
        context = new Slice.Context(functions);
        terms = context.terms;
    }

    Callee add(SharedSite site) {
        var callee = new Callee(siteName(sites.size()), PTR, List.of(I32, I32), false, null);
        int rows = terms.of(Step.Op.ARGUMENT, I32.bits(), 0);
        int columns = terms.of(Step.Op.ARGUMENT, I32.bits(), 1);
        needsByCallee.put(callee.name(), List.of(new Need(sites.size(), rows, columns, terms.always)));
        sites.add(site);
        return callee;
    }

    private static String siteName(int site) {
        return "shared." + site;
    }

    private static Register address(int need) {
        return new Register(SHARED_PTR, "shared" + need);
    }

    /** Rewrites a function before it is printed. */
    void serve(Function function) {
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
            layOut(function, needs);
            return;
        }
        needsByCallee.put(function.name, needs);
        for (int i = 0; i < needs.size(); i++) {
            function.sharedArrays.add(address(i));
        }
    }

    /** Takes on the needs of a callee, and returns the call with their addresses. */
    private Instruction supply(Instruction call, List<Need> wanted, Slice slice, int callReached, List<Need> needs) {
        List<Operand> operands = new ArrayList<>(call.operands());
        for (Need need : wanted) {
            int within = slice.atCall(need.reached, call);
            int reached = terms.select(callReached, within < 0 ? terms.always : within, terms.never);
            var own = new Need(
                    need.site,
                    slice.atCall(need.rows, call),
                    slice.atCall(need.columns, call),
                    reached < 0 ? terms.always : reached);
            operands.add(address(merge(own, needs)));
        }
        return requireNonNull(call.callee()).name().equals(siteName(wanted.getFirst().site))
                ? cast(Cast.ADDRSPACECAST, requireNonNull(call.result()), operands.getLast())
                : new Instruction(Form.CALL, call.result(), operands, List.of(), null, null, call.callee());
    }

    private int merge(Need need, List<Need> needs) {
        for (int i = 0; i < needs.size(); i++) {
            Need other = needs.get(i);
            if (other.site == need.site && other.rows == need.rows && other.columns == need.columns) {
                other.reached = terms.either(other.reached, need.reached);
                return i;
            }
        }
        if (needs.size() == SharedSite.MAX_ARRAYS) {
            sites.get(need.site).refuse(SharedSite.Problem.TOO_MANY);
            return 0;
        }
        needs.add(need);
        return needs.size() - 1;
    }

    private void layOut(Function kernel, List<Need> needs) {
        List<Integer> constant = new ArrayList<>();
        List<Integer> sized = new ArrayList<>();
        long bytes = 0;
        for (int i = 0; i < needs.size(); i++) {
            Integer length = constantLength(needs.get(i));
            (length == null ? sized : constant).add(i);
            bytes += length == null ? 0 : SharedLayout.room(bytes(needs.get(i), length));
        }
        List<Instruction> prologue = new ArrayList<>();
        boolean large = sized.isEmpty() && bytes > MAX_STATIC_BYTES;
        module.largestShared = Math.max(module.largestShared, large ? bytes : 0);
        if (sized.isEmpty() && (!large || module.allowsLargeVariables)) {
            for (int i : constant) {
                IrType element = sites.get(needs.get(i).site).element();
                Global variable = module.sharedVariable(element, requireNonNull(constantLength(needs.get(i))));
                prologue.add(cast(Cast.BITCAST, address(i), variable));
            }
        } else {
            constant.addAll(sized);
            placeInDynamicMemory(kernel, needs, constant, prologue);
        }
        kernel.blocks.getFirst().instructions.addAll(0, prologue);
    }

    /** Returns the number of elements, unless it depends on the launch. An array that is refused or never reached has none. */
    private @Nullable Integer constantLength(Need need) {
        SharedSite site = sites.get(need.site);
        if (need.reached == terms.never) {
            return 0;
        }
        if (need.rows < 0 || need.columns < 0) {
            site.refuse(SharedSite.Problem.UNKNOWN_LENGTH);
            return 0;
        }
        Long rows = terms.valueOf(need.rows);
        Long columns = terms.valueOf(need.columns);
        if (rows == null || columns == null) {
            return null;
        }
        if (rows < 0 || columns < 0 || rows * columns > SharedSite.MAX_BYTES / site.elementBytes()) {
            site.refuse(SharedSite.Problem.BAD_LENGTH);
            return 0;
        }
        return (int) (rows * columns);
    }

    private long bytes(Need need, int length) {
        return (long) length * sites.get(need.site).elementBytes();
    }

    /** An offset is a constant in the code for as long as all the arrays before it have constant sizes. */
    private void placeInDynamicMemory(
            Function kernel, List<Need> needs, List<Integer> order, List<Instruction> prologue) {
        Global start = module.dynamicSharedMemory();
        var signature = new StringBuilder(kernel.stringAttributes.getOrDefault(IrAttributes.SIGNATURE, ""));
        var layout = new SharedLayout(new ArrayList<>(), new ArrayList<>());
        Map<Integer, Integer> copied = new HashMap<>();
        Set<Integer> placedSites = new HashSet<>();
        long next = 0;
        for (int i : order) {
            Need need = needs.get(i);
            SharedSite site = sites.get(need.site);
            Integer length = constantLength(need);
            // The launch gives one address to the arrays of a site whose lengths turn out equal.
            boolean known = placedSites.add(need.site) && next >= 0;
            var passed = new Register(I64, "shared" + i + ".offset");
            kernel.addParameter(passed, Function.Promise.INT_LENGTH);
            signature.append(signature.isEmpty() ? "" : ", ").append(Parameter.sharedOffset());
            List<Operand> operands = List.of(start, known ? Constant.i64(next) : passed);
            prologue.add(new Instruction(Form.ADDRESS, address(i), operands, List.of(), null, I8, null));
            next = known && length != null ? next + SharedLayout.room(bytes(need, length)) : -1;
            int rows = terms.copy(lengthIfReached(need, need.rows, length), layout.steps(), copied);
            int columns = terms.copy(lengthIfReached(need, need.columns, length), layout.steps(), copied);
            layout.arrays().add(new SharedLayout.Array(need.site, site.elementBytes(), rows, columns, site.position()));
        }
        kernel.stringAttributes.put(IrAttributes.SIGNATURE, signature.toString());
        kernel.stringAttributes.put(IrAttributes.PROPERTY + SharedLayout.PROPERTY, layout.toString());
    }

    private int lengthIfReached(Need need, int term, @Nullable Integer length) {
        int zero = terms.constant(I32.bits(), 0);
        if (length != null) {
            return length == 0 ? zero : term;
        }
        int guarded = terms.select(need.reached, term, zero);
        return guarded < 0 ? term : guarded;
    }

    private static Instruction cast(Cast cast, Register result, Operand value) {
        return new Instruction(Form.CAST, result, List.of(value), List.of(), cast, null, null);
    }
}
