package dev.kiln.llvm.converge;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.jspecify.annotations.Nullable;

/** A block, a loop, or the whole kernel. With its inner loops as single nodes, the body of a loop has no cycle. */
final class Node {
    /** The block, or a loop's header. */
    final LLVMBasicBlockRef block;

    /** A loop's nodes in an order that every lane follows, the header first. Empty for a block. */
    final List<Node> body = new ArrayList<>();

    /** The blocks that control can go to from here, less those from which a thread meets no other again. */
    final Set<Node> targets = new LinkedHashSet<>();

    @Nullable
    Node parent;

    /** The place in the parent's body. */
    int position;

    /** Whether it holds a ballot or a shuffle, and whether a shuffle. */
    boolean subgroup;

    boolean shuffles;

    /** Whether it holds a barrier that lanes cannot be left to skip. */
    boolean barrier;

    /** Whether it is, or holds, a loop whose rounds all lanes must go through, since some may wait for others. */
    boolean waits;

    /** Whether it is a block by which the lanes that fail or return before it must have made their last stores. */
    boolean catchesUp;

    /** Whether it holds anything else at which a thread may wait for others. */
    boolean mayBlock;

    /** Whether a thread that has not failed can go from here to the kernel's end, and meet no other on the way. */
    boolean leaves;

    /** Whether lanes that enter together may go out by different edges, or in different rounds. */
    boolean splits;

    /** Whether it lies between a split and the place where those lanes are all together again. */
    boolean apart;

    /** Whether a loop's lanes may reach the end of a round apart. */
    boolean endsApart;

    Node(LLVMBasicBlockRef block) {
        this.block = block;
    }

    boolean isLoop() {
        return !body.isEmpty();
    }

    Node parent() {
        return Objects.requireNonNull(parent);
    }

    Node header() {
        return body.getFirst();
    }

    /** Returns whether lanes have to be brought together for it. */
    boolean meets() {
        return subgroup || needsEveryLane();
    }

    /** Returns whether the lanes that skip it in the source must go through it all the same. */
    boolean needsEveryLane() {
        return barrier || waits || catchesUp;
    }

    /** Returns the node of this loop's body that is or holds another, if any does. */
    @Nullable
    Node childHolding(Node inner) {
        Node node = inner;
        while (node != null && !equals(node.parent)) {
            node = node.parent;
        }
        return node;
    }

    /** Returns where an edge to a block leads in this loop's body: past its end, for another round or a way out. */
    int positionOf(Node target) {
        Node child = childHolding(target);
        return child == null || child.position == 0 ? body.size() : child.position;
    }

    /** Returns the blocks that it is or holds. */
    List<LLVMBasicBlockRef> allBlocks() {
        List<LLVMBasicBlockRef> all = new ArrayList<>(isLoop() ? List.of() : List.of(block));
        for (Node child : body) {
            all.addAll(child.allBlocks());
        }
        return all;
    }
}
