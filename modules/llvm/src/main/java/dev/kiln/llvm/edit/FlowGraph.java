package dev.kiln.llvm.edit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.bytedeco.llvm.LLVM.*;

/**
 * A function's reachable blocks, numbered in a weak topological order (Bourdoncle, 1993): every edge goes forward except
 * those to a loop's head, and each loop is one range that starts at its head. Irreducible loops are no exception.
 */
public final class FlowGraph {
    private static final int PLACED = Integer.MAX_VALUE;

    private static final class Node {
        final LLVMBasicBlockRef block;
        final List<Node> successors = new ArrayList<>();
        int visit;
        int number;
        int loopLength;

        Node(LLVMBasicBlockRef block) {
            this.block = block;
        }
    }

    private final Map<LLVMBasicBlockRef, Node> nodes = new HashMap<>();
    private final Deque<Node> stack = new ArrayDeque<>();
    private final List<Node> backwards = new ArrayList<>();
    private final List<Node> order = backwards.reversed();
    private int visits;
    private int[] dominators = {};

    public FlowGraph(LLVMValueRef function) {
        List<LLVMBasicBlockRef> blocks = Code.blocks(function);
        for (LLVMBasicBlockRef block : blocks) {
            nodes.put(block, new Node(block));
        }
        for (LLVMBasicBlockRef block : blocks) {
            for (LLVMBasicBlockRef successor : Code.successors(block).reversed()) {
                node(block).successors.add(node(successor));
            }
        }
        visit(node(blocks.getFirst()));
        for (int i = 0; i < size(); i++) {
            order.get(i).number = i;
        }
    }

    private Node node(LLVMBasicBlockRef block) {
        return Objects.requireNonNull(nodes.get(block));
    }

    /** Returns the earliest unplaced visit that the node leads back to. */
    private int visit(Node node) {
        stack.push(node);
        node.visit = ++visits;
        int earliest = PLACED;
        for (Node next : node.successors) {
            earliest = Math.min(earliest, next.visit == 0 ? visit(next) : next.visit);
        }
        if (earliest < node.visit) {
            return earliest;
        }
        boolean isHead = earliest == node.visit;
        node.visit = PLACED;
        for (Node member = stack.pop(); !member.equals(node); member = stack.pop()) {
            member.visit = 0;
        }
        int after = backwards.size();
        for (Node next : node.successors) {
            if (next.visit == 0) {
                visit(next);
            }
        }
        backwards.add(node);
        node.loopLength = isHead ? backwards.size() - after : 0;
        return PLACED;
    }

    public int size() {
        return order.size();
    }

    public LLVMBasicBlockRef block(int number) {
        return order.get(number).block;
    }

    /** Returns whether a block was there when the graph was made, and can be reached from the entry. */
    public boolean reaches(LLVMBasicBlockRef block) {
        Node node = nodes.get(block);
        return node != null && node.visit == PLACED;
    }

    public int number(LLVMBasicBlockRef block) {
        return node(block).number;
    }

    /** Returns how many blocks the loop with this head has, or 0 if it heads none. */
    public int loopLength(int number) {
        return order.get(number).loopLength;
    }

    /** Returns whether a block is in the loop with this head. */
    public boolean isInLoop(LLVMBasicBlockRef block, int head) {
        return reaches(block) && number(block) >= head && number(block) < head + loopLength(head);
    }

    public boolean hasLoops() {
        for (Node node : order) {
            if (node.loopLength > 0) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether every loop is entered at its head alone. */
    public boolean isReducible() {
        for (Node node : order) {
            for (Node next : node.successors) {
                if (next.number <= node.number && !dominates(next.block, node.block)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns, for each number up to {@link #size}, how many instructions in the blocks before it pass a test. */
    public int[] countBefore(Predicate<LLVMValueRef> test) {
        int[] counts = new int[size() + 1];
        for (int number = 0; number < size(); number++) {
            counts[number + 1] = counts[number];
            for (LLVMValueRef instruction : Code.instructions(block(number))) {
                counts[number + 1] += test.test(instruction) ? 1 : 0;
            }
        }
        return counts;
    }

    /** Returns the numbers of some blocks, and of all from which one of them can be reached. */
    public BitSet reaching(BitSet goals) {
        BitSet found = (BitSet) goals.clone();
        // One sweep serves all but the edges back to a loop's head.
        for (int before = -1; found.cardinality() > before; ) {
            before = found.cardinality();
            for (Node node : backwards) {
                for (Node next : node.successors) {
                    found.set(node.number, found.get(node.number) || found.get(next.number));
                }
            }
        }
        return found;
    }

    /** Returns the number of blocks that can be reached from one. */
    public int reach(LLVMBasicBlockRef start) {
        boolean[] seen = new boolean[size()];
        var pending = new ArrayDeque<>(List.of(node(start)));
        int count = 0;
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            if (!seen[node.number]) {
                seen[node.number] = true;
                count++;
                pending.addAll(node.successors);
            }
        }
        return count;
    }

    /** Returns the number of a block's immediate dominator. */
    public int dominator(int number) {
        if (dominators.length == 0) {
            findDominators();
        }
        return dominators[number];
    }

    public boolean dominates(LLVMBasicBlockRef first, LLVMBasicBlockRef second) {
        int above = number(first);
        int at = number(second);
        while (at > above) {
            at = dominator(at);
        }
        return at == above;
    }

    /** Cooper, Harvey and Kennedy's iteration. */
    private void findDominators() {
        dominators = new int[size()];
        Arrays.fill(dominators, 1, size(), -1);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Node node : order) {
                for (Node next : node.successors) {
                    int known = dominators[next.number];
                    dominators[next.number] = known < 0 ? node.number : commonDominator(known, node.number);
                    changed |= dominators[next.number] != known;
                }
            }
        }
    }

    private int commonDominator(int first, int second) {
        while (first != second) {
            if (first > second) {
                first = dominators[first];
            } else {
                second = dominators[second];
            }
        }
        return first;
    }
}
