package dev.kiln.nvptx;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.edit.DeadEnds;
import dev.kiln.nvptx.matrix.TileInstructions;
import dev.kiln.target.portable.Effect;
import dev.kiln.target.portable.Operation;
import dev.kiln.target.portable.Overload;
import java.util.List;

/** Subgroup operations for lanes that run apart: each instruction names the lanes that it waits for. */
final class Warps {
    private static final String VOTES = """
            define i64 @kiln.among.ballot(i64 %lanes, i1 %vote) {
              %members = trunc i64 %lanes to i32
              %bits = call i32 @llvm.nvvm.vote.ballot.sync(i32 %members, i1 %vote)
              %wide = zext i32 %bits to i64
              ret i64 %wide
            }

            ; Lanes that went on to the next vote would wait there for those at the barrier, and the barrier for them.
            define void @kiln.among.barrier(i64 %lanes, i1 %wanted) {
              %votes = call i64 @kiln.among.ballot(i64 %lanes, i1 %wanted)
              %any = icmp ne i64 %votes, 0
              br i1 %any, label %wait, label %done
            wait:
              call void @kiln.barrier()
              br label %done
            done:
              ret void
            }

            ; The last warp of a block may be short.
            define internal i32 @kiln.last_lane() {
              %x = call i32 @kiln.thread_id.x()
              %y = call i32 @kiln.thread_id.y()
              %z = call i32 @kiln.thread_id.z()
              %width = call i32 @kiln.block_dim.x()
              %height = call i32 @kiln.block_dim.y()
              %depth = call i32 @kiln.block_dim.z()
              %rows.before = mul i32 %z, %height
              %row = add i32 %rows.before, %y
              %row.start = mul i32 %row, %width
              %thread = add i32 %row.start, %x
              %plane = mul i32 %width, %height
              %threads = mul i32 %plane, %depth
              %last.thread = sub i32 %threads, 1
              %warp.end = or i32 %thread, 31
              %end = call i32 @llvm.umin.i32(i32 %warp.end, i32 %last.thread)
              %lane = and i32 %end, 31
              ret i32 %lane
            }
            """;

    // The instruction gives the own value for a source beyond its bound, which is all that a whole warp needs. It reads
    // five bits of the operand, so a distance of 32 is one of 0.
    private static final String SHUFFLE = """
            define i32 @kiln.among.shuffle.NAME(i64 %lanes, i32 %value, i32 %operand) {
              %members = trunc i64 %lanes to i32
              %whole = icmp eq i64 %lanes, -1
              %last = call i32 @kiln.last_lane()
              %bound = select i1 %whole, BOUNDS
              %capped = call i32 @llvm.umin.i32(i32 %operand, i32 32)
              %read = call i32 @llvm.nvvm.shfl.sync.MODE.i32(i32 %members, i32 %value, i32 OPERAND, i32 %bound)
              %lane = call i32 @kiln.lane_id()
              %distance = and i32 OPERAND, 31
              BITS
              %both = and i32 %around, %bit
              %present = icmp ne i32 %both, 0
              %valid = or i1 %whole, %present
              %result = select i1 %valid, i32 %read, i32 %value
              ret i32 %result
            }
            """;

    static final String OPERATIONS = VOTES
            + shuffle("idx", "idx", "%operand", "%around = or i32 %members, 0  %bit = shl i32 1, %distance")
            + shuffle(
                    "up",
                    "up",
                    "%capped",
                    "%above = xor i32 %lane, 31  %around = shl i32 %members, %above  %bit = lshr i32 -2147483648, %distance")
            + shuffle("down", "down", "%capped", "%around = lshr i32 %members, %lane  %bit = shl i32 1, %distance")
            + shuffle(
                    "xor",
                    "bfly",
                    "%capped",
                    "%source = xor i32 %lane, %distance  %around = or i32 %members, 0  %bit = shl i32 1, %source");

    // ptxas has lanes meet again where their paths do. If failed checks share any code, that is the place, and every
    // shuffle before it takes the slow way for a warp that is apart. So each failure ends by itself.
    private static final String FAULTS = """
            define i1 @kiln.fault.claim(ptr %record, i32 %site, i64 %index, i64 %length) {
              call void asm sideeffect "{
                .reg .b32 %word;
                .reg .pred %late;
                atom.cas.b32 %word, [$0], 0, $1;
                setp.ne.b32 %late, %word, 0;
                @%late exit;
                st.b64 [$0+8], $2;
                st.b64 [$0+16], $3;
                mov.b32 %word, %tid.x; st.b32 [$0+24], %word;
                mov.b32 %word, %tid.y; st.b32 [$0+28], %word;
                mov.b32 %word, %tid.z; st.b32 [$0+32], %word;
                mov.b32 %word, %ctaid.x; st.b32 [$0+36], %word;
                mov.b32 %word, %ctaid.y; st.b32 [$0+40], %word;
                mov.b32 %word, %ctaid.z; st.b32 [$0+44], %word;
                exit;
              }", "l,r,l,l,~{memory}"(ptr %record, i32 %site, i64 %index, i64 %length) nomerge nounwind
              unreachable
            }
            """;

    private Warps() {}

    /** Also links the instructions of tiles, which have a say in how a failed check ends. */
    static void prepare(IrModule module) {
        boolean unmasked = false;
        boolean masked = false;
        for (String name : module.undefinedSymbols()) {
            Overload overload = Operation.find(name);
            if (overload != null && overload.operation().has(Effect.SPANS_LANES)) {
                boolean bound = overload.hasExpansion() && overload.operation() != Operation.LANES;
                masked |= bound;
                unmasked |= !bound;
            }
        }
        if (unmasked) {
            module.warn("a ballot or a shuffle could not be inlined into a kernel, so it spans whichever lanes are"
                    + " active, which may be fewer than took its path. Call its function directly, not recursively and from fewer places,"
                    + " and link a library as source");
        }
        if (!TileInstructions.link(module, FAULTS) && masked) {
            module.linkDefinitions(FAULTS);
        }
    }

    /** Unrolling leaves one failure with a branch from each copy of its check. */
    static void finish(IrModule module, List<String> assembly) {
        if (assembly.stream().anyMatch(text -> text.contains("@%late "))) {
            DeadEnds.separate(module);
        }
    }

    /** The bits are the lanes and the source among them. Seen from the own lane, a constant distance is a constant bit. */
    private static String shuffle(String name, String mode, String operand, String bits) {
        return SHUFFLE.replace("NAME", name)
                .replace("MODE", mode)
                .replace("BOUNDS", name.equals("up") ? "i32 0, i32 0" : "i32 %last, i32 31")
                .replace("OPERAND", operand)
                .replace("BITS", bits);
    }
}
