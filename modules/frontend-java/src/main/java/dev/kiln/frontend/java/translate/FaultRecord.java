package dev.kiln.frontend.java.translate;

import java.util.List;

/**
 * Claims and fills the fault record, as {@link dev.kiln.target.KernelAbi} lays it out. A target that cannot do so in
 * this way defines the two functions itself.
 */
final class FaultRecord {
    private static final int INDEX_OFFSET = 8;
    private static final int LENGTH_OFFSET = 16;
    private static final int THREAD_OFFSET = 24;

    private static final String CLAIM = """
            define internal i1 @kiln.fault.claim(ptr %record, i32 %site, i64 %index, i64 %length) nounwind {
              %swap = cmpxchg ptr %record, i32 0, i32 %site monotonic monotonic
              %first = extractvalue {i32, i1} %swap, 1
              ret i1 %first
            }""";

    /** The record is in the host's memory, which is slow to read. */
    private static final String POLL = """
            define internal i1 @kiln.hint.poll(ptr %record, ptr %rounds) alwaysinline nounwind {
              %before = load i32, ptr %rounds
              %round = add i32 %before, 1
              store i32 %round, ptr %rounds
              %rest = and i32 %round, 4095
              %due = icmp eq i32 %rest, 0
              br i1 %due, label %look, label %later, !prof !0
            look:
              %words = load volatile i64, ptr %record
              %failed = icmp ne i64 %words, 0
              ret i1 %failed
            later:
              ret i1 false
            }""";

    private FaultRecord() {}

    /** Makes a failure known, and returns the flag that says whether this thread is to describe it. */
    static String claim(Program program, Emitter out, List<String> fault) {
        program.declare(CLAIM);
        return out.assign("call i1 @kiln.fault.claim(ptr %fault, i32 " + fault.get(0) + ", i64 " + fault.get(1)
                + ", i64 " + fault.get(2) + ")");
    }

    /** Counts a round in {@code %rounds}, and returns a flag that is set now and then if any thread has failed. */
    static String poll(Program program, Emitter out) {
        program.declare(POLL);
        return out.assign("call i1 @kiln.hint.poll(ptr %fault, ptr %rounds)");
    }

    /** Writes the block {@code record}, which a function's claims share, and which goes on to {@code failed}. */
    static void writeBlock(Program program, StringBuilder body, List<Block.Exit> claims) {
        program.declare(describe(program));
        Block.writePhis(
                body.append("record:\n"), List.of("%site", "%index", "%length"), List.of("i32", "i64", "i64"), claims);
        body.append("  call void @kiln.fault.describe(ptr %fault, i32 %site, i64 %index, i64 %length)\n");
        body.append("  br label %failed\n");
    }

    private static String describe(Program program) {
        var out = new Emitter(program, "entry");
        store(out, "i64 %index", INDEX_OFFSET);
        store(out, "i64 %length", LENGTH_OFFSET);
        int offset = THREAD_OFFSET;
        for (String index : List.of("thread_id.", "block_id.")) {
            for (String axis : List.of("x", "y", "z")) {
                store(out, "i32 " + out.intrinsic("i32", "kiln." + index + axis), offset);
                offset += Integer.BYTES;
            }
        }
        return "define internal void @kiln.fault.describe(ptr %record, i32 %site, i64 %index, i64 %length) nounwind {\n"
                + out.text + "  ret void\n}";
    }

    private static void store(Emitter out, String value, int offset) {
        out.line("store " + value + ", ptr " + out.assign("getelementptr inbounds i8, ptr %record, i64 " + offset));
    }
}
