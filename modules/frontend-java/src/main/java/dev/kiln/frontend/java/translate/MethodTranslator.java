package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Code;
import dev.kiln.frontend.java.bytecode.ControlFlow;
import dev.kiln.frontend.java.bytecode.Frame;
import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.frontend.java.bytecode.Place;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Copy;
import dev.kiln.frontend.java.specialize.Effects;
import dev.kiln.frontend.java.specialize.Key;
import dev.kiln.frontend.java.specialize.Plan;
import dev.kiln.frontend.java.value.Origin;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ConstantDescs;
import java.util.BitSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Translates one copy of a method to one IR function, straight to SSA form. A block is translated again whenever a new
 * jump changes what its frame holds, until nothing changes.
 */
final class MethodTranslator {
    final KernelUnit unit;
    final MethodInfo method;
    final Code code;
    final ControlFlow flow;
    final Effects effects = new Effects();
    final FunctionWriter writer;

    private final Key key;
    private final @Nullable Place caller;
    private final TreeMap<Integer, Block> blocks = new TreeMap<>();
    private final BitSet pending = new BitSet();
    private @Nullable Type result;

    MethodTranslator(KernelUnit unit, Key key, @Nullable Place caller) {
        this.unit = unit;
        this.key = key;
        this.caller = caller;
        method = key.method;
        code = method.code();
        flow = new ControlFlow(code);
        writer = new FunctionWriter(unit.program, key, effects, caller == null);
    }

    boolean isConstructor() {
        return method.name.equals(ConstantDescs.INIT_NAME);
    }

    /** Returns the extra variable in which a constructor keeps its record. */
    int recordSlot() {
        return code.locals;
    }

    Copy translate() {
        var frame = new Frame<Value>(code.locals + 1, Placeholder.UNSET);
        int slot = 0;
        if (isConstructor()) {
            frame.setLocal(slot++, Placeholder.THIS);
            frame.setLocal(recordSlot(), Value.zero(unit.program.types.of(method.owner.type)));
        }
        for (Value argument : key.arguments()) {
            frame.setLocal(slot, argument);
            slot += argument.type().isWide() ? 2 : 1;
        }
        if (method.is(ClassFile.ACC_SYNCHRONIZED)) {
            unit.program.report(place(0), Refusals.SYNCHRONIZED);
        }
        jump(-1, 0, new Block.Edge(FunctionWriter.ENTRY, frame, 1));
        for (int start = pending.nextSetBit(0); start >= 0; start = pending.nextSetBit(0)) {
            pending.clear(start);
            Block block = blocks.get(start);
            if (block != null) {
                refuseGuards(block);
                new BlockTranslator(this, block).translate();
            }
        }
        markLoopEnds();
        return writer.write(blocks.values(), result);
    }

    Place place(int index) {
        return new Place(method, code.line(index), caller);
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

    void noteResult(Value value, Place place) {
        if (result == null || result.equals(value.type())) {
            result = value.type();
        } else {
            if (!result.is(Type.Kind.NONE) && !value.isRefused()) {
                unit.program.report(place, Refusals.MIXED_TYPES);
            }
            result = Type.NONE;
        }
        for (Origin origin : value.origins()) {
            if (origin.isLocal()) {
                unit.program.report(place, Refusals.ESCAPING_ARRAY);
            } else {
                effects.returns.add(origin);
            }
        }
    }

    /** Refuses a {@code try} that starts here, and goes on into its handler to find what else is wrong. */
    private void refuseGuards(Block block) {
        unit.program.spend(code.guards.size());
        for (Code.Guard guard : code.guards) {
            if (guard.start() == block.start && !isMadeByJavac(guard) && !blocks.containsKey(guard.handler())) {
                unit.program.report(place(block.start), Refusals.TRY);
                Frame<Value> frame = block.entry().withEmptyStack();
                frame.push(Placeholder.REFUSED, false);
                jump(block.start, guard.handler(), new Block.Edge(block.label, frame, 1));
            }
        }
    }

    /** A record pattern guards its accessors, which cannot throw here, and {@code synchronized} is refused already. */
    private boolean isMadeByJavac(Code.Guard guard) {
        for (int i = guard.handler(); i < Math.min(guard.handler() + 3, code.size()); i++) {
            if (code.opcode(i) == Opcode.MONITOREXIT
                    || (code.at(i) instanceof NewObjectInstruction creation
                            && creation.className().asSymbol().equals(Library.MATCH_EXCEPTION))) {
                return true;
            }
        }
        return false;
    }

    /** Only the lanes of one round may meet in a loop, so targets must know where it ends in the source. */
    private void markLoopEnds() {
        if (effects.convergent || unit.plan.waiting() != Plan.Waiting.NONE) {
            flow.longerLoops().forEach((header, last) -> {
                if (blocks.containsKey(header)) {
                    blocks.get(header).endLoopAfter(blocks.floorEntry(last).getValue());
                }
            });
        }
    }
}
