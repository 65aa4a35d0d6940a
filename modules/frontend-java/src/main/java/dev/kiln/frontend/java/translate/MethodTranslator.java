package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Frame;
import dev.kiln.frontend.java.linkage.Verifier;
import dev.kiln.frontend.java.refusal.Refusals;
import dev.kiln.frontend.java.specialize.Call;
import dev.kiln.frontend.java.specialize.Copy;
import dev.kiln.frontend.java.specialize.Effects;
import dev.kiln.frontend.java.specialize.Plan;
import dev.kiln.frontend.java.state.Activation;
import dev.kiln.frontend.java.state.Block;
import dev.kiln.frontend.java.state.Blocks;
import dev.kiln.frontend.java.state.FunctionWriter;
import dev.kiln.frontend.java.state.Position;
import dev.kiln.frontend.java.state.State;
import dev.kiln.frontend.java.value.Placeholder;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.KilnException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates one copy of a method, with the calls that are inlined in it, to one IR function in SSA form. */
final class MethodTranslator {
    final KernelUnit unit;
    final Effects effects = new Effects();
    final FunctionWriter writer;
    final Blocks blocks;
    final Activation root;

    private @Nullable Type result;

    MethodTranslator(KernelUnit unit, Call call) {
        this.unit = unit;
        root = new Activation(call, Position.ROOT, null);
        writer = new FunctionWriter(unit.program.module, call.key(), effects, call.caller() == null);
        blocks = new Blocks(writer, unit.plan, unit.program::spend);
    }

    Copy translate() {
        Block block = blocks.at(root, 0);
        blocks.jump(
                null,
                FunctionWriter.ENTRY,
                1,
                block,
                new State(start(root, root.call.key().arguments())));
        for (; block != null; block = blocks.next(block)) {
            try {
                translate(block);
            } catch (KilnException e) {
                throw e;
            } catch (RuntimeException e) {
                throw Verifier.explain(block.activation.method, unit.program.classes, e);
            }
        }
        for (ClassDesc type : blocks.mixedForms) {
            unit.list(type);
        }
        Block unbounded = blocks.unbounded();
        if (unbounded != null && blocks.isCostly()) {
            unit.copies.giveUp(unbounded.activation.place(unbounded.start), Refusals.NEEDS_HEAP);
        } else if (unbounded != null) {
            unit.program.report(unbounded.activation.place(unbounded.start), Refusals.NEEDS_HEAP);
            unit.unrollOneOf(List.of(new Plan.Loop(unbounded.activation.method, unbounded.start)));
        }
        if (effects.convergent || unit.plan.waiting() != Plan.Waiting.NONE) {
            blocks.markLoopEnds();
        }
        Copy copy = writer.write(root, blocks.finish(), result);
        unit.program.checkSize();
        return copy;
    }

    private void translate(Block block) {
        if (block.start < block.activation.code.size()) {
            new BlockTranslator(this, block).translate();
            return;
        }
        Value value = block.entry().frame.peek();
        result = value.type();
        block.restart().jump(FunctionWriter.EXIT);
        block.returns.add(new Block.Exit(block.label, value.parts()));
    }

    /** Returns the block in which the function's results merge. It stands after the last instruction. */
    Block exit() {
        return blocks.at(root, Integer.MAX_VALUE);
    }

    /** Returns a method's first frame, having refused what it has that no path through it would show. */
    Frame<Value> start(Activation method, List<Value> arguments) {
        if (method.method.is(ClassFile.ACC_SYNCHRONIZED)) {
            unit.program.report(method.place(0), Refusals.SYNCHRONIZED);
        }
        String misfit = method.method.isInLibrary() ? null : unit.block.note(method.method);
        if (misfit != null) {
            unit.program.report(method.place(0), misfit);
        }
        var frame = new Frame<Value>(method.code.locals, Placeholder.UNSET);
        int slot = 0;
        for (Value argument : arguments) {
            frame.setLocal(slot, argument);
            slot += argument.type().isWide() ? 2 : 1;
        }
        return frame;
    }
}
