package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/**
 * Puts a gate before each meeting that lanes may reach apart, and at the end of each round that they may end apart.
 * Lanes that are apart all go through every gate on their way, noting which block they are bound for, and vote there on
 * who goes in. Each lane still runs the blocks that it ran before, in the same order. So {@code if (a || b)
 * x = ballot(p); barrier();} becomes:
 *
 * <pre>{@code
 * bound = a || b ? BALLOT : BARRIER;
 * members = ballot(lanes, bound == BALLOT);       // the gate, which all the lanes come to
 * if (bound == BALLOT) x = ballot(members, p);
 * barrier();
 * }</pre>
 */
final class Gates {
    private static final class Gate {
        final LLVMBasicBlockRef vote;

        /** Sends on the lanes that do not go in. */
        final LLVMBasicBlockRef onward;

        /** The blocks that lanes may be bound for here. */
        final Set<Node> targets = new LinkedHashSet<>();

        Gate(LLVMBasicBlockRef vote, LLVMBasicBlockRef onward) {
            this.vote = vote;
            this.onward = onward;
        }
    }

    private final Editor ir;
    private final LoopNest nest;
    private final Votes votes;

    /** The variable that holds the number of the block that the lane is bound for. */
    private final LLVMValueRef bound;

    /** For each loop with a meeting, its gates by position. */
    private final Map<Node, NavigableMap<Integer, Gate>> gates = new HashMap<>();

    /** For each loop with a meeting, the block by which it is entered. */
    private final Map<Node, LLVMBasicBlockRef> entries = new HashMap<>();

    /** The kernel must have no phi, and no value that is used outside its block. */
    Gates(Editor ir, LoopNest nest, Votes votes) {
        this.ir = ir;
        this.nest = nest;
        this.votes = votes;
        bound = votes.variable(ir.i32);
    }

    /** Returns false if all lanes come to every meeting together, or have returned where that makes no difference. */
    static boolean areNeeded(Node kernel) {
        boolean stale = false;
        for (Node node : kernel.body) {
            if (holdsGate(node)
                    || (node.shuffles && (stale || node.body.stream().anyMatch(Gates::losesLanes)))) {
                return true;
            }
            stale |= losesLanes(node);
        }
        return false;
    }

    private static boolean holdsGate(Node node) {
        return hasGate(node) || endsAtGate(node) || node.body.stream().anyMatch(Gates::holdsGate);
    }

    private static boolean hasGate(Node node) {
        return node.meets() && node.parent != null && (node.apart || takesEveryLane(node.parent));
    }

    /** Returns whether lanes go through a loop's rounds idle, before they would have entered it or after they left. */
    private static boolean takesEveryLane(Node loop) {
        return loop.isLoop() && loop.needsEveryLane() && (loop.endsApart || hasGate(loop));
    }

    private static boolean endsAtGate(Node loop) {
        return takesEveryLane(loop) || (loop.meets() && loop.endsApart);
    }

    private static boolean runsApart(Node node) {
        return node.splits || node.apart || takesEveryLane(node.parent());
    }

    /** Returns whether some lanes may return from the kernel here while others go on. */
    private static boolean losesLanes(Node node) {
        return node.leaves && (runsApart(node) || node.body.stream().anyMatch(Gates::losesLanes));
    }

    void build() {
        plan(nest.root);
        LLVMValueRef lanes = votes.variable(ir.i64);
        LLVMBuildStore(ir.builder, ir.int64(-1), lanes);
        buildBody(nest.root, lanes, false);
    }

    private void plan(Node loop) {
        var own = new TreeMap<Integer, Gate>();
        gates.put(loop, own);
        for (Node node : loop.body) {
            if (hasGate(node)) {
                own.put(node.position, new Gate(blockBefore(node.block), blockBefore(node.block)));
            }
            if (node.isLoop() && node.meets()) {
                entries.put(node, blockBefore(node.block));
                plan(node);
            }
        }
        if (endsAtGate(loop)) {
            LLVMBasicBlockRef last = loop.body.getLast().block;
            own.put(loop.body.size(), new Gate(blockBefore(last), blockBefore(last)));
        }
    }

