package dev.kiln.frontend.java.state;

import static java.util.Objects.requireNonNull;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Function;
import dev.kiln.frontend.java.ir.IrModule;
import dev.kiln.frontend.java.ir.Label;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Register;
import dev.kiln.frontend.java.specialize.Copy;
import dev.kiln.frontend.java.specialize.Effects;
import dev.kiln.frontend.java.specialize.Key;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.IrType;
import dev.kiln.target.portable.Operation;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts a method's blocks together as a function: its stack memory first, and last the ways out that they share. */
public final class FunctionWriter {
    public static final Label ENTRY = new Label("entry");

    /** Where the thread that claimed the fault record fills it. */
    public static final Label RECORD = new Label("record");

    public static final Label FAILED = new Label("failed");
    public static final Label EXIT = new Label("exit");

    /** The address of the fault record, which is the last parameter of a function that can fail. */
    public static final Register FAULT = new Register(IrType.Scalar.PTR, "fault");

    /** Calls are slow on a GPU. Above this weight LLVM decides, which keeps the code linear in the source. */
    private static final int ALWAYS_INLINE_WEIGHT = 400;

    private static final long MAX_WEIGHT = 1L << 32;
    private static final Register ROUNDS = new Register(IrType.Scalar.PTR, "rounds");

    /** The sine of a huge angle is rare, and unrolled at each call its loops would take most of the compile. */
    private static final ClassDesc RARELY_RUN = ClassDesc.of("java.lang.FdLibm$KernelRemPio2");

    private final IrModule module;
    private final Key key;
    private final Effects effects;
    private final boolean kernel;
    private final String name;
    private final Map<Register, IrType> stack = new LinkedHashMap<>();
    private final Map<Operand, Place> arrays = new HashMap<>();
    private final Builder out = new Builder(ENTRY);

    public FunctionWriter(IrModule module, Key key, Effects effects, boolean kernel) {
        this.module = module;
        this.key = key;
        this.effects = effects;
        this.kernel = kernel;
        name = module.privateName(key.method.stableName());
    }

    /** Returns the address of memory on the stack. A block that is translated again asks for the same name again. */
    public Register stackSlot(String slotName, IrType type) {
        var address = new Register(IrType.Scalar.PTR, slotName);
        stack.put(address, type);
        return address;
    }

    /** Returns the memory of an array that the user's code makes at a place, which a warning names if it stays there. */
    public Register stackSlot(String slotName, IrType type, Place place) {
        Register address = stackSlot(slotName, type);
        if (!Library.isMathAlgorithm(place.method().owner.type)) {
            arrays.put(address, place.method().owner.isTileCode ? place.toBlame() : place.inUsersCode());
            module.hasLocalArrays = true;
        }
        return address;
    }

    /** Returns the type of the local array that starts at an address, or null if that is not known to be one. */
    IrType.@Nullable Array arrayAt(Operand address) {
        return arrays.containsKey(address) ? (IrType.Array) stack.get((Register) address) : null;
    }

    /** Returns the address of memory like another local array's. The same number gives the same memory. */
    Register arrayLike(Operand model, int number) {
        return stackSlot("array" + number, requireNonNull(arrayAt(model)), requireNonNull(arrays.get(model)));
    }

    /** Returns the address of a counter that all the function's loops share. */
    public Register roundCounter() {
        return stackSlot(ROUNDS.name(), IrType.Scalar.I32);
    }

    public Copy write(Activation root, Collection<Block> blocks, @Nullable Type result) {
        for (var slot : stack.entrySet()) {
            out.allocate(slot.getKey(), slot.getValue());
            Place place = arrays.get(slot.getKey());
            if (place != null) {
                out.annotate(place.position());
            }
        }
        if (stack.containsKey(ROUNDS)) {
            out.store(Constant.i32(0), ROUNDS);
        }
        out.jump(Blocks.FIRST);
        List<Block.Exit> claims = new ArrayList<>();
        List<Block.Exit> returns = new ArrayList<>();
        long weight = 0;
        for (Block block : blocks) {
            if (module.hasLines()) {
                module.locate(out, block.place());
            }
            block.write(out);
            claims.addAll(block.claims);
            returns.addAll(block.returns);
            weight = Math.min(weight + block.weight, MAX_WEIGHT);
        }
        module.locate(out, root.place(root.code.size() - 1));
        if (!claims.isEmpty()) {
            writeRecord(claims);
        }
        List<IrType> parts = result == null ? List.of() : List.copyOf(result.parts);
        IrType returned = writeExit(parts, returns);
        var function = new Function(name, returned, out);
        function.start = root.place(0);
        describe(function, weight);
        module.add(function);
        return new Copy(key, function.callee(), effects, result, knownParts(parts.size(), returns), weight);
    }

