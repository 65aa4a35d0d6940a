package dev.kiln.llvm;

import static dev.kiln.llvm.PlainTarget.ASSEMBLY;
import static dev.kiln.llvm.PlainTarget.ir;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import org.junit.jupiter.api.Test;

class BarePointersTest {
    /** Copies element 1 of the first memref to element 0 of the second. */
    private static final KernelModule COPY =
            ir("""
            define ptx_kernel void @k(ptr %a0, ptr %a, i64 %ao, i64 %an, i64 %as, i32 %x,
                                      ptr %b0, ptr %b, i64 %bo, i64 %bn, i64 %bs) {
              %i = add i64 %ao, %as
              %from = getelementptr float, ptr %a, i64 %i
              %v = load float, ptr %from
              %to = getelementptr float, ptr %b, i64 %bo
              store float %v, ptr %to
              ret void
            }
            !nvvm.annotations = !{!0}
            !0 = !{ptr @k, !"maxntidx", i32 64}
            """).withSignature("memref<4xf32, strided<[8], offset: 2>>, i32, memref<?xf32>");

    private final PlainTarget target = new PlainTarget(PlainTarget.NVPTX);

    @Test
    void eachStaticMemrefBecomesOnePointerWithItsLayoutFoldedIn() {
        assertThat(target.compile(COPY, ASSEMBLY).kernels().getFirst())
                .hasToString("k(readonly bare memref<4xf32, strided<[8], offset: 2>>, i32, memref<?xf32>)");
        assertThat(target.assembly(COPY, ASSEMBLY))
                .contains("k_param_6", "+40]", ".maxntid 64")
                .doesNotContain("k_param_7");
    }

    @Test
    void theOptionKeepsDescriptors() {
        assertThat(target.assembly(COPY, ASSEMBLY.withBarePointers(false))).contains("k_param_10");
    }

    @Test
    void theConventionSurvivesOffloadBitcode() {
        var bitcode = KernelModule.of(
                "bc",
                "k.bc",
                target.compile(COPY, ASSEMBLY.withFormat(Format.OFFLOAD)).bytes());
        assertThat(target.compile(bitcode, ASSEMBLY).kernels())
                .isEqualTo(target.compile(COPY, ASSEMBLY).kernels());
    }

    @Test
    void aSignatureThatDoesNotFitIsRefused() {
        assertThatThrownBy(() -> target.compile(COPY.withSignature("memref<?xf32>, i32"), ASSEMBLY))
                .hasMessageContainingAll("kernel k", "6 IR parameters", "has 11");
        assertThatThrownBy(() -> target.compile(COPY.withSignature("memref<?xf32>, f32, memref<?xf32>"), ASSEMBLY))
                .hasMessageContaining("parameter 5 to be f32, and it is i32");
    }
}
