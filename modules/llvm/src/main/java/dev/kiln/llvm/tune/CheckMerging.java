package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.llvm.edit.Metadata;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/**
 * Makes one test of a run of checks, so that the accesses between them form one block, where they can be in flight
 * together and be joined. A thread that would fail any takes the original code, and so fails where it did, after the same
 * stores. The tests that end the copies of a partly unrolled loop count as checks: the original code is its remainder.
 */
final class CheckMerging {
    static final int MIN_TESTS = 3;

    /** What a test needs is computed early, and holds a register until it is used. */
    private static final int MAX_TESTS = 128;

    /** A run with a store has no more instructions between two checks, since what it stores is computed in both versions. */
    private static final int MAX_GAP = 48;

    private static final int RARE = 1000;

    /** A branch, and the successor by which it leaves the run. */
    private record Test(LLVMValueRef branch, int exit, boolean inUnrolledLoop) {
        LLVMBasicBlockRef next() {
            return LLVMGetSuccessor(branch, 1 - exit);
        }
    }

    /** The checks of indices that differ by constants, against one length. */
    private static final class Range {
        final LLVMValueRef index;
        final LLVMValueRef length;
        final long own;
        long least;
        long most;

        Range(LLVMValueRef index, LLVMValueRef length, long own) {
            this.index = index;
            this.length = length;
            this.own = own;
        }
    }

    private final Editor ir;
    private final Stretch stretch;
    private final List<Test> tests = new ArrayList<>();
    private boolean hasGap;
    private boolean writes;

    private CheckMerging(Editor ir) {
        this.ir = ir;
        stretch = new Stretch(ir);
    }

    static void run(Editor ir, LLVMValueRef function, BiConsumer<LLVMValueRef, String> passes) {
        var graph = new FlowGraph(function);
        List<Loop> loops = Loop.all(graph);
        Map<LLVMBasicBlockRef, Test> found = new LinkedHashMap<>();
        for (int number = 0; number < graph.size(); number++) {
            Test test = testAt(ir, graph.block(number), loops);
            if (test != null) {
                found.put(graph.block(number), test);
            }
        }
        List<CheckMerging> runs = new ArrayList<>();
        while (found.size() >= MIN_TESTS) {
            var run = new CheckMerging(ir);
            run.gather(found);
            if (run.tests.size() >= MIN_TESTS) {
                runs.add(run);
            }
        }
        // Merging a run rewrites the uses of its values, which come later.
        for (CheckMerging run : runs.reversed()) {
            run.merge();
        }
        if (!runs.isEmpty()) {
            passes.accept(function, "mem2reg,simplifycfg,adce");
        }
    }

