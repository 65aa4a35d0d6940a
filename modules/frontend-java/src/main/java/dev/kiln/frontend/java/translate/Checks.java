package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Library;
import dev.kiln.frontend.java.bytecode.Relation;
import dev.kiln.frontend.java.ir.Builder;
import dev.kiln.frontend.java.ir.Constant;
import dev.kiln.frontend.java.ir.Label;
import dev.kiln.frontend.java.ir.LlvmIntrinsic;
import dev.kiln.frontend.java.ir.Operand;
import dev.kiln.frontend.java.ir.Operations.Binary;
import dev.kiln.frontend.java.ir.Operations.IntTest;
import dev.kiln.frontend.java.specialize.Plan;
import dev.kiln.frontend.java.state.Block;
import dev.kiln.frontend.java.state.FunctionWriter;
import dev.kiln.frontend.java.value.Arithmetic;
import dev.kiln.frontend.java.value.Scalar;
import dev.kiln.frontend.java.value.Type;
import dev.kiln.frontend.java.value.Value;
import dev.kiln.target.portable.FaultSite;
import dev.kiln.target.portable.Operation;
import java.lang.classfile.TypeKind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes Java's run-time checks. Each is one comparison, and a branch to cold code that leaves the function. */
final class Checks {
    private static final Scalar NOTHING = Scalar.of(0L);

    private final BlockTranslator code;
    private final Builder ir;

    /** The indices and tests that the block has passed, which {@code a[i] += x} would otherwise make twice. */
    private final Set<Operand> passedIndices = new HashSet<>();

    private final Set<List<Object>> passedTests = new HashSet<>();

    Checks(BlockTranslator code) {
        this.code = code;
        ir = code.ir;
    }

    void index(Scalar index, Scalar length) {
        Number known = index.integer();
        Number limit = length.integer();
        boolean inside =
                known != null && limit != null && known.longValue() >= 0 && known.longValue() < limit.longValue();
        if (!inside && !passedTests.contains(List.of(IntTest.UGE, index.operand(), length.operand()))) {
            // An index that passed once is not negative. LLVM drops a signed test of it that the user's guard has made.
            IntTest outside = passedIndices.add(index.operand()) ? IntTest.UGE : IntTest.SGE;
            failIf(outside, index.operand(), length.operand(), FaultSite.Kind.INDEX, index, length);
        }
    }

    /** Checks an index for a method of the JDK that throws its own exception. The length may be negative. */
    void index(Scalar index, Scalar length, Class<? extends IndexOutOfBoundsException> failure) {
        Arithmetic flags = code.arithmetic;
        Operand below = flags.compare(
                Relation.LT, index.operand(), Value.zero(index.type()).parts().getFirst());
        Operand outside = flags.any(List.of(below, flags.compare(Relation.GE, index.operand(), length.operand())));
        failIf(outside, FaultSite.Kind.INDEX, failure.getName(), index, length);
    }

    /** Checks what the JVM does before it uses a reference. If that is sure to fail, the instruction is stuck. */
    void throwIf(Operand flag, Class<? extends RuntimeException> failure) {
        throwIf(flag, failure, "");
    }

    void throwIf(Operand flag, Class<? extends RuntimeException> failure, String message) {
        failIf(flag, FaultSite.Kind.THROW, FaultSite.thrown(failure.getName(), message), NOTHING, NOTHING);
        code.stuck |= flag.equals(Constant.TRUE);
    }

    private void failIf(Operand flag, FaultSite.Kind kind, String message, Scalar index, Scalar length) {
        if (code.program.checks && !flag.equals(Constant.FALSE)) {
            Label next = enterIf(flag);
            claim(kind, message, index, length);
            ir.begin(next);
        }
    }

