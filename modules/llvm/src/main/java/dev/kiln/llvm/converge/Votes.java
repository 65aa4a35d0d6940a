package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.portable.Operation;
import java.util.Objects;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Writes, where the editor's builder is, the {@code among} operations, which name the lanes that they span. */
final class Votes {
    private final Editor ir;
    private final LLVMValueRef kernel;
    private final Hardware hardware;
    private final LLVMTypeRef flag;

    /** The variable that counts the block's votes. */
    private final LLVMValueRef blockVotes;

    Votes(Editor ir, LLVMValueRef kernel, Hardware hardware) {
        this.ir = ir;
        this.kernel = kernel;
        this.hardware = hardware;
        flag = LLVMInt1TypeInContext(ir.context);
        blockVotes = variable(ir.i32);
        LLVMBuildStore(ir.builder, ir.int32(0), blockVotes);
    }

    /** Makes a variable, and leaves the builder just after it. */
    LLVMValueRef variable(LLVMTypeRef type) {
        return ir.variable(kernel, type);
    }

    LLVMValueRef ballot(LLVMValueRef lanes, LLVMValueRef vote) {
        return call(Operation.AMONG_BALLOT, ir.i64, lanes, vote);
    }

    LLVMValueRef any(LLVMValueRef lanes, LLVMValueRef vote) {
        return LLVMBuildIsNotNull(ir.builder, ballot(lanes, vote), "");
    }

    /** Returns those of some lanes that have not returned. */
    LLVMValueRef present(LLVMValueRef lanes) {
        return ballot(lanes, LLVMConstAllOnes(flag));
    }

    /** Takes the place of a barrier that only some lanes may be bound for. */
    void barrier(LLVMValueRef lanes, LLVMValueRef wanted) {
        if (hardware.barriersNeedEveryThread()) {
            call(Operation.BARRIER, ir.nothing);
        } else {
            call(Operation.AMONG_BARRIER, ir.nothing, lanes, wanted);
        }
    }

    /** Returns whether to enter a loop that takes every lane. An idle round costs a block no more than a vote would. */
    LLVMValueRef anyEnters(Node loop, LLVMValueRef lanes, LLVMValueRef vote) {
        return takesWholeBlock(loop) ? LLVMConstAllOnes(flag) : anyRepeats(loop, lanes, vote);
    }

    /** Returns whether a loop that takes every lane needs another round. */
    LLVMValueRef anyRepeats(Node loop, LLVMValueRef lanes, LLVMValueRef vote) {
        if (!takesWholeBlock(loop)) {
            return any(lanes, vote);
        }
        LLVMValueRef before = LLVMBuildLoad2(ir.builder, ir.i32, blockVotes, "");
        LLVMValueRef number = LLVMBuildAdd(ir.builder, before, ir.int32(1), "");
        LLVMBuildStore(ir.builder, number, blockVotes);
        return call(Operation.AMONG_BLOCK, flag, number, vote);
    }

    private boolean takesWholeBlock(Node loop) {
        return loop.barrier && hardware.barriersNeedEveryThread();
    }

    /** Makes a block's ballots and shuffles span these lanes. */
    void bind(LLVMBasicBlockRef block, LLVMValueRef lanes) {
        for (LLVMValueRef old : Code.instructions(block)) {
            if (Effect.of(old).isSubgroupOperation()) {
                ir.before(old);
                Operation operation = Objects.requireNonNull(Operation.find(Code.calleeName(old)))
                        .operation();
                Ir.replace(
                        old,
                        switch (operation) {
                            case LANES -> lanes;
                            case BALLOT -> ballot(lanes, LLVMGetOperand(old, 0));
                            default ->
                                call(operation.among(), ir.i32, lanes, LLVMGetOperand(old, 0), LLVMGetOperand(old, 1));
                        });
            }
        }
    }

    private LLVMValueRef call(Operation operation, LLVMTypeRef result, LLVMValueRef... arguments) {
        LLVMValueRef call = ir.call(operation.basic().symbol(), result, arguments);
        Attributes.add(LLVMGetCalledValue(call), Attributes.FUNCTION, "convergent");
        return call;
    }
}
