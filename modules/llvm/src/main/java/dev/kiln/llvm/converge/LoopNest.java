package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.FlowGraph;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** The tree of {@link Node}s of a kernel: those blocks from which a thread may still meet another, and their loops. */
final class LoopNest {
    final FlowGraph graph;
    final Node root;

    private final List<Node> blocks = new ArrayList<>();
    private final List<List<Integer>> predecessors = new ArrayList<>();
    private final List<Node> loops = new ArrayList<>();

    /** The blocks whose thread is sure to fail. */
    private final BitSet doomed;

    /** The blocks with a back end's own operation on the lanes of a subgroup. */
    private final BitSet opaque = new BitSet();

    private final BitSet kept;

    /**
     * @param graph the kernel's, with no irreducible loop
     * @param end if no thread may return before the others, the one block that returns
     */
    LoopNest(FlowGraph graph, CallGraph calls, Hardware hardware, @Nullable LLVMBasicBlockRef end) {
        this.graph = graph;
        doomed = Failures.doomed(graph);
        for (int i = 0; i < graph.size(); i++) {
            blocks.add(new Node(graph.block(i)));
            predecessors.add(new ArrayList<>());
        }
        var meetings = new BitSet();
        var pauses = new BitSet();
        for (int i = graph.size() - 1; i >= 0; i--) {
            Node node = blocks.get(i);
            describe(i, calls, hardware);
            node.mayBlock |= node.block.equals(end);
            meetings.set(i, node.subgroup || node.waits || node.catchesUp);
            pauses.set(i, node.meets() || node.mayBlock || opaque.get(i));
        }
        BitSet meetsLater = graph.reaching(meetings);
        kept = graph.reaching(pauses);
        kept.set(0);
        for (int i = kept.nextSetBit(0); i >= 0; i = kept.nextSetBit(i + 1)) {
            Node node = blocks.get(i);
            // Lanes that skip a barrier hold it up only if they then wait for the lanes that are at it.
            node.barrier &= hardware.barriersNeedEveryThread() || meetsLater.get(i);
            // Lanes that a back end's own operation names may be on several paths. All must reach it before a gate.
            node.mayBlock |= opaque.get(i) && !meetsLater.get(i);
            connect(i);
        }
        for (int i = graph.size() - 1; i >= 0; i--) {
            if (kept.get(i) && graph.loopLength(i) > 0) {
                findLoop(i);
            }
        }
        root = new Node(graph.block(0));
        adopt(root, blocks.getFirst());
        kept.stream().forEach(i -> adopt(root, outermost(i)));
        loops.forEach(this::summarize);
        summarize(root);
    }

    /** Returns a block's node, unless no thread meets another after it. */
    @Nullable
    Node nodeOf(LLVMBasicBlockRef block) {
        return graph.reaches(block) && kept.get(graph.number(block)) ? blocks.get(graph.number(block)) : null;
    }

    /** Returns a number that tells a block from the others. */
    int number(Node block) {
        return graph.number(block.block);
    }

    private void describe(int number, CallGraph calls, Hardware hardware) {
        Node node = blocks.get(number);
        for (LLVMBasicBlockRef successor : Code.successors(node.block)) {
            predecessors.get(graph.number(successor)).add(number);
        }
        for (LLVMValueRef instruction : Code.instructions(node.block)) {
            Effect effect = Effect.of(instruction);
            node.subgroup |= effect.isSubgroupOperation();
            node.shuffles |= effect == Effect.SHUFFLE;
            node.barrier |= effect == Effect.BARRIER;
            node.waits |= effect == Effect.WAIT && hardware.lanesRunInStep();
            node.catchesUp |= effect == Effect.CATCH_UP && hardware.lanesRunInStep();
            if (effect == Effect.OPAQUE_SUBGROUP) {
                opaque.set(number);
            } else if (!effect.isSubgroupOperation()) {
                node.mayBlock |= calls.effectsOf(instruction).stream().anyMatch(Effect::mayBlock);
            }
        }
    }

    private void connect(int number) {
        Node node = blocks.get(number);
        node.leaves = Code.is(LLVMGetBasicBlockTerminator(node.block), LLVMRet);
        for (LLVMBasicBlockRef successor : Code.successors(node.block)) {
            int next = graph.number(successor);
            if (kept.get(next)) {
                node.targets.add(blocks.get(next));
            } else {
                node.leaves |= !doomed.get(next);
            }
        }
    }

