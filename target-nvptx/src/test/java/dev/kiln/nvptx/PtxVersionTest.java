package dev.kiln.nvptx;

import static dev.kiln.nvptx.Compiles.compile;
import static dev.kiln.nvptx.Compiles.ir;
import static dev.kiln.nvptx.Compiles.kernel;
import static dev.kiln.nvptx.Compiles.ptx;
import static dev.kiln.nvptx.Compiles.ptxas;
import static dev.kiln.nvptx.Compiles.withToolkit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileException;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PtxVersionTest {
    @TempDir
    Path folder;

    private static KernelModule inline(String instruction) {
        String registers = ".reg .b16 h; .reg .b32 r; .reg .f32 f; .reg .b64 d; .reg .b128 q; .reg .pred t;";
        String declared = instruction.contains("b128") ? registers : registers.replace(".reg .b128 q;", "");
        return kernel("call void asm sideeffect \"{ " + declared + " " + instruction + "; }\", \"\"()");
    }

    private static KernelModule withParameterBytes(int size) {
        return ir("define void @k(ptr byval([" + size + " x i8]) %p) \"kiln.kernel\" { ret void }");
    }

    /** ptxas is the judge: it takes the version chosen, and refuses the one before. */
    private void assertLowest(KernelModule module, String chip) throws IOException {
        String ptx = ptx(module, chip);
        Run chosen = ptxas(ptx, chip, folder);
        assertThat(chosen.status()).as(chosen.err()).isZero();
        String version = ptx.substring(ptx.indexOf(".version ") + 9).substring(0, 3);
        String before = switch (version) {
            case "7.0" -> "6.5";
            case "8.0" -> "7.8";
            default -> version.substring(0, 2) + (char) (version.charAt(2) - 1);
        };
        assertThat(ptxas(ptx.replace(".version " + version, ".version " + before), chip, folder)
                        .status())
                .as("version " + before)
                .isNotZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    sm_75 | nanosleep.u32 5
                    sm_75 | ldmatrix.sync.aligned.m8n8.x1.shared.b16 {r}, [d]
                    sm_75 | cvt.pack.sat.u16.s32 r, r, r
                    sm_75 | tanh.approx.f32 f, f
                    sm_75 | ex2.approx.f16 h, h
                    sm_75 | ld.global.L1::evict_last.b32 r, [d]
                    sm_75 | ld.global.L2::128B.b32 r, [d]
                    sm_75 | bmsk.wrap.b32 r, r, r
                    sm_75 | szext.wrap.s32 r, r, r
                    sm_75 | isspacep.param t, d
                    sm_75 | movmatrix.sync.aligned.m8n8.trans.b16 r, r
                    sm_75 | ld.shared::cta.b32 r, [d]
                    sm_75 | ld.mmio.relaxed.sys.global.b32 r, [d]
                    sm_75 | ld.global.b128 q, [d]
                    sm_75 | fence.proxy.alias
                    sm_80 | mbarrier.test_wait.parity.shared.b64 t, [d], r
                    sm_80 | createpolicy.fractional.L2::evict_last.b64 d, 1.0
                    sm_80 | cvt.rn.satfinite.f16.f32 h, f
                    sm_86 | min.xorsign.abs.f32 f, f, f
                    sm_89 | cvt.rn.satfinite.e4m3x2.f32 h, f, f
                    sm_90 | cvt.rn.satfinite.e4m3x2.f32 h, f, f
                    sm_90 | cp.async.bulk.commit_group
                    sm_90 | fence.proxy.async
                    sm_90 | barrier.cluster.arrive.relaxed
                    sm_90 | mbarrier.arrive.expect_tx.shared.b64 d, [d], r
                    sm_90 | multimem.st.relaxed.gpu.global.b32 [d], r
                    sm_90 | red.global.add.v2.f32 [d], {f, f}
                    sm_90 | fence.proxy.tensormap::generic.release.gpu
                    """)
    void inlinePtxGetsTheLowestVersion(String chip, String instruction) throws IOException {
        assertLowest(inline(instruction), chip);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    sm_75  | %h = load half, ptr %p  %e = call half @llvm.nvvm.ex2.approx.f16(half %h)  store half %e, ptr %p
                    sm_75  | %n = load i32, ptr %p  %a = alloca i8, i32 %n  store ptr %a, ptr %p
                    sm_90  | %e = call {i32, i1} @llvm.nvvm.elect.sync(i32 -1)  store {i32, i1} %e, ptr %p
                    sm_90  | call void @llvm.nvvm.cp.async.bulk.commit.group()
                    sm_90  | call void @llvm.nvvm.barrier.cluster.arrive.relaxed()
                    sm_90a | call void @llvm.nvvm.fence.proxy.tensormap_generic.release.gpu()
                    """)
    void instructionsGetTheLowestVersion(String chip, String body) throws IOException {
        assertLowest(kernel(body), chip);
    }

    @Test
    void largeParametersNeedVersion81() throws IOException {
        assertThat(ptx(withParameterBytes(4096), "sm_75")).contains(".version 6.3");
        assertLowest(withParameterBytes(32764), "sm_75");
        assertThatThrownBy(() -> ptx(withParameterBytes(32765), "sm_75"))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("32765", "32764");
    }

    @Test
    void subgroupOperationsRaiseTheVersionOfAnOldChip() {
        KernelModule ballot = ir("""
                declare i64 @kiln.ballot(i1)
                define void @k(ptr %p, i1 %c) "kiln.kernel" {
                  %b = call i64 @kiln.ballot(i1 %c)
                  store i64 %b, ptr %p
                  ret void
                }
                """);
        assertThat(ptx(ballot, "sm_50")).contains(".version 6.0", "vote.sync.ballot");
    }

    @Test
    void theAssemblerTellsWhatTheTableLacks() {
        KernelModule module = inline("cp.async.ca.shared.global [r], [d], 4, t");
        assertThat(compile(module, "sm_80", withToolkit()).properties()).containsEntry("ptx-version", "7.5");
    }

    @Test
    void aFeatureSetsTheLeastVersion() {
        assertThat(ptx(kernel(""), "sm_75,features=+ptx80")).contains(".version 8.0");
        assertThat(ptx(kernel(""), "sm_75,features=+ptx90")).contains(".version 9.0");
    }
}