    /**
     * @param lanes the variable that holds the lanes which began the round together
     * @param stale whether some of those may have returned since
     */
    private void buildBody(Node loop, LLVMValueRef lanes, boolean stale) {
        for (Node node : loop.body) {
            Gate gate = gatesOf(loop).get(node.position);
            if (node.isLoop() && node.meets()) {
                buildLoop(node, gate, lanes, stale);
            } else {
                if (node.meets()) {
                    buildMeeting(node, gate, lanes, stale);
                }
                node.allBlocks().forEach(block -> redirect(block, node));
            }
            if (gate != null) {
                gate.targets.remove(node.isLoop() ? node.header() : node);
                buildOnward(loop, node.position, gate);
            }
            stale |= losesLanes(node);
        }
    }

    private void buildMeeting(Node node, @Nullable Gate gate, LLVMValueRef lanes, boolean stale) {
        if (gate == null) {
            if (node.subgroup) {
                ir.before(LLVMGetFirstInstruction(node.block));
                LLVMValueRef together = load(lanes);
                votes.bind(node.block, stale && node.shuffles ? votes.present(together) : together);
            }
            return;
        }
        ir.takeLineOf(LLVMGetFirstInstruction(node.block));
        LLVMValueRef here = isBoundFor(node, gate.vote);
        if (node.barrier) {
            votes.barrier(load(lanes), here);
            Code.instructions(node.block).stream()
                    .filter(instruction -> Effect.of(instruction) == Effect.BARRIER)
                    .forEach(barrier -> LLVMInstructionEraseFromParent(barrier));
        }
        if (node.catchesUp) {
            // This changes nothing, but the optimiser cannot know that, and so lets no lane go round the gate.
            here = LLVMBuildAnd(ir.builder, here, votes.any(load(lanes), here), "");
        }
        LLVMValueRef members = node.subgroup ? votes.ballot(load(lanes), here) : null;
        LLVMBuildCondBr(ir.builder, here, node.block, gate.onward);
        if (members != null) {
            votes.bind(node.block, members);
        }
    }

    private void buildLoop(Node loop, @Nullable Gate gate, LLVMValueRef outerLanes, boolean stale) {
        LLVMValueRef lanes = votes.variable(ir.i64);
        LLVMBasicBlockRef entry = Objects.requireNonNull(entries.get(loop));
        boolean everyLane = takesEveryLane(loop);
        LLVMValueRef members = null;
        ir.takeLineOf(LLVMGetBasicBlockTerminator(loop.block));
        if (gate != null) {
            LLVMValueRef here = isBoundFor(loop.header(), gate.vote);
            if (everyLane) {
                here = votes.anyEnters(loop, load(outerLanes), here);
            } else {
                members = votes.ballot(load(outerLanes), here);
            }
            LLVMBuildCondBr(ir.builder, here, entry, gate.onward);
        }
        LLVMPositionBuilderAtEnd(ir.builder, entry);
        if (members == null) {
            members = load(outerLanes);
            // If later rounds get their masks from a vote, a first of -1 would make each shuffle test for it at run
            // time.
            boolean count = loop.shuffles && !everyLane && (stale || loop.endsApart);
            members = count ? votes.present(members) : members;
        }
        LLVMBuildStore(ir.builder, members, lanes);
        LLVMBasicBlockRef round = loop.block;
        if (everyLane) {
            if (gate == null) {
                bindFor(loop.header());
            }
            round = blockBefore(loop.block);
            LLVMBuildBr(ir.builder, round);
            LLVMBasicBlockRef first = gatesOf(loop).firstEntry().getValue().vote;
            LLVMBuildCondBr(ir.builder, isBoundFor(loop.header(), round), loop.block, first);
        } else {
            LLVMBuildBr(ir.builder, round);
        }
        buildBody(loop, lanes, loop.body.stream().anyMatch(Gates::losesLanes));
        if (endsAtGate(loop)) {
            buildRoundEnd(loop, gate, lanes, round);
        }
    }

    private void buildRoundEnd(Node loop, @Nullable Gate entrance, LLVMValueRef lanes, LLVMBasicBlockRef round) {
        Gate end = gatesOf(loop).lastEntry().getValue();
        ir.takeLineOf(LLVMGetBasicBlockTerminator(loop.block));
        LLVMValueRef again = isBoundFor(loop.header(), end.vote);
        if (takesEveryLane(loop)) {
            again = votes.anyRepeats(loop, load(lanes), again);
        } else {
            LLVMBuildStore(ir.builder, votes.ballot(load(lanes), again), lanes);
        }
        LLVMBuildCondBr(ir.builder, again, round, end.onward);
        end.targets.remove(loop.header());
        if (takesEveryLane(loop) && entrance != null) {
            entrance.targets.addAll(end.targets);
            LLVMPositionBuilderAtEnd(ir.builder, end.onward);
            LLVMBuildBr(ir.builder, entrance.onward);
        } else {
            Map<Node, LLVMBasicBlockRef> ways = new LinkedHashMap<>();
            for (Node target : end.targets) {
                ways.put(target, route(loop.parent(), loop.position, runsApart(loop), target));
            }
            buildSwitch(end.onward, ways, null);
        }
    }

