package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Counts a loop's rounds by running its counters on constants. */
final class TripCount {
    static final int MAX = 256;

    private final Editor ir;
    private final Loop loop;
    private Map<LLVMValueRef, @Nullable LLVMValueRef> round = new HashMap<>();

    private TripCount(Editor ir, Loop loop) {
        this.ir = ir;
        this.loop = loop;
    }

    /**
     * Returns the most rounds that a loop begins, or 0 if that is unknown or beyond the limit. The loop must have one
     * way in and one way back.
     */
    static int of(Editor ir, Loop loop) {
        return new TripCount(ir, loop).count();
    }

    private int count() {
        List<LLVMValueRef> tests = loop.exitTests();
        advance(false);
        tests.removeIf(test -> evaluate(LLVMGetCondition(test)) == null);
        for (int rounds = 1; rounds <= MAX + 1 && !tests.isEmpty(); rounds++) {
            for (LLVMValueRef test : tests) {
                LLVMValueRef flag = evaluate(LLVMGetCondition(test));
                if (flag != null && LLVMIsNull(flag) == loop.exitOf(test)) {
                    return rounds;
                }
            }
            advance(true);
        }
        return 0;
    }

    private void advance(boolean fromInside) {
        Map<LLVMValueRef, @Nullable LLVMValueRef> next = new HashMap<>();
        for (LLVMValueRef phi : Code.phis(loop.head)) {
            for (int i = 0; i < LLVMCountIncoming(phi); i++) {
                if (loop.contains(LLVMGetIncomingBlock(phi, i)) == fromInside && Values.width(phi) > 0) {
                    next.put(phi, evaluate(LLVMGetIncomingValue(phi, i)));
                }
            }
        }
        round = next;
    }

    private @Nullable LLVMValueRef evaluate(LLVMValueRef value) {
        if (LLVMIsAConstantInt(value) != null) {
            return value;
        }
        if (!round.containsKey(value)) {
            LLVMValueRef folded = fold(value);
            round.put(value, folded == null ? null : LLVMIsAConstantInt(folded));
        }
        return round.get(value);
    }

    /** The builder folds constants, and so adds no instruction. */
    private @Nullable LLVMValueRef fold(LLVMValueRef value) {
        int opcode = LLVMGetInstructionOpcode(value);
        boolean binary = LLVMIsABinaryOperator(value) != null;
        boolean cast = opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt;
        if (!binary && !cast && opcode != LLVMICmp) {
            return null;
        }
        LLVMValueRef left = evaluate(LLVMGetOperand(value, 0));
        LLVMValueRef right = cast || left == null ? left : evaluate(LLVMGetOperand(value, 1));
        if (right == null) {
            return null;
        }
        if (cast) {
            return LLVMBuildCast(ir.builder, opcode, left, LLVMTypeOf(value), "");
        }
        return binary
                ? LLVMBuildBinOp(ir.builder, opcode, left, right, "")
                : LLVMBuildICmp(ir.builder, LLVMGetICmpPredicate(value), left, right, "");
    }
}