    /** Gathers all that leads to another round, or to a block that the source has in the loop. Inner loops come first. */
    private void findLoop(int header) {
        var loop = new Node(graph.block(header));
        loops.add(loop);
        adopt(loop, blocks.get(header));
        Deque<Integer> pending = new ArrayDeque<>();
        predecessors.get(header).stream().filter(latch -> latch >= header).forEach(pending::push);
        for (LLVMValueRef mark : SourceLoops.inside(loop.block)) {
            if (graph.reaches(LLVMGetInstructionParent(mark))) {
                pending.push(graph.number(LLVMGetInstructionParent(mark)));
            }
        }
        if (blocks.get(header).waits) {
            pending.addAll(Locks.releases(
                    graph, header, i -> blocks.get(i).waits, i -> blocks.get(i).subgroup || blocks.get(i).mayBlock));
        }
        var seen = new BitSet();
        while (!pending.isEmpty()) {
            Node node = outermost(pending.pop());
            int first = number(node);
            // A block that returns from the loop may have no node, though those on the way to it do.
            if (kept.get(first) ? adopt(loop, node) : !seen.get(first)) {
                seen.set(first);
                pending.addAll(predecessors.get(first));
            }
        }
        // A lane must report its failure in the round in which it fails, since the others may be waiting for it.
        for (int i = doomed.nextSetBit(header); i >= 0; i = doomed.nextSetBit(i + 1)) {
            if (kept.get(i)
                    && predecessors.get(i).stream()
                            .allMatch(from -> outermost(from).equals(loop))) {
                adopt(loop, outermost(i));
            }
        }
    }

    private Node outermost(int block) {
        Node node = blocks.get(block);
        while (node.parent != null) {
            node = node.parent;
        }
        return node;
    }

    private static boolean adopt(Node loop, Node node) {
        if (node.equals(loop)) {
            return false;
        }
        node.parent = loop;
        return loop.body.add(node);
    }

    private void summarize(Node loop) {
        for (Node child : loop.body) {
            loop.subgroup |= child.subgroup;
            loop.shuffles |= child.shuffles;
            loop.barrier |= child.barrier;
            loop.waits |= child.waits || child.catchesUp;
            loop.mayBlock |= child.mayBlock;
            loop.leaves |= child.leaves;
            // The mark is the loop's, and is no meeting of its own.
            child.waits &= child.isLoop();
            child.targets.stream()
                    .filter(target -> loop.childHolding(target) == null)
                    .forEach(loop.targets::add);
        }
        sort(loop);
    }

    /**
     * Orders a body so that every edge goes forward, and waiting comes as late as it can. A lane then gets to release a
     * lock, or to set a flag, before it has to wait for the lanes that need that.
     */
    private void sort(Node loop) {
        Node header = loop.header();
        Map<Node, Integer> unplaced = new HashMap<>();
        for (Node node : loop.body) {
            followers(loop, node, header).forEach(next -> unplaced.merge(next, 1, Integer::sum));
        }
        var ready =
                new PriorityQueue<>(Comparator.comparingInt(LoopNest::lateness).thenComparingInt(this::number));
        ready.add(header);
        loop.body.clear();
        while (!ready.isEmpty()) {
            Node node = ready.remove();
            node.position = loop.body.size();
            loop.body.add(node);
            for (Node next : followers(loop, node, header)) {
                if (unplaced.merge(next, -1, Integer::sum) == 0) {
                    ready.add(next);
                }
            }
        }
    }

    private static List<Node> followers(Node loop, Node node, Node header) {
        List<Node> followers = new ArrayList<>();
        for (Node target : node.targets) {
            Node next = loop.childHolding(target);
            if (next != null && !next.equals(header)) {
                followers.add(next);
            }
        }
        return followers;
    }

    /**
     * Plain code comes first. Ballots and shuffles come before barriers, since their lanes may go on to return, which a
     * barrier waits for. What holds lanes up with no gate of its own comes last, as those lanes pass no gate meanwhile.
     */
    private static int lateness(Node node) {
        if (node.meets()) {
            return node.needsEveryLane() ? 2 : 1;
        }
        return node.mayBlock ? 3 : 0;
    }
}
