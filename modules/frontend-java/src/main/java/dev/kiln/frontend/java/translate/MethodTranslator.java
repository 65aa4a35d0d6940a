package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Code;
import dev.kiln.frontend.java.bytecode.ControlFlow;
import dev.kiln.frontend.java.bytecode.Frame;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Op;
import dev.kiln.frontend.java.bytecode.Place;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Translates one method to one IR function, straight to SSA form. A block is translated again whenever a new jump
 * changes what its frame holds, until nothing changes.
 */
final class MethodTranslator {
    /** Calls are slow on a GPU. Above this weight LLVM decides, which keeps the code linear in the source. */
    private static final int ALWAYS_INLINE_WEIGHT = 400;

    private static final long MAX_WEIGHT = 1L << 32;

    final KernelUnit unit;
    final MethodInfo method;
    final Code code;
    final ControlFlow flow;
    final Function function;
    final @Nullable Place caller;

    /** Instructions for the function's first block: its stack memory. */
    final Set<String> prologue = new LinkedHashSet<>();

    private final TreeMap<Integer, Block> blocks = new TreeMap<>();
    private final BitSet pending = new BitSet();

    MethodTranslator(KernelUnit unit, MethodInfo method, @Nullable Place caller) {
        this.unit = unit;
        this.method = method;
        this.caller = caller;
        code = method.code();
        flow = new ControlFlow(code);
        function = new Function(unit.program.privateName(method.stableName()));
    }

    boolean isConstructor() {
        return method.name.equals("<init>");
    }

    /** Returns the extra variable in which a constructor keeps its record. */
    int recordSlot() {
        return code.locals;
    }

    /** Translates the method. A constructor's arguments do not include the new record, which is its result. */
    Function translate(List<Type> arguments) {
        var frame = new Frame<>(code.locals + 1, Value.NONE);
        int slot = 0;
        if (isConstructor()) {
            frame.setLocal(slot++, Value.marker(Type.marker(Type.Kind.THIS, "this")));
            frame.setLocal(recordSlot(), Value.zero(unit.program.types.ofClass(method.owner.name)));
        }
        List<String> parameters = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            Type type = arguments.get(i);
            Value value = Value.named(type, "%p" + i, type.parts.contains("ptr") ? Set.of(i) : Set.of());
            parameters.addAll(value.typedParts());
            frame.setLocal(slot, value);
            slot += type.isWide() ? 2 : 1;
        }
        if (method.is(ClassFile.ACC_SYNCHRONIZED)) {
            unit.program.report(place(0), Refusals.SYNCHRONIZED);
        }
        jump(-1, 0, new Block.Edge("entry", frame, 1));
        for (int start = pending.nextSetBit(0); start >= 0; start = pending.nextSetBit(0)) {
            pending.clear(start);
            Block block = blocks.get(start);
            if (block != null) {
                refuseGuards(block);
                new BlockTranslator(this, block).translate();
            }
        }
        write(parameters);
        return function;
    }

    Place place(int index) {
        return new Place(method, code.ops.get(index).line, caller);
    }

    void jump(int from, int target, Block.Edge edge) {
        unit.program.spend(edge.frame().slots.size());
        Block block = blocks.get(target);
        if (block == null) {
            blocks.put(target, new Block(target, from, edge, flow.assignedInLoop(target)));
            pending.set(target);
        } else if (block.enter(from, edge)) {
            pending.set(target);
        }
    }

    /** Refuses a {@code try} that starts here, and goes on into its handler to find what else is wrong. */
    private void refuseGuards(Block block) {
        unit.program.spend(code.guards.size());
        for (Code.Guard guard : code.guards) {
            if (guard.start() == block.start && !isMadeByJavac(guard)) {
                if (!blocks.containsKey(guard.handler())) {
                    unit.program.report(place(block.start), Refusals.TRY);
                    Frame<Value> frame = block.entry().withEmptyStack();
                    frame.push(Value.REFUSED, false);
                    jump(block.start, guard.handler(), new Block.Edge(block.label, frame, 1));
                }
            }
        }
    }

    /** A record pattern guards its accessors, which cannot throw here, and {@code synchronized} is refused already. */
    private boolean isMadeByJavac(Code.Guard guard) {
        for (Op op : code.ops.subList(guard.handler(), Math.min(guard.handler() + 3, code.ops.size()))) {
            if (op.opcode == Opcode.MONITOREXIT || op.owner.equals("java/lang/MatchException")) {
                return true;
            }
        }
        return false;
    }

    private void write(List<String> parameters) {
        var body = new StringBuilder("entry:\n");
        for (String instruction : prologue) {
            body.append("  ").append(instruction).append('\n');
        }
        body.append("  br label %").append(Block.labelAt(0)).append('\n');
        List<Block.Exit> claims = new ArrayList<>();
        List<Block.Exit> returns = new ArrayList<>();
        // Only the lanes of one round may meet in a loop, so targets must know where it ends in the source.
        if (function.convergent || unit.waiting != Waiting.NONE) {
            flow.longerLoops().forEach((header, last) -> {
                if (blocks.containsKey(header)) {
                    blocks.get(header).endLoopAfter(blocks.floorEntry(last).getValue());
                }
            });
        }
        for (Block block : blocks.values()) {
            block.write(body);
            claims.addAll(block.claims);
            returns.addAll(block.returns);
            function.weight = Math.min(function.weight + block.weight, MAX_WEIGHT);
        }
        if (!claims.isEmpty()) {
            FaultRecord.writeBlock(unit.program, body, claims);
        }
        writeExit(body, function.canFail ? addFailure(body, returns) : returns);
        if (function.canFail) {
            parameters.add("ptr %fault");
        }

        unit.program.append("define internal " + function.returnType() + " " + function.name + "("
                + String.join(", ", parameters) + ") nounwind" + inlining()
                + (function.convergent ? " convergent" : "") + " \"kiln.source-order\" {\n" + body + "}\n");
    }

    private String inlining() {
        // The sine of a huge angle is rare, and unrolled at each call its loops would take most of the compile.
        if (method.owner.name.equals("java/lang/FdLibm$KernelRemPio2")) {
            return " cold minsize noinline optsize";
        }
        return caller == null || function.weight <= ALWAYS_INLINE_WEIGHT ? " alwaysinline" : "";
    }

    /** Writes the block where every failure goes, and returns all the ways out with their flag in front. */
    private List<Block.Exit> addFailure(StringBuilder body, List<Block.Exit> returns) {
        body.append("failed:\n  ").append(unit.program.hint("stop")).append("\n  br label %exit\n");
        List<Block.Exit> exits = new ArrayList<>(List.of(new Block.Exit("failed", List.of("true"))));
        for (Block.Exit exit : returns) {
            List<String> operands = new ArrayList<>(List.of("false"));
            operands.addAll(exit.operands());
            exits.add(new Block.Exit(exit.label(), operands));
        }
        return exits;
    }

    private void writeExit(StringBuilder body, List<Block.Exit> exits) {
        if (exits.isEmpty()) {
            return;
        }
        List<String> types = function.returnedTypes();
        String struct = function.returnType();
        var out = new Emitter(unit.program, "exit");
        List<String> names = new ArrayList<>();
        String packed = types.isEmpty() ? "" : " poison";
        for (int i = 0; i < types.size(); i++) {
            names.add("%result" + i);
            packed = " "
                    + out.assign("insertvalue " + struct + packed + ", " + types.get(i) + " %result" + i + ", " + i);
        }
        out.line("ret " + struct + packed);
        Block.writePhis(body.append("exit:\n"), names, types, exits);
        body.append(out.text);
    }
}
