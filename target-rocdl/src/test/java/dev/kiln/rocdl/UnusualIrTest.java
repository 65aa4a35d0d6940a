package dev.kiln.rocdl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.Format;
import dev.kiln.target.Stage;
import dev.kiln.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Valid IR that LLVM's back end, left to itself, gets wrong, gives up on, or crashes on. */
class UnusualIrTest {
    @ParameterizedTest
    @CsvSource({"block, workgroup", "device, agent", "cluster, agent", "unheard-of, ''"})
    void otherVendorsScopesBecomeAmds(String written, String own) {
        String body = "atomicrmw add ptr %p, i32 1 syncscope(\"SCOPE\") acq_rel\nfence syncscope(\"SCOPE\") seq_cst";
        assertThat(Amd.assembly(Amd.kernel(body.replace("SCOPE", written)), "gfx942"))
                .isEqualTo(Amd.assembly(Amd.kernel(body.replace("SCOPE", own)), "gfx942"));
    }

    @Test
    void narrowScopesStayNarrow() {
        assertThat(Amd.assembly(Amd.kernel("fence syncscope(\"workgroup\") seq_cst"), "gfx942"))
                .doesNotContain("buffer_wbl2");
        assertThat(Amd.assembly(Amd.kernel("fence seq_cst"), "gfx942")).contains("buffer_wbl2");
    }

    @Test
    void aCallThroughAPointerPassesAStructAsItsCalleeExpects() {
        String ir =
                "define void @f(ptr byval([4 x i32]) %a) { store volatile i32 1, ptr %a ret void }\n" + Amd.kernel("""
                        store volatile ptr @f, ptr %p
                        %f = load volatile ptr, ptr %p
                        call void %f(ptr byval([4 x i32]) %p)
                        """);
        var linked = new StringBuilder();
        Amd.compile(ir, "gfx942", Amd.HSACO.withStageListener(Stage.LINKED, (_, _, text) -> linked.append(text)));
        assertThat(linked.toString()).contains("llvm.memcpy").doesNotContain("byval");
    }

    @Test
    void sincosIsAsExactAsSinAndCos() {
        String ir = Amd.kernel("""
                %a = load float, ptr %p
                %both = call {float, float} @llvm.sincos.f32(float %a)
                store {float, float} %both, ptr %p
                """);
        var options = Amd.HSACO.withFormat(Format.ASSEMBLY).withToolkit(Needs.rocmToolkit());
        assertThat(new String(Amd.compile(ir, "gfx942", options).bytes(), UTF_8))
                .contains("v_fma")
                .doesNotContain("v_sin_f32", "v_cos_f32");
    }

    @Test
    void clangsVariablesLink() {
        String ir = "@table = dso_local global [2 x i32] [i32 1, i32 2]\n" + Amd.kernel("store ptr @table, ptr %p");
        assertThat(new String(Amd.compile(ir, "gfx942").bytes(), UTF_8)).contains("table");
    }

    @Test
    void aFrameAddressIsRefused() {
        String ir = Amd.kernel("%frame = call ptr @llvm.frameaddress.p0(i32 0)\nstore ptr %frame, ptr %p");
        assertThatThrownBy(() -> Amd.compile(ir, "gfx942")).hasMessageContaining("llvm.frameaddress.p0, used in k");
    }

    @Test
    void quadruplePrecisionIsNamedAsALikelyCause() {
        String ir = Amd.kernel("%a = load fp128, ptr %p\n%b = fmul fp128 %a, %a\nstore fp128 %b, ptr %p");
        assertThatThrownBy(() -> Amd.compile(ir, "gfx942")).hasMessageContaining("arithmetic on fp128");
    }
}