    /** Checks some adjacent indices, from a {@code long} on. A failure names the first of them that is out of bounds. */
    void range(Scalar first, int count, Scalar length) {
        if (code.program.checks && !isTrusted()) {
            // An array's test is in 32 bits, and the optimiser drops the other half of it for an index that was an int.
            Scalar narrow = length.type().equals(Type.INT) ? code.arithmetic.convert(first, TypeKind.INT) : first;
            var type = length.type().parts.getFirst();
            Operand starts = ir.binary(Binary.SUB, length.operand(), new Constant(type, count - 1));
            Label next = enterIf(ir.binary(
                    Binary.OR,
                    ir.compare(
                            IntTest.UGE,
                            narrow.operand(),
                            LlvmIntrinsic.SMAX.call(ir, List.of(starts, new Constant(type, 0)))),
                    ir.compare(IntTest.NE, code.arithmetic.toLong(narrow), first.operand())));
            Operand limit = code.arithmetic.toLong(length);
            Operand outside = ir.select(ir.compare(IntTest.UGE, first.operand(), limit), first.operand(), limit);
            claim(FaultSite.Kind.INDEX, "", new Scalar(Type.LONG, outside), length);
            ir.begin(next);
        }
    }

    void divisor(Scalar divisor) {
        Number known = divisor.integer();
        if (known == null || known.longValue() == 0) {
            var zero = new Constant(divisor.type().parts.getFirst(), 0);
            failIf(IntTest.EQ, divisor.operand(), zero, FaultSite.Kind.DIVIDE, NOTHING, NOTHING);
        }
    }

    private void failIf(IntTest test, Operand left, Operand right, FaultSite.Kind kind, Scalar index, Scalar length) {
        if (code.program.checks && !isTrusted() && passedTests.add(List.of(test, left, right))) {
            Label next = enterIf(ir.compare(test, left, right));
            claim(kind, "", index, length);
            ir.begin(next);
        }
    }

    /** Ends the block where the JVM would throw. */
    void fail(FaultSite.Kind kind, String message) {
        claim(kind, message, NOTHING, NOTHING);
        code.end(List.of());
    }

    /**
     * Tries to claim the fault record, and branches to where the winner fills it. Each site has its own claim: were the
     * cold block empty, the moves of its index and length would end up on the hot path.
     */
    private void claim(FaultSite.Kind kind, String message, Scalar index, Scalar length) {
        Operand site = Constant.i32(code.method.unit.sites.numberOf(kind, message, code.place()));
        Operand wideIndex = code.arithmetic.toLong(index);
        Operand wideLength = code.arithmetic.toLong(length);
        Operand first =
                ir.callForResult(Operation.FAULT_CLAIM.basic(), FunctionWriter.FAULT, site, wideIndex, wideLength);
        code.block.claims.add(new Block.Exit(ir.label(), List.of(site, wideIndex, wideLength)));
        code.method.effects.canFail = true;
        ir.branch(first, FunctionWriter.RECORD, FunctionWriter.FAILED);
    }

    /** Leaves the function as failed if a flag is set, for a fault that is recorded already. */
    void leaveIf(Operand flag) {
        Label next = enterIf(flag);
        ir.jump(FunctionWriter.FAILED);
        ir.begin(next);
        code.method.effects.canFail = true;
    }

    /** Begins a round of a loop. Any may be waiting for another thread, and an LLVM target works out which are not. */
    void beginRound() {
        KernelUnit unit = code.method.unit;
        if (isTrusted()) {
            return;
        }
        unit.hasLoops = true;
        if (unit.plan.waiting() != Plan.Waiting.NONE) {
            ir.call(Operation.HINT_WAIT.basic());
        }
        if (unit.plan.waiting() == Plan.Waiting.POLLED) {
            leaveIf(ir.callForResult(
                    Operation.HINT_POLL.basic(), FunctionWriter.FAULT, code.method.writer.roundCounter()));
        }
    }

    private boolean isTrusted() {
        return inMathLibrary() || (code.here.method.owner.isTileCode && !code.inReference);
    }

    /** The algorithms behind the math functions keep within their own tables, and need no checks. */
    boolean inMathLibrary() {
        return Library.isMathAlgorithm(code.here.method.owner.type);
    }

    /** Begins a block that runs only if a flag is set, which is rare, and returns the label of the other way. */
    private Label enterIf(Operand flag) {
        Label cold = ir.newLabel();
        Label next = ir.newLabel();
        ir.rareBranch(flag, cold, next);
        ir.begin(cold);
        return next;
    }
}