    private void buildOnward(Node loop, int position, Gate gate) {
        Map<Node, LLVMBasicBlockRef> ways = new LinkedHashMap<>();
        for (Node target : gate.targets) {
            ways.put(target, route(loop, position, true, target));
        }
        var following = gatesOf(loop).higherEntry(position);
        LLVMBasicBlockRef next = following == null ? null : following.getValue().vote;
        // Idle lanes are bound for blocks outside the loop, which no gate in it lists.
        buildSwitch(gate.onward, ways, takesEveryLane(loop) || ways.containsValue(next) ? next : null);
    }

    private void buildSwitch(
            LLVMBasicBlockRef block, Map<Node, LLVMBasicBlockRef> ways, @Nullable LLVMBasicBlockRef usual) {
        LLVMPositionBuilderAtEnd(ir.builder, block);
        if (usual == null && ways.isEmpty()) {
            LLVMBuildUnreachable(ir.builder);
            return;
        }
        LLVMBasicBlockRef otherwise =
                usual != null ? usual : ways.values().iterator().next();
        LLVMValueRef choice = LLVMBuildSwitch(ir.builder, load(bound), otherwise, ways.size());
        ways.forEach((target, way) -> {
            if (!way.equals(otherwise)) {
                LLVMAddCase(choice, ir.int32(nest.number(target)), way);
            }
        });
    }

    /** Sends the edges that leave a node, from one of its blocks, by way of the gates. */
    private void redirect(LLVMBasicBlockRef block, Node from) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (int i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            Node target = nest.nodeOf(LLVMGetSuccessor(branch, i));
            if (target == null || from.childHolding(target) != null) {
                continue;
            }
            LLVMBasicBlockRef way = route(from.parent(), from.position, runsApart(from), target);
            if (!way.equals(target.block)) {
                LLVMBasicBlockRef edge = LLVMAppendBasicBlockInContext(ir.context, LLVMGetBasicBlockParent(block), "");
                LLVMMoveBasicBlockAfter(edge, block);
                LLVMPositionBuilderAtEnd(ir.builder, edge);
                ir.takeLineOf(branch);
                bindFor(target);
                LLVMBuildBr(ir.builder, way);
                LLVMSetSuccessor(branch, i, edge);
            }
        }
    }

    /** Returns where a lane goes next, from a position in a loop, on its way to a block. */
    private LLVMBasicBlockRef route(Node loop, int from, boolean apart, Node target) {
        int to = loop.positionOf(target);
        // Lanes that are together can skip every gate but the target's own.
        var passed = gatesOf(loop).subMap(apart ? from : to - 1, false, to, apart || to < loop.body.size());
        if (!passed.isEmpty()) {
            Gate gate = passed.firstEntry().getValue();
            gate.targets.add(target);
            return gate.vote;
        }
        Node child = loop.childHolding(target);
        return child == null
                ? route(loop.parent(), loop.position, runsApart(loop), target)
                : entries.getOrDefault(child, target.block);
    }

    private NavigableMap<Integer, Gate> gatesOf(Node loop) {
        return Objects.requireNonNull(gates.get(loop));
    }

    private void bindFor(Node target) {
        LLVMBuildStore(ir.builder, ir.int32(nest.number(target)), bound);
    }

    /** Begins a block with the test. */
    private LLVMValueRef isBoundFor(Node target, LLVMBasicBlockRef block) {
        LLVMPositionBuilderAtEnd(ir.builder, block);
        return LLVMBuildICmp(ir.builder, LLVMIntEQ, load(bound), ir.int32(nest.number(target)), "");
    }

    private LLVMValueRef load(LLVMValueRef variable) {
        return LLVMBuildLoad2(ir.builder, LLVMGetAllocatedType(variable), variable, "");
    }

    private LLVMBasicBlockRef blockBefore(LLVMBasicBlockRef block) {
        return LLVMInsertBasicBlockInContext(ir.context, block, "");
    }
}
