package dev.kiln.llvm.converge;

import static dev.kiln.target.portable.Effect.SAME_IN_BLOCK;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.Operation;
import dev.kiln.target.portable.Overload;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Finds the values that may differ between lanes, the nodes that split lanes because of them, and the nodes that lanes
 * run while they are apart. Where barriers need every thread, the lanes are those of the whole block.
 */
final class Divergence {
    private final LoopNest nest;
    private final Hardware hardware;
    private final Set<LLVMValueRef> varying = new HashSet<>();
    private final Deque<LLVMValueRef> pending = new ArrayDeque<>();

    private Divergence(LoopNest nest, Hardware hardware) {
        this.nest = nest;
        this.hardware = hardware;
    }

    static void mark(LLVMValueRef kernel, LoopNest nest, Hardware hardware) {
        new Divergence(nest, hardware).run(kernel);
    }

    private void run(LLVMValueRef kernel) {
        Set<LLVMValueRef> constantAddresses = new HashSet<>();
        // Tiles need the whole block to take one path, even past a loaded length. Gates would put them in memory.
        boolean tiles = IrAttributes.TILES.equals(Attributes.getString(kernel, IrAttributes.TUNABLE));
        for (int i = 0; i < LLVMCountParams(kernel); i++) {
            Set<LLVMValueRef> addresses = new HashSet<>();
            boolean struct =
                    Attributes.get(kernel, i + 1, "byval") != null || Attributes.get(kernel, i + 1, "byref") != null;
            if ((struct || tiles) && isOnlyRead(LLVMGetParam(kernel, i), addresses)) {
                constantAddresses.addAll(addresses);
            }
        }
        for (LLVMValueRef instruction : Code.instructions(kernel)) {
            if (variesByItself(instruction, constantAddresses)) {
                vary(instruction);
            }
        }
        while (!pending.isEmpty()) {
            LLVMValueRef value = pending.pop();
            if (LLVMIsATerminatorInst(value) != null) {
                Node node = nest.nodeOf(LLVMGetInstructionParent(value));
                if (node != null) {
                    split(node);
                }
            } else if (!isSameForAllLanes(value)) {
                Ir.users(value).forEach(this::vary);
            }
        }
    }

    private static boolean isOnlyRead(LLVMValueRef address, Set<LLVMValueRef> addresses) {
        addresses.add(address);
        for (LLVMValueRef user : Ir.users(address)) {
            boolean derived = Code.is(user, LLVMGetElementPtr) || Code.is(user, LLVMAddrSpaceCast);
            boolean plain = Code.is(user, LLVMLoad)
                    && LLVMGetVolatile(user) == 0
                    && LLVMGetOrdering(user) == LLVMAtomicOrderingNotAtomic;
            if (!plain && !(derived && isOnlyRead(user, addresses))) {
                return false;
            }
        }
        return true;
    }

    /** Even one address may give each lane another value, since lanes need not read it at the same time. */
    private boolean variesByItself(LLVMValueRef instruction, Set<LLVMValueRef> constantAddresses) {
        return switch (LLVMGetInstructionOpcode(instruction)) {
            case LLVMLoad -> !constantAddresses.contains(LLVMGetOperand(instruction, 0));
            // Each thread has locals of its own, but only as numbers can their addresses tell threads apart.
            case LLVMPtrToInt, LLVMAtomicRMW, LLVMAtomicCmpXchg, LLVMVAArg -> true;
            case LLVMCall -> !dependsOnlyOnArguments(instruction);
            default -> false;
        };
    }

    private boolean dependsOnlyOnArguments(LLVMValueRef call) {
        LLVMValueRef callee = Code.callee(call);
        if (callee == null) {
            return false;
        }
        String name = Ir.name(callee);
        if (name.startsWith("llvm.")) {
            return Attributes.get(callee, Attributes.FUNCTION, "speculatable") != null
                    && hardware.intrinsics().stream().noneMatch(group -> name.startsWith("llvm." + group + "."));
        }
        Overload overload = Operation.find(name);
        return overload != null
                ? overload.operation().has(SAME_IN_BLOCK)
                : name.equals(SourceLoops.HEADER) || name.equals(SourceLoops.INSIDE);
    }

    private boolean isSameForAllLanes(LLVMValueRef value) {
        return !hardware.barriersNeedEveryThread() && Effect.of(value) == Effect.BALLOT;
    }

    private void vary(LLVMValueRef instruction) {
        if (varying.add(instruction)) {
            pending.push(instruction);
        }
    }

    private void varyPhis(LLVMBasicBlockRef block) {
        Code.phis(block).forEach(this::vary);
    }

    /** Follows each path from a split, in order, until one is left. A path is named for the last node where two met. */
    private void split(Node node) {
        if (node.splits) {
            return;
        }
        node.splits = true;
        Node loop = node.parent();
        var paths = new TreeMap<Integer, Node>();
        for (Node target : node.targets) {
            follow(loop, paths, target, target);
        }
        while (paths.size() > 1 && paths.firstKey() < loop.body.size()) {
            var path = paths.pollFirstEntry();
            Node next = loop.body.get(path.getKey());
            next.apart = true;
            for (Node target : next.targets) {
                follow(loop, paths, target, path.getValue());
            }
        }
        if (paths.size() > 1) {
            splitRounds(loop);
        }
    }

    /** The key after the body's last stands for the next round, and the one after that for every way out. */
    private void follow(Node loop, Map<Integer, Node> paths, Node target, Node path) {
        boolean leavesLoop = loop.childHolding(target) == null;
        int key = loop.positionOf(target) + (leavesLoop ? 1 : 0);
        Node other = paths.put(key, path);
        if (other == null || other.equals(path)) {
            return;
        }
        if (leavesLoop) {
            splitRounds(loop);
        } else {
            // The header stands for the end of the round, and may name a path already.
            paths.put(key, new Node(target.block));
            loop.endsApart |= key == loop.body.size();
            varyPhis(target.block);
        }
    }

    /** Lanes that leave a loop in different rounds take different values with them. */
    private void splitRounds(Node loop) {
        loop.endsApart = true;
        if (loop.splits) {
            return;
        }
        Set<LLVMBasicBlockRef> inside = new HashSet<>(loop.allBlocks());
        for (LLVMBasicBlockRef block : inside) {
            for (LLVMValueRef instruction : Code.instructions(block)) {
                for (LLVMValueRef user : Ir.users(instruction)) {
                    if (!inside.contains(LLVMGetInstructionParent(user))) {
                        vary(user);
                    }
                }
            }
        }
        loop.targets.forEach(target -> varyPhis(target.block));
        split(loop);
    }
}
