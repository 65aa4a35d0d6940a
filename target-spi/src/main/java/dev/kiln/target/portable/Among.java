package dev.kiln.target.portable;

import static dev.kiln.target.portable.IrType.Scalar.I1;
import static dev.kiln.target.portable.IrType.Scalar.I32;
import static dev.kiln.target.portable.IrType.Scalar.I64;
import static dev.kiln.target.portable.IrType.Scalar.VOID;

import dev.kiln.target.portable.Overload.Form;

/**
 * What ballots, shuffles and barriers become once Kiln has worked out which lanes they span. These expansions serve a
 * target whose own operations span the lanes that are running. One whose lanes run apart defines the names itself.
 *
 * <p>Each lane of the mask makes the call, or returns from the kernel first. For a shuffle none has returned, unless it
 * failed a check, and -1 stands for all that the subgroup began with.
 */
final class Among {
    /** A source that is out of range has given the lane its own value already, so any bit may be tested for it. */
    private static final String UNLESS_ABSENT = """
              %wrapped = and i32 %source, 63
              %position = zext i32 %wrapped to i64
              %bit = shl i64 1, %position
              %others = xor i64 %a, -1
              %absent = and i64 %others, %bit
              %named = icmp eq i64 %absent, 0
              %result = select i1 %named, i32 %read, i32 %b
              ret i32 %result
            """;

    private Among() {}

    static Form ballot() {
        return Form.of("among.ballot", I64, I64, I1).expandingTo("""
                  %votes = call i64 @kiln.ballot(i1 %b)
                  %named = and i64 %votes, %a
                  ret i64 %named
                """);
    }

    static Form shuffleByIndex() {
        return shuffle("idx", "  %size = call i32 @kiln.subgroup_size()\n  %source = urem i32 %c, %size\n");
    }

    static Form shuffleByDistance(String mode, String instruction) {
        return shuffle(mode, "  %own = call i32 @kiln.lane_id()\n  %source = " + instruction + " i32 %own, %c\n");
    }

    private static Form shuffle(String mode, String source) {
        return Form.of("among.shuffle." + mode, I32, I64, I32, I32)
                .expandingTo(
                        "  %read = call i32 @kiln.shuffle." + mode + "(i32 %b, i32 %c)\n" + source + UNLESS_ABSENT);
    }

    static Form barrier() {
        return Form.of("among.barrier", VOID, I64, I1).expandingTo("""
                  br i1 %b, label %wait, label %done
                wait:
                  call void @kiln.barrier()
                  br label %done
                done:
                  ret void
                """);
    }

    /**
     * Each vote has a number of its own, so the word needs no clearing. What an earlier block left there can at worst be
     * taken for a yes, by every thread alike, which costs a loop one idle round.
     */
    static Form blockVote() {
        return Form.of("among.block", I1, I32, I1)
                .withVariable("@kiln.among.said = internal addrspace(3) global i32 undef, align 4")
                .expandingTo("""
                          br i1 %b, label %say, label %listen
                        say:
                          store volatile i32 %a, ptr addrspace(3) @kiln.among.said, align 4
                          br label %listen
                        listen:
                          call void @kiln.barrier()
                          %said = load volatile i32, ptr addrspace(3) @kiln.among.said, align 4
                          call void @kiln.barrier()
                          %any = icmp eq i32 %said, %a
                          ret i1 %any
                        """);
    }
}