    private static @Nullable Test testAt(Editor ir, LLVMBasicBlockRef block, List<Loop> loops) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (!Code.is(branch, LLVMBr) || LLVMIsConditional(branch) == 0) {
            return null;
        }
        Loop loop = Loop.around(block, loops);
        boolean unrolled = loop != null && loop.has(Unrolling.IN_PART);
        int exit = loop != null && unrolled ? loop.exitOf(branch) : -1;
        var test = new Test(branch, exit >= 0 ? exit : rareSuccessor(ir, branch), unrolled);
        boolean alone = test.exit() >= 0
                && Ir.users(LLVMBasicBlockAsValue(test.next())).size() == 1
                && Code.phis(test.next()).isEmpty();
        return alone ? test : null;
    }

    /** Returns the successor that a branch on a flag hardly ever takes, or -1 if the instruction has none. */
    static int rareSuccessor(Editor ir, LLVMValueRef branch) {
        boolean twoWays = Code.is(branch, LLVMBr) && LLVMIsConditional(branch) != 0;
        LLVMValueRef node = twoWays ? LLVMGetMetadata(branch, Stretch.weights(ir)) : null;
        if (node == null) {
            return -1;
        }
        List<LLVMValueRef> weights = Metadata.operands(node).reversed();
        long first = LLVMConstIntGetZExtValue(weights.get(1));
        long second = LLVMConstIntGetZExtValue(weights.get(0));
        return first * RARE < second ? 0 : second * RARE < first ? 1 : -1;
    }

    /** Takes the first test that is left, and those that can join it. */
    private void gather(Map<LLVMBasicBlockRef, Test> found) {
        Test test = found.values().iterator().next();
        if (test.inUnrolledLoop()) {
            startAtFirstLoad(test.branch());
        }
        do {
            found.remove(LLVMGetInstructionParent(test.branch()));
            tests.add(test);
            stretch.add(test.branch());
            test = found.get(test.next());
        } while (test != null && tests.size() < MAX_TESTS && leadsUpTo(test));
        stretch.endAt(tests.getLast().branch());
    }

    /** Takes in the loads of a loop's first copy, which would otherwise be waited for before the rest are issued. */
    private void startAtFirstLoad(LLVMValueRef branch) {
        List<LLVMValueRef> before = Code.instructions(LLVMGetInstructionParent(branch));
        before.removeLast();
        var trial = new Stretch(ir);
        int start = 0;
        while (start < before.size() && !Code.is(before.get(start), LLVMLoad)) {
            start++;
        }
        List<LLVMValueRef> taken = before.subList(start, before.size());
        taken.forEach(trial::add);
        if (taken.stream().allMatch(Stretch::mayHold) && trial.isKnownAtStart(LLVMGetCondition(branch))) {
            taken.forEach(stretch::add);
        }
    }

    private boolean leadsUpTo(Test test) {
        List<LLVMValueRef> between = Code.instructions(LLVMGetInstructionParent(test.branch()));
        between.removeLast();
        hasGap |= between.size() > MAX_GAP && !test.inUnrolledLoop();
        for (LLVMValueRef instruction : between) {
            writes |= !Code.is(instruction, LLVMLoad) && !Values.isSpeculatable(instruction);
            if ((hasGap && writes) || !Stretch.mayHold(instruction)) {
                return false;
            }
            stretch.add(instruction);
        }
        return stretch.isKnownAtStart(LLVMGetCondition(test.branch()));
    }

    private void merge() {
        LLVMValueRef leaves = anyLeaves();
        Test last = tests.getLast();
        LLVMBasicBlockRef next = last.next();
        stretch.copyUnless(leaves, next);
        LLVMBasicBlockRef never = LLVMInsertBasicBlockInContext(ir.context, next, "");
        LLVMPositionBuilderAtEnd(ir.builder, never);
        LLVMBuildUnreachable(ir.builder);
        LLVMSetSuccessor(last.branch(), 1 - last.exit(), never);
        for (Test test : tests) {
            // One of them leaves now, so they are rare no more, and are not merged again.
            LLVMSetMetadata(test.branch(), Stretch.weights(ir), null);
        }
    }

    /** A condition may be poison where an earlier test leaves, so they are joined in order, by selects. */
    private LLVMValueRef anyLeaves() {
        var sums = new Sums(ir);
        Map<Object, Range> ranges = new HashMap<>();
        List<Object> parts = new ArrayList<>();
        for (Test test : tests) {
            Range own = asRange(test, sums);
            Range range = own == null
                    ? null
                    : ranges.putIfAbsent(List.of(own.length, sums.of(own.index).terms()), own);
            long distance = own == null || range == null ? 0 : own.own - range.own;
            if (range != null && distance == (short) distance) {
                range.least = Math.min(range.least, distance);
                range.most = Math.max(range.most, distance);
            } else {
                parts.add(own == null ? test : own);
            }
        }
        LLVMValueRef yes = LLVMConstAllOnes(LLVMInt1TypeInContext(ir.context));
        LLVMValueRef any = null;
        for (Object part : parts) {
            LLVMValueRef leaves = part instanceof Range range ? outside(range) : leaves((Test) part);
            any = any == null ? leaves : LLVMBuildSelect(ir.builder, any, yes, leaves, "");
        }
        return Objects.requireNonNull(any);
    }

    private LLVMValueRef leaves(Test test) {
        LLVMValueRef condition = stretch.hoist(LLVMGetCondition(test.branch()));
        return test.exit() == 0 ? condition : LLVMBuildNot(ir.builder, condition, "");
    }

    /** A length is not negative, so if the two ends are below it, no index between them wraps. */
    private LLVMValueRef outside(Range range) {
        LLVMValueRef index = stretch.hoist(range.index);
        LLVMValueRef length = stretch.hoist(range.length);
        LLVMValueRef outside = null;
        for (long end : new LinkedHashSet<>(List.of(range.least, range.most))) {
            LLVMValueRef at =
                    end == 0 ? index : LLVMBuildAdd(ir.builder, index, LLVMConstInt(LLVMTypeOf(index), end, 1), "");
            LLVMValueRef beyond = LLVMBuildICmp(ir.builder, LLVMIntUGE, at, length, "");
            outside = outside == null ? beyond : LLVMBuildOr(ir.builder, outside, beyond, "");
        }
        return Objects.requireNonNull(outside);
    }

    /** Returns the range of one index, if the test leaves unless that is, unsigned, below a length. */
    private static @Nullable Range asRange(Test test, Sums sums) {
        LLVMValueRef condition = LLVMGetCondition(test.branch());
        int predicate = Code.is(condition, LLVMICmp) ? LLVMGetICmpPredicate(condition) : 0;
        boolean indexFirst = predicate == (test.exit() == 0 ? LLVMIntUGE : LLVMIntULT);
        boolean lengthFirst = predicate == (test.exit() == 0 ? LLVMIntULE : LLVMIntUGT);
        boolean aboveLast = test.exit() == 0 && predicate == LLVMIntUGT;
        if (!indexFirst && !lengthFirst && !aboveLast) {
            return null;
        }
        LLVMValueRef index = LLVMGetOperand(condition, lengthFirst ? 1 : 0);
        LLVMValueRef length = LLVMGetOperand(condition, lengthFirst ? 0 : 1);
        Long known = Values.constant(length);
        if (Values.width(index) < Integer.SIZE || (aboveLast && known == null)) {
            return null;
        }
        length = aboveLast && known != null ? LLVMConstInt(LLVMTypeOf(length), known + 1, 1) : length;
        return isLength(length) ? new Range(index, length, sums.of(index).constant()) : null;
    }

    /** The front end gives a kernel's lengths a range, and no other of its parameters. */
    private static boolean isViewLength(LLVMValueRef parameter) {
        LLVMValueRef function = LLVMGetParamParent(parameter);
        int index = 0;
        while (!LLVMGetParam(function, index).equals(parameter)) {
            index++;
        }
        return Symbols.isKernel(function) && Attributes.get(function, index + 1, "range") != null;
    }

    /** Returns whether a value is sure not to be negative. */
    private static boolean isLength(LLVMValueRef value) {
        Long known = Values.constant(value);
        if (known != null) {
            return known >= 0;
        }
        if (LLVMIsAArgument(value) != null) {
            return isViewLength(value);
        }
        Long floor = Code.calleeName(value).startsWith("llvm.smax.") ? Values.constant(LLVMGetOperand(value, 1)) : null;
        return (floor != null && floor >= 0)
                || Code.is(value, LLVMZExt)
                || (Code.is(value, LLVMTrunc) && LLVMGetNUW(value) != 0 && LLVMGetNSW(value) != 0);
    }
}
