package dev.kiln.frontend.java.translate;

import java.util.List;

/** Fills a claimed fault record, as {@link dev.kiln.target.KernelAbi} lays it out. */
final class FaultRecord {
    private static final int INDEX_OFFSET = 8;
    private static final int LENGTH_OFFSET = 16;
    private static final int THREAD_OFFSET = 24;

    private FaultRecord() {}

    /** Writes the block {@code record}, which a function's claims share, and which goes on to {@code failed}. */
    static void writeBlock(Program program, StringBuilder body, List<Block.Exit> claims) {
        Block.writePhis(body.append("record:\n"), List.of("%index", "%length"), List.of("i64", "i64"), claims);
        var out = new Emitter(program, "record");
        store(out, "i64 %index", INDEX_OFFSET);
        store(out, "i64 %length", LENGTH_OFFSET);
        int offset = THREAD_OFFSET;
        for (String index : List.of("thread_id.", "block_id.")) {
            for (String axis : List.of("x", "y", "z")) {
                store(out, "i32 " + out.intrinsic("i32", "kiln." + index + axis), offset);
                offset += Integer.BYTES;
            }
        }
        out.line("br label %failed");
        body.append(out.text);
    }

    private static void store(Emitter out, String value, int offset) {
        out.line("store " + value + ", ptr " + out.assign("getelementptr inbounds i8, ptr %fault, i64 " + offset));
    }
}
