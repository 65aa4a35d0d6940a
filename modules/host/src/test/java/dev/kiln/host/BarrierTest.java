package dev.kiln.host;

import static dev.kiln.host.Host.each;
import static dev.kiln.host.Host.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import org.junit.jupiter.api.Test;

class BarrierTest {
    private static final String ROTATE = """
            @tile = internal addrspace(3) global [1024 x i32] undef
            define i32 @rotate(i32 %value, i32 %live) noinline optnone {
              %t = call i32 @kiln.thread_id.x()
              %own = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %t
              store i32 %value, ptr %own
              call void @kiln.barrier()
              %after = add i32 %t, 1
              %next = urem i32 %after, %live
              %other = getelementptr i32, ptr addrspace(3) @tile, i32 %next
              %result = load i32, ptr addrspace(3) %other
              call void @kiln.barrier()
              ret i32 %result
            }
            """;

    @Test
    void inACalledFunctionInALoopWithoutThreadsThatReturned() {
        int[] got = run(7, 1024, """
                %live = icmp ult i32 %t, 1000
                br i1 %live, label %loop, label %end
                loop:
                %round = phi i32 [ 0, %entry ], [ %next, %loop ]
                %value = phi i32 [ %x, %entry ], [ %moved, %loop ]
                %moved = call i32 @rotate(i32 %value, i32 1000)
                store i32 %moved, ptr %mine
                %next = add i32 %round, 1
                %more = icmp ult i32 %next, 5
                br i1 %more, label %loop, label %end
                end:
                """, ROTATE);
        assertThat(got).isEqualTo(each(7 * 1024, i -> i % 1024 < 1000 ? i - i % 1024 + (i % 1024 + 5) % 1000 : i));
    }

    @Test
    void eachThreadKeepsItsOwnLocalArray() {
        int[] got = run(3, 50, """
                %array = alloca [8 x i32]
                %k = and i32 %x, 7
                %slot = getelementptr i32, ptr %array, i32 %k
                store i32 %x, ptr %slot
                %moved = call i32 @rotate(i32 %x, i32 50)
                %kept = load volatile i32, ptr %slot
                %sum = add i32 %kept, %moved
                store i32 %sum, ptr %mine
                """, ROTATE);
        assertThat(got).isEqualTo(each(150, i -> i + i - i % 50 + (i + 1) % 50));
    }

    @Test
    void threadsAtDifferentBarriersAreAnError() {
        assertThatThrownBy(() -> run(1, 64, """
                        %low = icmp ult i32 %t, 5
                        br i1 %low, label %one, label %other
                        one:
                        call void @kiln.barrier()
                        store i32 1, ptr %mine
                        br label %end
                        other:
                        store i32 2, ptr %mine
                        call void @kiln.barrier()
                        br label %end
                        end:
                        """, ""))
                .isInstanceOf(DriverException.class)
                .hasMessageContainingAll("kernel test", "block (0, 0, 0)", "different barriers");
    }

    @Test
    void aBarrierBetweenTwoBranchesOnOneConditionStaysOneBarrier() {
        int[] got = run(1, 4, """
                %leads = icmp eq i32 %t, 0
                br i1 %leads, label %write, label %wait
                write:
                store i32 42, ptr addrspace(3) @answer
                br label %wait
                wait:
                call void @kiln.barrier()
                br i1 %leads, label %end, label %read
                read:
                %answer = load i32, ptr addrspace(3) @answer
                store i32 %answer, ptr %mine
                br label %end
                end:
                """, "@answer = addrspace(3) global i32 undef");
        assertThat(got).containsExactly(0, 42, 42, 42);
    }

    @Test
    void barriersInTwoArmsThatLookAlikeStayTwo() {
        assertThatThrownBy(() -> run(1, 7, """
                %low = icmp ult i32 %t, 5
                br i1 %low, label %one, label %other
                one:
                call void @kiln.barrier()
                br label %end
                other:
                call void @kiln.barrier()
                br label %end
                end:
                """, "")).hasMessageContaining("different barriers");
    }

