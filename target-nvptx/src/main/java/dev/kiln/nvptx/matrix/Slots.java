package dev.kiln.nvptx.matrix;

import dev.kiln.llvm.edit.RollCalls;
import dev.kiln.target.internal.TileTarget;
import java.util.Set;

/**
 * What Hopper's form keeps in shared memory so that its waits end even if threads leave the kernel, and so that no copy
 * outlives its block:
 *
 * <ul>
 *   <li>at 0, an mbarrier for each of a walk's four slots, which its bytes complete
 *   <li>at 32, one for each warpgroup, at which its warps gather
 *   <li>at 96, how many rounds of each slot have been asked for
 *   <li>at 112, how many warps are done with each slot
 *   <li>at 128, a byte for each warpgroup, set once a thread of it has left
 *   <li>at 136, a zero that the assembler cannot know
 * </ul>
 */
final class Slots {
    /** A module that calls any of these needs all this. */
    static final Set<String> USERS = Set.of("resetSlot", "gatherWarpgroup", "share");

    static final String VARIABLE = TileTarget.INSTRUCTION + "slots";

    private static final String DRAIN = """
            .reg .b32 %n<4>;
            .reg .pred %done<4>;
            DRAIN:
            ld.volatile.shared.v4.b32 {%n0, %n1, %n2, %n3}, [STATE+96];
            """ + forSlots("""
            lop3.b32 %n#, %n#, 1, 0, 0x0c;
            mbarrier.try_wait.parity.shared::cta.b64 %done#, [STATE+8*#], %n#;
            @!%done# bra DRAIN;
            """);

    private static final String LEAVE = """
            .reg .b32 %group;
            mov.b32 %group, %tid.x;
            shr.u32 %group, %group, 7;
            add.u32 %group, %group, STATE;
            st.volatile.shared.u8 [%group+128], 1;
            """ + DRAIN;

    private static final String RESET = """
            .reg .b32 %barrier, %counts, %asked;
            .reg .pred %done;
            mad.lo.u32 %barrier, $0, 8, STATE;
            mad.lo.u32 %counts, $0, 4, STATE;
            ld.volatile.shared.b32 %asked, [%counts+96];
            setp.eq.b32 %done, %asked, 0;
            @%done bra END;
            lop3.b32 %asked, %asked, 1, 0, 0x0c;
            DRAIN:
            mbarrier.try_wait.parity.shared::cta.b64 %done, [%barrier], %asked;
            @!%done bra DRAIN;
            mbarrier.inval.shared::cta.b64 [%barrier];
            mbarrier.init.shared::cta.b64 [%barrier], 1;
            st.shared.b32 [%counts+96], 0;
            st.shared.b32 [%counts+112], 0;
            fence.proxy.async.shared::cta;
            END:
            """;

    private static final String ENTER = """
            .reg .b32 %thread;
            .reg .pred %other;
            mov.b32 %thread, %tid.x;
            setp.ne.b32 %other, %thread, 0;
            @%other bra READY;
            """ + forSlots("""
            mbarrier.init.shared::cta.b64 [STATE+8*#], 1;
            mbarrier.init.shared::cta.b64 [STATE+32+16*#], 4;
            mbarrier.init.shared::cta.b64 [STATE+40+16*#], 4;
            st.shared.b64 [STATE+96+8*#], 0;
            """) + """
            st.shared.b64 [STATE+128], 0;
            st.shared.b32 [STATE+136], 0;
            READY:
            bar.sync 0;
            """;

    // A thread that left after it had passed this place has completed the phase, so that is tested once more.
    private static final String GATHER = """
            .reg .b32 %lanes, %group, %gate, %gone;
            .reg .b64 %phase;
            .reg .pred %ok, %first, %wait;
            vote.sync.ballot.b32 %lanes, 1, -1;
            setp.eq.b32 %ok, %lanes, -1;
            @!%ok bra END;
            setp.eq.b32 %first, $2, 0;
            mad.lo.u32 %gate, $1, 8, STATE;
            add.u32 %group, $1, STATE;
            @%first mbarrier.arrive.shared::cta.b64 %phase, [%gate+32];
            AGAIN:
            @%first mbarrier.try_wait.shared::cta.b64 %ok, [%gate+32], %phase;
            vote.sync.all.pred %ok, %ok, -1;
            @%ok bra END;
            ld.volatile.shared.u8 %gone, [%group+128];
            mov.pred %ok, 1;
            @%first mbarrier.test_wait.shared::cta.b64 %ok, [%gate+32], %phase;
            setp.eq.b32 %wait, %gone, 0;
            vote.sync.any.pred %wait, %wait, -1;
            @%wait bra AGAIN;
            vote.sync.all.pred %ok, %ok, -1;
            END:
            selp.b32 $0, 1, 0, %ok;
            """;

    // A thread that ends well has seen every round asked for. So if one has left and this round has not been
    // asked for, it never will be.
    private static final String AWAIT = """
            .reg .b32 %barrier, %parity, %asked;
            .reg .b64 %gone;
            .reg .pred %ok, %wait;
            mad.lo.u32 %barrier, $1, 8, STATE;
            and.b32 %parity, $2, 1;
            AGAIN:
            mbarrier.try_wait.parity.shared::cta.b64 %ok, [%barrier], %parity;
            @%ok bra END;
            ld.volatile.shared.b64 %gone, [STATE+128];
            mad.lo.u32 %asked, $1, 4, STATE;
            ld.volatile.shared.b32 %asked, [%asked+96];
            setp.eq.b64 %wait, %gone, 0;
            setp.gt.or.s32 %wait, %asked, $2, %wait;
            @%wait bra AGAIN;
            END:
            selp.b32 $0, 1, 0, %ok;
            """;