    private void describe(Function function, long weight) {
        for (Register parameter : key.parameters()) {
            function.addParameter(parameter, Function.Promise.NONE);
        }
        if (effects.canFail) {
            function.addParameter(FAULT, Function.Promise.NONE);
        }
        if (key.method.owner.type.equals(RARELY_RUN)) {
            function.attributes.addAll(List.of(
                    Function.Attribute.COLD,
                    Function.Attribute.MINSIZE,
                    Function.Attribute.NOINLINE,
                    Function.Attribute.OPTSIZE));
        } else if (kernel || key.method.owner.isTileCode || weight <= ALWAYS_INLINE_WEIGHT) {
            function.attributes.add(Function.Attribute.ALWAYSINLINE);
        }
        if (effects.convergent) {
            function.attributes.add(Function.Attribute.CONVERGENT);
        }
        function.stringAttributes.put(IrAttributes.SOURCE_ORDER, "");
        // The libraries' algorithms count on each rounding.
        if (!key.method.isInLibrary()) {
            function.stringAttributes.put(IrAttributes.RELAXABLE, "");
            function.stringAttributes.put(IrAttributes.TUNABLE, key.method.owner.isTileCode ? IrAttributes.TILES : "");
        }
    }

    private void writeRecord(List<Block.Exit> claims) {
        out.begin(RECORD);
        var site = new Register(IrType.Scalar.I32, "site");
        var index = new Register(IrType.Scalar.I64, "index");
        var length = new Register(IrType.Scalar.I64, "length");
        Block.writePhi(out, site, 0, claims);
        Block.writePhi(out, index, 1, claims);
        Block.writePhi(out, length, 2, claims);
        out.call(Operation.FAULT_DESCRIBE.basic(), FAULT, site, index, length);
        out.jump(FAILED);
    }

    /** Writes the one return, and the block by which every failure comes to it. Returns the function's type of result. */
    private IrType writeExit(List<IrType> parts, List<Block.Exit> returns) {
        List<IrType> fields = new ArrayList<>(parts);
        List<Block.Exit> exits = returns;
        if (effects.canFail) {
            out.begin(FAILED);
            out.call(Operation.HINT_STOP.basic());
            out.jump(EXIT);
            fields.addFirst(IrType.Scalar.I1);
            exits = new ArrayList<>(List.of(new Block.Exit(FAILED, List.of(Constant.TRUE))));
            for (Block.Exit exit : returns) {
                List<Operand> operands = new ArrayList<>(exit.operands());
                operands.addFirst(Constant.FALSE);
                exits.add(new Block.Exit(exit.label(), operands));
            }
        }
        IrType returned = fields.isEmpty() ? IrType.Scalar.VOID : new IrType.Struct(fields);
        if (!exits.isEmpty()) {
            out.begin(EXIT);
            List<Register> merged = new ArrayList<>();
            for (int i = 0; i < fields.size(); i++) {
                merged.add(new Register(fields.get(i), "result" + i));
                Block.writePhi(out, merged.get(i), i, exits);
            }
            Operand packed = new Operand.Poison(returned);
            for (int i = 0; i < fields.size(); i++) {
                packed = out.insert(packed, List.of(i), merged.get(i));
            }
            out.returnWith(fields.isEmpty() ? null : packed);
        }
        return returned;
    }

    private static List<@Nullable Operand> knownParts(int count, List<Block.Exit> returns) {
        List<@Nullable Operand> known = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Operand part = returns.getFirst().operands().get(i);
            known.add(part instanceof Constant number && number.type().isInteger() ? part : null);
        }
        return known;
    }
}