    @Test
    void aThreadMayWaitForALaterOneOfItsBlock() {
        int[] got = run(1, 96, """
                %turn.wanted = sub i32 95, %t
                br label %spin
                spin:
                %turn = load atomic i32, ptr @turn acquire, align 4
                %own = icmp eq i32 %turn, %turn.wanted
                br i1 %own, label %pass, label %spin
                pass:
                %order = atomicrmw add ptr @turn, i32 1 release
                br label %await
                await:
                %count = load volatile i32, ptr @turn
                %all = icmp eq i32 %count, 96
                br i1 %all, label %end, label %await
                end:
                %moved = call i32 @rotate(i32 %order, i32 96)
                store i32 %moved, ptr %mine
                """, ROTATE + "@turn = global i32 0");
        assertThat(got).isEqualTo(each(96, i -> 95 - (i + 1) % 96));
    }

    @Test
    void aCompareAndSwapLoopOfOneBlockLosesNoUpdate() {
        int[] got = run(1, 1000, """
                br label %retry
                retry:
                %guess = phi i32 [ 0, %entry ], [ %old, %retry ]
                %new = add i32 %guess, %x
                %swap = cmpxchg ptr @sum, i32 %guess, i32 %new monotonic monotonic
                %old = extractvalue { i32, i1 } %swap, 0
                %won = extractvalue { i32, i1 } %swap, 1
                br i1 %won, label %end, label %retry
                end:
                call void @kiln.barrier()
                %total = load i32, ptr @sum
                store i32 %total, ptr %mine
                """, "@sum = global i32 0");
        assertThat(got).containsOnly(999 * 500);
    }

    @Test
    void aLockIsPassedFromThreadToThread() {
        int[] got = run(1, 96, """
                br label %spin
                spin:
                %swap = cmpxchg ptr @lock, i32 0, i32 1 syncscope("agent") acquire monotonic
                %won = extractvalue { i32, i1 } %swap, 1
                br i1 %won, label %held, label %spin
                held:
                store volatile i32 %x, ptr addrspace(3) @last
                %seen = load volatile i32, ptr addrspace(3) @last
                store atomic i32 0, ptr @lock syncscope("agent") release, align 4
                %twice = add i32 %seen, %x
                store i32 %twice, ptr %mine
                """, "@lock = global i32 0\n@last = addrspace(3) global i32 undef");
        assertThat(got).isEqualTo(each(96, i -> 2 * i));
    }

    @Test
    void threeDimensionsReachAFunctionThatIsNotInlined() {
        String ir = """
                declare i32 @kiln.thread_id.x()
                declare i32 @kiln.thread_id.y()
                declare i32 @kiln.thread_id.z()
                declare i32 @kiln.block_id.x()
                declare i32 @kiln.block_id.y()
                declare i32 @kiln.block_id.z()
                declare i32 @kiln.lane_id()
                declare void @kiln.barrier()
                @common = addrspace(3) global [2 x i32] undef
                @table = global ptr @place
                define i32 @place() memory(none) {
                  %x = call i32 @kiln.thread_id.x()
                  %y = call i32 @kiln.thread_id.y()
                  %z = call i32 @kiln.thread_id.z()
                  %first = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @common, i32 1)
                  %a = mul i32 %z, 3
                  %b = add i32 %a, %y
                  %c = mul i32 %b, 5
                  %d = add i32 %c, %x
                  %e = add i32 %d, %first
                  ret i32 %e
                }
                define void @test(ptr %out) "kiln.kernel" {
                  %x = call i32 @kiln.block_id.x()
                  %y = call i32 @kiln.block_id.y()
                  %z = call i32 @kiln.block_id.z()
                  %a = mul i32 %z, 3
                  %b = add i32 %a, %y
                  %c = mul i32 %b, 2
                  %d = add i32 %c, %x
                  %first = mul i32 %d, 60
                  store i32 %first, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @common, i32 1)
                  call void @kiln.barrier()
                  %function = load volatile ptr, ptr @table
                  %i = call i32 %function()
                  %slot = getelementptr i32, ptr %out, i32 %i
                  %lane = call i32 @kiln.lane_id()
                  store i32 %lane, ptr %slot
                  ret void
                }
                """;
        try (var device = Host.open(32);
                var out = device.allocate(ElementType.I32, 24 * 60)) {
            out.fill(-1);
            Host.kernel(device, ir).launch(Grid.blocks(2, 3, 4).withBlock(5, 3, 4), out);
            assertThat(out.toIntArray()).isEqualTo(each(24 * 60, i -> i % 60 % 32));
        }
    }
}
