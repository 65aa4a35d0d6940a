package dev.kiln.rocdl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DynamicStackTest {
    /** The kernel passes a local array to {@code outer}, which calls the named function. */
    private static GpuObject compile(int length, String callee, int level) {
        return Amd.compile(
                Amd.kernel("%a = alloca [" + length + " x i32]\ncall void @outer(ptr %a, ptr %p)")
                        + """
                define void @outer(ptr %a, ptr %p) noinline {
                  %n = load volatile i32, ptr %p
                  %more = icmp ne i32 %n, 0
                  br i1 %more, label %again, label %done
                again:
                  call void @CALLEE(ptr %a, ptr %p)
                  store volatile i32 %n, ptr %a
                  br label %done
                done:
                  ret void
                }
                define void @inner(ptr %a, ptr %p) noinline optnone {
                  call void asm sideeffect "s_nop 0", ""()
                  %i = call i32 @kiln.thread_id.x()
                  call void @kiln.barrier()
                  %at = getelementptr i32, ptr %a, i32 %i
                  store volatile i32 %i, ptr %at
                  ret void
                }
                declare i32 @kiln.thread_id.x()
                declare void @kiln.barrier()
                """.replace("CALLEE", callee),
                "gfx942,O=" + level);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void plainCallsLeaveTheStackFixed(int level) {
        GpuObject object = compile(8192, "inner", level);

        assertThat(object.kernel("k").properties()).doesNotContainKey("dynamic-stack");
        assertThat(object.kernel("k").number(KernelSignature.LOCAL_BYTES).orElseThrow())
                .isGreaterThanOrEqualTo(32768);
        assertThat(object.warnings()).isEmpty();
    }

    @Test
    void aDynamicStackThatHipWouldCutShortIsAWarning() {
        assertThat(compile(8192, "outer", 0).warnings())
                .singleElement()
                .asString()
                .contains("k.ll", "kernel k", "16384", "recursion");
        assertThat(compile(64, "outer", 0).warnings()).isEmpty();
    }
}
