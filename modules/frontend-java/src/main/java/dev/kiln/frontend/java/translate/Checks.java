package dev.kiln.frontend.java.translate;

import dev.kiln.frontend.java.bytecode.Classes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes Java's run-time checks. Each is one comparison, and a branch to cold code that leaves the function. */
final class Checks {
    private static final String UNLIKELY = "!0 = !{!\"branch_weights\", i32 1, i32 1048575}";

    private final BlockTranslator code;
    private final Emitter out;

    /** The indices and tests that the block has passed, which {@code a[i] += x} would otherwise make twice. */
    private final Set<String> passed = new HashSet<>();

    Checks(BlockTranslator code) {
        this.code = code;
        out = code.out;
    }

    void index(Value index, Value length) {
        Number known = index.integer();
        Number limit = length.integer();
        boolean inside =
                known != null && limit != null && known.longValue() >= 0 && known.longValue() < limit.longValue();
        if (!inside && !passed.contains(outside("uge", index, length))) {
            // An index that passed once is not negative. LLVM drops a signed test of it that the user's guard has made.
            failIf(outside(passed.add(index.typed()) ? "uge" : "sge", index, length), "index", index, length);
        }
    }

    private static String outside(String predicate, Value index, Value length) {
        return "icmp " + predicate + " " + index.typed() + ", " + length.operand();
    }

    void divisor(Value divisor) {
        failIf("icmp eq " + divisor.typed() + ", 0", "divide", Value.constant(0), Value.constant(0));
    }

    private void failIf(String test, String kind, Value index, Value length) {
        if (code.program.checks && !inMathLibrary() && passed.add(test)) {
            String next = enterIf(out.assign(test));
            out.line(claim(kind, "", index, length));
            out.begin(next);
        }
    }

    /** Ends the block where the JVM would throw. */
    void fail(String kind, String message) {
        code.end(claim(kind, message, Value.constant(0), Value.constant(0)));
    }

    /**
     * Tries to claim the fault record, and returns the branch to where the winner fills it. Each site has its own
     * claim: were the cold block empty, the moves of its index and length would end up on the hot path.
     */
    private String claim(String kind, String message, Value index, Value length) {
        int site = code.method.unit.site(kind, message, code.place());
        List<String> fault = List.of(Integer.toString(site), out.toLong(index), out.toLong(length));
        String first = FaultRecord.claim(code.program, out, fault);
        code.block.claims.add(new Block.Exit(out.label(), fault));
        code.method.function.canFail = true;
        return "br i1 " + first + ", label %record, label %failed";
    }

    /** Leaves the function as failed if a flag is set, for a fault that is recorded already. */
    void leaveIf(String flag) {
        String next = enterIf(flag);
        out.line("br label %failed");
        out.begin(next);
        code.method.function.canFail = true;
    }

    /** Begins a round of a loop. Any may be waiting for another thread, and an LLVM target works out which are not. */
    void beginRound() {
        KernelUnit unit = code.method.unit;
        if (inMathLibrary()) {
            return;
        }
        unit.hasLoops = true;
        if (unit.waiting != Waiting.NONE) {
            out.line(code.program.hint("wait"));
        }
        if (unit.waiting == Waiting.POLLED) {
            code.method.prologue.add("%rounds = alloca i32");
            code.method.prologue.add("store i32 0, ptr %rounds");
            leaveIf(FaultRecord.poll(code.program, out));
        }
    }

    /** The algorithms behind the math functions keep within their own tables, and need no checks. */
    boolean inMathLibrary() {
        String name = code.method.method.owner.name;
        return name.startsWith("java/lang/FdLibm") || name.startsWith(Classes.GPU_PACKAGE + "FloatMath");
    }

    /** Begins a block that runs only if a flag is set, which is rare, and returns the label of the other way. */
    private String enterIf(String flag) {
        String cold = out.freshName();
        String next = out.freshName();
        code.program.declare(UNLIKELY);
        out.line("br i1 " + flag + ", label %" + cold + ", label %" + next + ", !prof !0");
        out.begin(cold);
        return next;
    }
}
