package dev.kiln.frontend.java;

import java.util.List;

/** Writes Java's run-time checks. Each is one comparison and a branch to the function's one cold exit. */
final class Checks {
    private static final String UNLIKELY = "!0 = !{!\"branch_weights\", i32 1, i32 1048575}";
    private static final int ROUNDS_BETWEEN_POLLS = 4096;

    private final BlockTranslator code;

    Checks(BlockTranslator code) {
        this.code = code;
    }

    void index(Value index, Value length) {
        Number known = index.integer();
        Number limit = length.integer();
        boolean inside =
                known != null && limit != null && known.longValue() >= 0 && known.longValue() < limit.longValue();
        if (code.program.checks && !inside && !inMathLibrary()) {
            String outside = code.out.assign("icmp uge " + index.typed() + ", " + length.operand());
            String next = code.out.freshName();
            String cold = code.out.freshName();
            branch(outside, cold, next);
            code.out.begin(cold);
            List<String> details = List.of(site("index"), code.out.toLong(index), code.out.toLong(length));
            code.block.failures.add(new Block.Exit(cold, details));
            code.out.line("br label %fail");
            code.out.begin(next);
        }
    }

    void divisor(Value divisor) {
        if (code.program.checks && !inMathLibrary()) {
            failIf(code.out.assign("icmp eq " + divisor.typed() + ", 0"), List.of(site("divide"), "0", "0"));
        }
    }

    /** Ends the block where the JVM would throw. */
    void fail(String kind) {
        code.block.failures.add(new Block.Exit(code.out.label(), List.of(site(kind), "0", "0")));
        code.end("br label %fail");
    }

    /** Leaves the function with a site, an index and a length if a flag is set. */
    void failIf(String flag, List<String> details) {
        code.block.failures.add(new Block.Exit(code.out.label(), details));
        String next = code.out.freshName();
        branch(flag, "fail", next);
        code.out.begin(next);
    }

    /**
     * Notes an operation by which a loop may wait for another thread. That thread may have failed and will then never
     * answer, so now and then the loop looks at the fault record, and leaves if it is set.
     */
    void mayWait() {
        Function function = code.method.function;
        function.waits = true;
        if (!code.program.checks || !code.method.flow.isInLoop(code.index)) {
            return;
        }
        function.polls = true;
        Emitter out = code.out;
        code.method.prologue.add("%rounds = alloca i32");
        code.method.prologue.add("store i32 0, ptr %rounds");
        String rounds = out.assign("add i32 " + out.assign("load i32, ptr %rounds") + ", 1");
        out.line("store i32 " + rounds + ", ptr %rounds");
        String due = out.assign(
                "icmp eq i32 " + out.assign("and i32 " + rounds + ", " + (ROUNDS_BETWEEN_POLLS - 1)) + ", 0");
        String poll = out.freshName();
        String next = out.freshName();
        branch(due, poll, next);
        out.begin(poll);
        String site = out.assign("load volatile i32, ptr %fault");
        failIf(out.assign("icmp ne i32 " + site + ", 0"), List.of(site, "0", "0"));
        out.line("br label %" + next);
        out.begin(next);
    }

    /** The algorithms behind the math functions keep within their own tables, and need no checks. */
    boolean inMathLibrary() {
        String name = code.method.method.owner.name;
        return name.startsWith("java/lang/FdLibm") || name.startsWith(Classes.GPU_PACKAGE + "FloatMath");
    }

    private void branch(String flag, String unlikely, String likely) {
        code.program.declare(UNLIKELY);
        code.out.line("br i1 " + flag + ", label %" + unlikely + ", label %" + likely + ", !prof !0");
    }

    private String site(String kind) {
        return String.valueOf(code.method.unit.site(kind, code.place()));
    }
}
