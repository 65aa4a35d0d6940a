package dev.kiln.e2e.cooperation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Operations that no target defines work on all of them, through their default expansions. */
class ExpansionsTest {
    private static final int THREADS = 128;

    /** Three lanes in four pass a number down by one. One whose source went the other way keeps its own. */
    private static final KernelModule KERNEL = KernelModule.of("ll", "expansions.ll", """
            declare i32 @kiln.global_id.x()
            declare i32 @kiln.global_size.x()
            declare double @kiln.shuffle.down.f64(double, i32) convergent

            define void @pass(ptr %out) "kiln.kernel" {
            entry:
              %i = call i32 @kiln.global_id.x()
              %n = call i32 @kiln.global_size.x()
              %wide = zext i32 %i to i64
              %size = zext i32 %n to i64
              %spread = mul i64 %wide, 4294967297
              %bits = add i64 %spread, %size
              %own = bitcast i64 %bits to double
              %place = and i32 %i, 3
              %joins = icmp ne i32 %place, 3
              br i1 %joins, label %shuffle, label %store
            shuffle:
              %read = call double @kiln.shuffle.down.f64(double %own, i32 1)
              br label %store
            store:
              %value = phi double [%own, %entry], [%read, %shuffle]
              %at = getelementptr double, ptr %out, i32 %i
              store double %value, ptr %at
              ret void
            }
            """);

    private static long own(int thread) {
        return thread * 4294967297L + THREADS;
    }

    private static long passed(int thread) {
        return own(thread % 4 < 2 ? thread + 1 : thread);
    }

    private static void assertGives(String deviceName, KernelModule kernel, IntToLongFunction expected) {
        try (var device = Kiln.device(deviceName);
                var out = device.upload(new long[THREADS])) {
            device.kernel(kernel).launch(Grid.blocks(2).withBlock(THREADS / 2), out);
            assertThat(out.toLongArray())
                    .isEqualTo(IntStream.range(0, THREADS).mapToLong(expected).toArray());
        }
    }

    @Test
    void onTheHost() {
        assertGives("host", KERNEL, ExpansionsTest::passed);
    }

    @Test
    @Tag("gpu")
    void onAGpu() {
        Needs.gpu(Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        assertGives("cuda", KERNEL, ExpansionsTest::passed);
    }

    @Test
    void onATargetThatDefinesOnlyTheReleasedOperations() {
        assertGives("host", StrictTarget.lower(KERNEL, CompileOptions.defaults()), ExpansionsTest::passed);
    }

    /** This one replaces an overload that another's expansion calls, and its ballot spans the lanes that the call does. */
    @Test
    void aTargetsOwnDefinitionComesBeforeTheDefault() {
        String definition = """
                define i64 @kiln.shuffle.down.i64(i64 %value, i32 %distance) {
                  %lanes = call i64 @kiln.ballot(i1 true)
                  ret i64 %lanes
                }
                """;
        assertGives(
                "host",
                StrictTarget.lower(KERNEL, CompileOptions.defaults(), definition),
                thread -> thread % 4 == 3 ? own(thread) : 0x77777777L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_90", "gfx942"})
    void theyLeaveNoCallInAVendorsCode(String target) {
        var options = CompileOptions.defaults().withFormat(Format.ASSEMBLY);
        var binary = Kiln.compiler().compile(KERNEL, TargetAttribute.parse(target), options);
        assertThat(binary.objects().getFirst().bytes())
                .asString()
                .containsAnyOf("shfl.sync.down", "ds_bpermute")
                .doesNotContain("kiln.");
    }
}
