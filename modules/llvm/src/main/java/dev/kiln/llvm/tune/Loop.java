package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.llvm.edit.Metadata;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** A loop of a {@link FlowGraph}, with the properties that its branches back carry for LLVM's passes. */
final class Loop {
    private static final String METADATA = "llvm.loop";

    final FlowGraph graph;
    final LLVMBasicBlockRef head;
    final List<Loop> inner = new ArrayList<>();
    private final int start;
    private final int end;

    private Loop(FlowGraph graph, int start) {
        this.graph = graph;
        this.start = start;
        end = start + graph.loopLength(start);
        head = graph.block(start);
    }

    /** Returns a function's loops, each before those within it. */
    static List<Loop> all(FlowGraph graph) {
        List<Loop> loops = new ArrayList<>();
        for (int number = 0; number < graph.size(); number++) {
            if (graph.loopLength(number) > 0) {
                var loop = new Loop(graph, number);
                Loop outer = around(loop.head, loops);
                if (outer != null) {
                    outer.inner.add(loop);
                }
                loops.add(loop);
            }
        }
        return loops;
    }

    /** Returns the innermost loop that has a block. */
    static @Nullable Loop around(LLVMBasicBlockRef block, List<Loop> loops) {
        for (Loop loop : loops.reversed()) {
            if (loop.contains(block)) {
                return loop;
            }
        }
        return null;
    }

    boolean contains(LLVMBasicBlockRef block) {
        return graph.isInLoop(block, start);
    }

    List<LLVMBasicBlockRef> blocks() {
        List<LLVMBasicBlockRef> blocks = new ArrayList<>();
        for (int number = start; number < end; number++) {
            blocks.add(graph.block(number));
        }
        return blocks;
    }

    private List<LLVMValueRef> branchesBack() {
        List<LLVMValueRef> branches = new ArrayList<>();
        for (LLVMValueRef user : Ir.users(LLVMBasicBlockAsValue(head))) {
            if (contains(LLVMGetInstructionParent(user))) {
                branches.add(user);
            }
        }
        return branches;
    }

    /** Returns the successor by which a branch on a flag leaves the loop, or -1 if it is no such branch. */
    int exitOf(LLVMValueRef branch) {
        if (!Code.is(branch, LLVMBr) || LLVMIsConditional(branch) == 0) {
            return -1;
        }
        boolean first = contains(LLVMGetSuccessor(branch, 0));
        return first == contains(LLVMGetSuccessor(branch, 1)) ? -1 : first ? 1 : 0;
    }

    /** Returns the branches out of the loop that every round comes to. */
    List<LLVMValueRef> exitTests() {
        List<LLVMValueRef> tests = new ArrayList<>();
        List<LLVMValueRef> back = branchesBack();
        for (LLVMBasicBlockRef block : blocks()) {
            boolean always = exitOf(LLVMGetBasicBlockTerminator(block)) >= 0;
            for (LLVMValueRef branch : back) {
                always = always && graph.dominates(block, LLVMGetInstructionParent(branch));
            }
            if (always) {
                tests.add(LLVMGetBasicBlockTerminator(block));
            }
        }
        return tests;
    }

    boolean has(String property) {
        return numberOf(property) >= 0;
    }

    /** Returns a property's number, which is 0 if it has none, or -1 if the loop lacks the property. */
    long numberOf(String property) {
        for (LLVMValueRef branch : branchesBack()) {
            LLVMValueRef node = LLVMGetMetadata(branch, kind());
            for (LLVMValueRef part : node == null ? List.<LLVMValueRef>of() : Metadata.operands(node)) {
                List<LLVMValueRef> words = part.equals(node) ? List.of() : Metadata.operands(part);
                if (!words.isEmpty() && Metadata.string(words.getFirst()).equals(property)) {
                    return words.size() > 1 ? LLVMConstIntGetZExtValue(words.get(1)) : 0;
                }
            }
        }
        return -1;
    }

    /** Replaces the loop's properties. Each is a name, and a number unless that is 0. */
    void setProperties(Map<String, Integer> properties) {
        LLVMContextRef context = context();
        try (var memory = new NativeMemory()) {
            LLVMMetadataRef self = LLVMTemporaryMDNode(context, memory.slots(0), 0);
            List<LLVMMetadataRef> parts = new ArrayList<>(List.of(self));
            for (var property : new TreeMap<>(properties).entrySet()) {
                LLVMMetadataRef name = LLVMMDStringInContext2(context, property.getKey(), Ir.length(property.getKey()));
                var number = LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), property.getValue(), 0));
                parts.add(
                        LLVMMDNodeInContext2(context, memory.pointers(name, number), property.getValue() == 0 ? 1 : 2));
            }
            LLVMMetadataRef node = LLVMMDNodeInContext2(context, memory.pointers(parts), parts.size());
            LLVMMetadataReplaceAllUsesWith(self, node);
            for (LLVMValueRef branch : branchesBack()) {
                LLVMSetMetadata(branch, kind(), LLVMMetadataAsValue(context, node));
            }
        }
    }

    private LLVMContextRef context() {
        return LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(head)));
    }

    private int kind() {
        return LLVMGetMDKindIDInContext(context(), METADATA, METADATA.length());
    }
}
