package dev.kiln.host;

import static dev.kiln.host.Host.each;
import static dev.kiln.host.Host.run;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubgroupTest {
    private static final String COUNT = """
            define i32 @count(i1 %vote) noinline {
              %mask = call i64 @kiln.ballot(i1 %vote)
              %wide = call i64 @llvm.ctpop.i64(i64 %mask)
              %count = trunc i64 %wide to i32
              ret i32 %count
            }
            """;

    @ParameterizedTest
    @CsvSource({
        "32, up, 3",
        "64, up, 33",
        "32, down, 5",
        "64, down, -1",
        "32, xor, 33",
        "64, xor, 33",
        "32, idx, 37",
        "64, idx, 37"
    })
    void shufflesInAPartialSubgroup(int size, String mode, int operand) {
        int[] got = run(size, 2, 100, """
                %y = call i32 @kiln.shuffle.%s(i32 %x, i32 OPERAND)
                store i32 %y, ptr %mine
                """.replace("%s", mode).replace("OPERAND", "" + operand), "");
        assertThat(got).isEqualTo(each(200, i -> {
            int lane = i % 100 % size;
            long source = switch (mode) {
                case "up" -> lane - Integer.toUnsignedLong(operand);
                case "down" -> lane + Integer.toUnsignedLong(operand);
                case "xor" -> lane ^ operand;
                default -> operand % size;
            };
            boolean exists = source >= 0 && source < size && i % 100 - lane + source < 100;
            return exists ? i - lane + (int) source : i;
        }));
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void lanesPartInABranchAndMeetAfterIt(int size) {
        int[] got = run(size, 1, 128, """
                %low = and i32 %x, 3
                %rare = icmp eq i32 %low, 0
                br i1 %rare, label %few, label %many
                after:
                %inside = phi i32 [ %a, %few ], [ %b, %many ]
                %all = call i32 @count(i1 true)
                %high = mul i32 %all, 100
                %both = add i32 %high, %inside
                store i32 %both, ptr %mine
                br label %end
                few:
                %a = call i32 @count(i1 true)
                br label %after
                many:
                %b = call i32 @count(i1 true)
                br label %after
                end:
                """, COUNT);
        assertThat(got).isEqualTo(each(128, i -> 100 * size + (i % 4 == 0 ? size / 4 : 3 * size / 4)));
    }

    @Test
    void noLaneStartsTheNextRoundOfALoopEarly() {
        // Lane n takes n % 5 + 1 rounds, and in round r votes again if n + r is even.
        int[] got = run(1, 32, """
                %rounds = urem i32 %x, 5
                br label %loop
                loop:
                %r = phi i32 [ 0, %entry ], [ %r.next, %next ]
                %sum = phi i32 [ 0, %entry ], [ %sum.next, %next ]
                %all = call i32 @count(i1 true)
                %parity = add i32 %x, %r
                %odd = trunc i32 %parity to i1
                br i1 %odd, label %next, label %again
                again:
                %some = call i32 @count(i1 true)
                %more = mul i32 %some, 1000
                br label %next
                next:
                %extra = phi i32 [ 0, %loop ], [ %more, %again ]
                %part = add i32 %all, %extra
                %sum.next = add i32 %sum, %part
                %r.next = add i32 %r, 1
                %go = icmp ult i32 %r, %rounds
                br i1 %go, label %loop, label %exit
                exit:
                %together = call i32 @count(i1 true)
                %result = mul i32 %sum.next, %together
                store i32 %result, ptr %mine
                """, COUNT);
        assertThat(got).isEqualTo(each(32, lane -> {
            int sum = 0;
            for (int round = 0; round <= lane % 5; round++) {
                for (int other = 0; other < 32; other++) {
                    if (round <= other % 5) {
                        sum += (lane + round) % 2 == 0 && (other + round) % 2 == 0 ? 1001 : 1;
                    }
                }
            }
            return 32 * sum;
        }));
    }

    @ParameterizedTest
    @CsvSource({"32, ''", "64, ''", "32, call i32 @count(i1 true)", "64, call i32 @count(i1 true)"})
    void aSubgroupMaySpinUntilALaterOneHasMet(int size, String whileSpinning) {
        // The subgroups take turns from the last to the first, and each adds the count of its lanes.
        int[] got = run(size, 1, 192, """
                %width = call i32 @kiln.subgroup_size()
                %back = sub i32 191, %t
                %place = udiv i32 %back, %width
                %wanted = mul i32 %place, %width
                br label %spin
                spin:
                %turn = load atomic i32, ptr @turn acquire, align 4
                SPINNING
                %due = icmp uge i32 %turn, %wanted
                br i1 %due, label %go, label %spin
                go:
                %lanes = call i32 @count(i1 true)
                %order = atomicrmw add ptr @turn, i32 1 release
                %group = udiv i32 %order, %lanes
                store i32 %group, ptr %mine
                """.replace("SPINNING", whileSpinning), COUNT + "@turn = global i32 0");
        assertThat(got).isEqualTo(each(192, i -> (191 - i) / size));
    }

    @Test
    void lanesThatSpinOnEachOtherAllMeetAfterwards() {
        int[] got = run(1, 40, """
                %wanted = sub i32 39, %t
                br label %spin
                spin:
                %turn = load atomic i32, ptr @turn acquire, align 4
                %due = icmp eq i32 %turn, %wanted
                br i1 %due, label %go, label %spin
                go:
                %order = atomicrmw add ptr @turn, i32 1 release
                br label %await
                await:
                %passed = load volatile i32, ptr @turn
                %all = icmp eq i32 %passed, 40
                br i1 %all, label %end, label %await
                end:
                %lanes = call i32 @count(i1 true)
                store i32 %lanes, ptr %mine
                """, COUNT + "@turn = global i32 0");
        assertThat(got).isEqualTo(each(40, i -> i < 32 ? 32 : 8));
    }
}