    private static final String RELEASE = """
            .reg .b32 %at, %last, %count;
            .reg .pred %first;
            bar.warp.sync -1;
            mov.b32 %count, $3;
            setp.eq.b32 %first, %count, 0;
            mad.lo.u32 %at, $1, 4, STATE;
            sub.u32 %last, $2, 1;
            @%first atom.shared.inc.u32 %count, [%at+112], %last;
            setp.eq.and.u32 %first, %count, %last, %first;
            selp.b32 $0, 1, 0, %first;
            """;

    private static final String EXPECT = """
            .reg .b32 %at, %rounds;
            mad.lo.u32 %at, $0, 4, STATE;
            add.u32 %rounds, $1, 1;
            st.volatile.shared.b32 [%at+96], %rounds;
            mad.lo.u32 %at, $0, 8, STATE;
            mbarrier.arrive.expect_tx.shared::cta.b64 _, [%at], $2;
            """;

    private static final String COPY = """
            .reg .b32 %at;
            mad.lo.u32 %at, $5, 8, STATE;
            cp.async.bulk.tensor.3d.shared::cluster.global.tile.mbarrier::complete_tx::bytes [$0], [$1, {$2, $3, $4}], [%at];
            """;

    private static final String SHARE = """
            fence.proxy.async.shared::cta;
            fence.proxy.async.global;
            bar.red.popc.u32 $0, 0, 1;
            """;

    private static final String STATE = "i32 ptrtoint (ptr addrspace(3) @TILE_slots to i32)";

    static final String IR = """
            @TILE_slots = internal addrspace(3) global [144 x i8] undef, align 16

            define i32 @TILE_isDescribed(i64 %address) {
              %map = inttoptr i64 %address to ptr
              %at = getelementptr i8, ptr %map, i32 128
              %flag = load i32, ptr %at
              call void asm sideeffect "{ .reg .pred %good; setp.ne.b32 %good, $1, 0; @%good prefetch.tensormap [$0]; }", "l,r"(i64 %address, i32 %flag)
              ret i32 %flag
            }
            """
            + function("enter", false, "", ENTER)
            + function("leave", false, "", LEAVE)
            + function("resetSlot", false, "r", RESET)
            + function("gatherWarpgroup", true, "rr", GATHER)
            + function("awaitSlot", true, "rr", AWAIT)
            + function("releaseSlot", true, "rrr", RELEASE)
            + function("expect", false, "rrr", EXPECT)
            + function("copyTensor", false, "rlrrrr", COPY)
            + function("unknownZero", true, "", "ld.volatile.shared.b32 $0, [STATE+136];\n")
            + function("meet", false, "", "bar.sync 0;\n")
            + function("share", true, "", SHARE);

    private Slots() {}

    /** Changes the definition that ends a thread at a failed check, so that it too says that it leaves. */
    static String leavingFirst(String faults) {
        return faults.replace("@%late exit;", "@%late bra LEAVE;")
                .replace(" exit;", " LEAVE:\n" + LEAVE.replace("STATE", "$4") + "exit;")
                .replace(",~{memory}", ",r,~{memory}")
                .replace(") nomerge", ", " + STATE + ") nomerge");
    }

    static RollCalls.Role roleOf(String call) {
        return switch (call.lines().findFirst().orElse("")) {
            case "{ // gatherWarpgroup" -> RollCalls.Role.OPTIONAL;
            case "{ // share" -> RollCalls.Role.REQUIRED;
            case "{ // awaitSlot" -> RollCalls.Role.WAIT;
            case "{ // meet", "llvm.nvvm.barrier0" -> RollCalls.Role.BARRIER;
            default -> RollCalls.Role.OTHER;
        };
    }

    private static String forSlots(String text) {
        var all = new StringBuilder();
        for (int slot = 0; slot < 4; slot++) {
            all.append(text.replace("#", Integer.toString(slot)));
        }
        return all.toString();
    }

    /** Wraps assembly whose operands are the result, if it gives one, the parameters, and the state's address. */
    private static String function(String name, boolean gives, String registers, String assembly) {
        var parameters = new StringBuilder();
        var constraints = new StringBuilder(gives ? "=&r," : "");
        for (int i = 0; i < registers.length(); i++) {
            parameters.append(registers.charAt(i) == 'l' ? "i64" : "i32").append(" %p" + i + ", ");
            constraints.append(registers.charAt(i)).append(',');
        }
        String result = gives ? "i32" : "void";
        return "define " + result + " @TILE_" + name + "("
                + parameters.toString().replaceFirst(", $", "") + ") {\n  "
                + (gives ? "%result = " : "") + "call " + result + " asm sideeffect \"{ // " + name + "\n"
                + assembly.replace("STATE", "$" + (registers.length() + (gives ? 1 : 0)))
                + "}\", \"" + constraints + "r,~{memory}\"(" + parameters + STATE + ") convergent nounwind\n  ret "
                + (gives ? "i32 %result" : "void") + "\n}\n";
    }
}
