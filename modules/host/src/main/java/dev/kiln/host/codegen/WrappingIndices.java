package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.target.Parameter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.LLVM.*;

/**
 * Spares LLVM the analysis of loops that it would refuse to vectorise only after a long time. To tell a loop's accesses
 * apart it assumes of each index that it does not wrap, compares these assumptions in cubic time, and then allows no more
 * than 16. One assumption covers many indices whose start is bounded or aligned, so those do not count here.
 */
final class WrappingIndices {
    /** Twice the indices that 16 assumptions cover if only the lowest bit of their start is known. */
    private static final int MAX = 64;
    /** A loop goes by the number of its head. The entry block stands for the loop over threads. */
    private static final int THREADS = 0;

    private static final int NO_LOOP = -1;

    /** The innermost loop whose counter an integer follows, and the low bits that are 0 in its part with no bound. */
    private record Term(int loop, int zeros) {
        static final Term BOUNDED = new Term(NO_LOOP, Integer.SIZE);

        Term plus(Term other) {
            return new Term(Math.max(loop, other.loop), Math.min(zeros, other.zeros));
        }
    }

    private final ThreadBody body;
    private final FlowGraph graph;
    private final Map<LLVMValueRef, Term> terms = new HashMap<>();
    private final Map<Integer, Set<LLVMValueRef>> indicesByLoop = new HashMap<>();
    private final Set<Integer> blocksThatStore = new HashSet<>();

    private WrappingIndices(ThreadBody body) {
        this.body = body;
        graph = new FlowGraph(body.function);
        terms.put(body.parameter(0), new Term(THREADS, Integer.SIZE));
    }

    /**
     * Takes only kernels with Java's checks, whose arrays may all overlap.
     *
     * @param straight whether one loop over threads runs all of the kernel
     */
    static void spareAnalysis(Editor ir, ThreadBody body, boolean straight) {
        if (!body.signature.parameters().contains(Parameter.fault())) {
            return;
        }
        var search = new WrappingIndices(body);
        FlowGraph graph = search.graph;
        for (int block = 0; block < graph.size(); block++) {
            for (LLVMValueRef instruction : Code.instructions(graph.block(block))) {
                search.visit(instruction, block);
            }
        }
        for (int loop = straight ? THREADS : THREADS + 1; loop < graph.size(); loop++) {
            if (search.isHopeless(loop)) {
                ir.before(LLVMGetBasicBlockTerminator(graph.block(loop)));
                ir.call("kiln.host.opaque", ir.nothing);
            }
        }
    }

    /** The accesses of a loop that only reads need not be told apart. */
    private boolean isHopeless(int loop) {
        return indicesByLoop.getOrDefault(loop, Set.of()).size() > MAX
                && blocksThatStore.stream().anyMatch(block -> holds(loop, block));
    }

    private boolean holds(int loop, int block) {
        return loop == THREADS || (loop != NO_LOOP && block >= loop && block < loop + graph.loopLength(loop));
    }

    private void visit(LLVMValueRef instruction, int block) {
        switch (LLVMGetInstructionOpcode(instruction)) {
            case LLVMLoad -> terms.put(instruction, new Term(NO_LOOP, 0));
            case LLVMStore -> blocksThatStore.add(block);
            case LLVMPHI -> {
                if (graph.loopLength(block) > 0) {
                    terms.put(instruction, counter(instruction, block));
                }
            }
            case LLVMAdd, LLVMSub ->
                terms.put(instruction, term(LLVMGetOperand(instruction, 0)).plus(term(LLVMGetOperand(instruction, 1))));
            case LLVMMul ->
                terms.put(instruction, product(LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1)));
            case LLVMSExt -> {
                LLVMValueRef index = LLVMGetOperand(instruction, 0);
                Term term = term(index);
                if (term.zeros <= 1 && holds(term.loop, block)) {
                    indicesByLoop
                            .computeIfAbsent(term.loop, _ -> new HashSet<>())
                            .add(index);
                }
            }
            default -> {}
        }
    }

    /** Of the values that come in, only the start has been visited. */
    private Term counter(LLVMValueRef phi, int loop) {
        int zeros = Integer.SIZE;
        for (int i = 0; i < LLVMCountIncoming(phi); i++) {
            zeros = Math.min(zeros, term(LLVMGetIncomingValue(phi, i)).zeros);
        }
        return new Term(loop, zeros);
    }

    private Term product(LLVMValueRef left, LLVMValueRef right) {
        int zeros = isLarge(left) || isLarge(right) ? zerosOfFactor(left) + zerosOfFactor(right) : Integer.SIZE;
        return new Term(Math.max(term(left).loop, term(right).loop), Math.min(Integer.SIZE, zeros));
    }

    /** A block's index has a bound, but its multiples have none. */
    private boolean isLarge(LLVMValueRef factor) {
        return term(factor).zeros < Integer.SIZE || body.isBlockIndex(factor);
    }

    private int zerosOfFactor(LLVMValueRef factor) {
        if (LLVMIsAConstantInt(factor) != null && LLVMGetIntTypeWidth(LLVMTypeOf(factor)) <= Long.SIZE) {
            return Long.numberOfTrailingZeros(LLVMConstIntGetZExtValue(factor));
        }
        return LLVMIsAArgument(factor) != null ? 0 : term(factor).zeros;
    }

    /** What is in doubt counts as bounded, which at worst costs the time to analyse it. */
    private Term term(LLVMValueRef value) {
        return terms.getOrDefault(value, Term.BOUNDED);
    }
}
