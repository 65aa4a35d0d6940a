package dev.kiln.target.portable;

import java.util.List;

/** The fault record, as {@link dev.kiln.target.KernelAbi} lays it out, and the expansions that write and read it. */
public final class FaultRecord {
    public static final int BYTES = 64;
    public static final int INDEX_OFFSET = 8;
    public static final int LENGTH_OFFSET = 16;
    public static final int THREAD_OFFSET = 24;
    public static final int BLOCK_OFFSET = 36;

    /** The metadata that tells the claim's atomic from one with which a thread may be waiting for another. */
    public static final String CLAIM_MARK = "kiln.claim";

    static final String CLAIM = """
              %swap = cmpxchg ptr %a, i32 0, i32 %b monotonic monotonic, !kiln.claim !{}
              %first = extractvalue {i32, i1} %swap, 1
              ret i1 %first
            """;

    /** The record is in the host's memory, which is slow to read. */
    static final String POLL = """
              %before = load i32, ptr %b
              %round = add i32 %before, 1
              store i32 %round, ptr %b
              %rest = and i32 %round, 4095
              %due = icmp eq i32 %rest, 0
              br i1 %due, label %look, label %later, !prof !{!"branch_weights", i32 1, i32 1048575}
            look:
              %words = load volatile i64, ptr %a
              %failed = icmp ne i64 %words, 0
              ret i1 %failed
            later:
              ret i1 false
            """;

    private FaultRecord() {}

    static String describe() {
        var body = new StringBuilder(store("i64 %c", INDEX_OFFSET) + store("i64 %d", LENGTH_OFFSET));
        int offset = THREAD_OFFSET;
        for (String index : List.of("thread_id.", "block_id.")) {
            for (String axis : List.of("x", "y", "z")) {
                body.append("  %" + index + axis + " = call i32 @kiln." + index + axis + "()\n");
                body.append(store("i32 %" + index + axis, offset));
                offset += Integer.BYTES;
            }
        }
        return body.append("  ret void\n").toString();
    }

    private static String store(String value, int offset) {
        return "  %at" + offset + " = getelementptr inbounds i8, ptr %a, i64 " + offset + "\n  store " + value
                + ", ptr %at" + offset + "\n";
    }
}
