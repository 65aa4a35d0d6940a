package dev.kiln.frontend.java.needs;

import static dev.kiln.target.portable.IrType.Scalar.I32;
import static dev.kiln.target.portable.IrType.Scalar.I64;
import static dev.kiln.target.portable.IrType.Scalar.I8;
import static dev.kiln.target.portable.IrType.Scalar.PTR;
import static dev.kiln.target.portable.IrType.Scalar.SHARED_PTR;
import static java.util.Objects.requireNonNull;

import dev.kiln.frontend.java.ir.Callee;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Function;
import dev.kiln.frontend.java.ir.Global;
import dev.kiln.frontend.java.ir.Instruction;
import dev.kiln.frontend.java.ir.Instruction.Form;
import dev.kiln.frontend.java.ir.IrModule;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.Cast;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.target.Parameter;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.SharedLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives shared arrays their memory. If they are constant and small, each is a variable. If not, they lie in dynamic shared
 * memory, at offsets that the launch passes.
 */
final class SharedMemory extends Needs {
    /** What every device allows a kernel's variables. */
    private static final int MAX_STATIC_BYTES = 48 << 10;

    private final IrModule module;
    private final List<SharedSite> sites = new ArrayList<>();

    SharedMemory(IrModule module, Map<String, Function> functions) {
        super("shared", SHARED_PTR, functions);
        this.module = module;
    }

    Callee add(SharedSite site) {
        sites.add(site);
        return site(sites.size() - 1, PTR, List.of(I32, I32));
    }

    private static int rows(Need need) {
        return need.arguments.get(0);
    }

    private static int columns(Need need) {
        return need.arguments.get(1);
    }

    @Override
    boolean admits(Need need, int others) {
        if (others == SharedSite.MAX_ARRAYS) {
            sites.get(need.site).refusal.accept(SharedSite.TOO_MANY);
        }
        return others < SharedSite.MAX_ARRAYS;
    }

    /** Returns the need whose memory another has: itself, or the longest of an overlay's. */
    private int hostOf(List<Need> needs, int index) {
        int site = needs.get(index).site;
        int host = index;
        for (int i = 0, most = -1; sites.get(site).conflict != null && i < needs.size(); i++) {
            Integer length = needs.get(i).site == site ? constantLength(needs.get(i)) : null;
            if (length != null && length > most) {
                most = length;
                host = i;
            }
        }
        return host;
    }

    @Override
    void provide(Function kernel, List<Need> needs) {
        List<Integer> constant = new ArrayList<>();
        List<Integer> sized = new ArrayList<>();
        List<Instruction> guests = new ArrayList<>();
        long bytes = 0;
        for (int i = 0; i < needs.size(); i++) {
            int host = hostOf(needs, i);
            if (host != i) {
                guests.add(cast(Cast.BITCAST, address(i), address(host)));
                continue;
            }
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
        prologue.addAll(guests);
        kernel.blocks.getFirst().instructions.addAll(0, prologue);
    }

    /** Returns the number of elements, unless it depends on the launch. An array that is refused or never reached has none. */
    private @Nullable Integer constantLength(Need need) {
        SharedSite site = sites.get(need.site);
        if (need.reached == terms.never) {
            return 0;
        }
        if (rows(need) < 0 || columns(need) < 0) {
            site.refusal.accept(SharedSite.UNKNOWN_LENGTH);
            return 0;
        }
        Long rows = terms.valueOf(rows(need));
        Long columns = terms.valueOf(columns(need));
        if (rows == null || columns == null) {
            return null;
        }
        if (rows < 0 || columns < 0 || rows * columns > SharedSite.MAX_BYTES / site.elementBytes()) {
            site.refusal.accept(SharedSite.BAD_LENGTH);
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
            int rows = terms.copy(lengthIfReached(need, rows(need), length), layout.steps(), copied);
            int columns = terms.copy(lengthIfReached(need, columns(need), length), layout.steps(), copied);
            layout.arrays().add(new SharedLayout.Array(need.site, site.elementBytes(), rows, columns, site.position));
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
}
