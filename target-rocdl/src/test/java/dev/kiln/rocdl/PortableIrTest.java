package dev.kiln.rocdl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileException;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.testing.Inputs;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No test here has a device library in reach. */
class PortableIrTest {
    private static final String MEMORY_AND_ATOMICS = """
            @fixed = internal addrspace(3) global [8 x i32] undef
            @dynamic = external addrspace(3) global [0 x float]
            @table = constant [4 x i32] [i32 1, i32 2, i32 3, i32 5]
            @counter = global i32 0
            declare i64 @kiln.ballot(i1)
            declare void @kiln.barrier()
            define void @k(ptr %p, i32 %i, ptr byval({ i8, double }) align 16 %struct) "kiln.kernel" {
              %local = alloca [64 x i32]
              %slot = getelementptr i32, ptr %local, i32 %i
              %entry = getelementptr i32, ptr @table, i32 %i
              %value = load i32, ptr %entry
              store volatile i32 %value, ptr %slot
              store volatile i32 %value, ptr %struct
              atomicrmw add ptr @counter, i32 1 monotonic
              atomicrmw max ptr addrspace(3) @fixed, i32 %i monotonic
              atomicrmw fadd ptr addrspace(3) @dynamic, float 1.0 monotonic
              call void @kiln.barrier()
              atomicrmw fadd ptr %p, double 1.0 seq_cst
              atomicrmw fmin ptr %p, float 1.0 monotonic
              atomicrmw xchg ptr %p, i8 1 monotonic
              %pair = cmpxchg ptr %p, i64 0, i64 1 seq_cst seq_cst
              %won = extractvalue { i64, i1 } %pair, 1
              %mask = call i64 @kiln.ballot(i1 %won)
              store i64 %mask, ptr %p
              ret void
            }
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gfx900",
                "gfx942",
                "gfx942,O=0",
                "gfx1030",
                "gfx1030,wave64",
                "gfx1100,O=0",
                "gfx1100,wave64,O=0",
                "gfx1201",
                "gfx1201,wave64",
                "gfx10-1-generic"
            })
    void everyOperationLinksWithNoRocm(String target) {
        var body = new StringBuilder();
        var declarations = new StringBuilder();
        for (String query : List.of("thread_id", "block_id", "block_dim", "grid_dim")) {
            for (String axis : List.of(".x", ".y", ".z")) {
                use("i32", "kiln." + query + axis, "", body, declarations);
            }
        }
        use("i32", "kiln.lane_id", "", body, declarations);
        use("i32", "kiln.subgroup_size", "", body, declarations);
        for (String mode : List.of("idx", "up", "down", "xor")) {
            use("i32", "kiln.shuffle." + mode, "i32 %kiln.lane_id, i32 %kiln.block_id.x", body, declarations);
        }
        for (String query : List.of("local_size", "num_groups", "local_id", "group_id", "global_id", "global_size")) {
            use("i64", "__ockl_get_" + query, "i32 1", body, declarations);
        }
        for (String math : List.of("sqrt", "exp", "log", "round", "floor")) {
            body.append(Amd.apply("llvm." + math + ".f32", "float", 1));
        }
        body.append(Amd.apply("llvm.minimum.f64", "double", 2));

        GpuObject indices = Amd.compile(Amd.kernel(body.toString()) + declarations, target);
        KernelSignature memory = Amd.compile(MEMORY_AND_ATOMICS, target).kernel("k");

        assertThat(indices.warnings()).isEmpty();
        assertThat(memory.number(KernelSignature.SHARED_BYTES)).hasValue(32);
        assertThat(memory.offset(2)).isEqualTo(16);
    }

    private static void use(
            String type, String name, String arguments, StringBuilder body, StringBuilder declarations) {
        declarations.append("declare " + type + " @" + name + "(" + arguments.replaceAll(" [%\\d][\\w.]*", "") + ")\n");
        body.append("%" + name + " = call " + type + " @" + name + "(" + arguments + ")\n");
        body.append("store volatile " + type + " %" + name + ", ptr %p\n");
    }

    @Test
    void aFloatAtomicIsRightOnAnyMemory() {
        // gfx90a's own instruction flushes subnormals, and does nothing to fine-grained host memory.
        assertThat(Amd.assembly(Amd.kernel("atomicrmw fadd ptr %p, float 1.0 monotonic"), "gfx90a"))
                .contains("atomic_cmpswap")
                .doesNotContain("atomic_add_f32");
    }

    @ParameterizedTest
    @CsvSource({"'', 3, true", "',daz', 0, true", "',unsafe_sqrt', 3, false", "',fast', 0, false"})
    void arithmeticIsIeeeUnlessAFlagSaysOtherwise(String flags, int denormalMode, boolean refinesSqrt) {
        String code = Amd.assembly(Amd.kernel(Amd.apply("llvm.sqrt.f32", "float", 1)), "gfx942" + flags);

        assertThat(code).contains(".amdhsa_float_denorm_mode_32 " + denormalMode);
        assertThat(code.contains("v_fma_f32")).isEqualTo(refinesSqrt);
    }

    @ParameterizedTest
    @CsvSource({"'', false, true", "',unsafe-math', true, true", "',finite-only', false, false", "',fast', true, false"
    })
    void onlyFlagsFuseOrDropTheNanTest(String flags, boolean fuses, boolean testsNan) {
        String code = Amd.assembly(Amd.kernel("""
                %x = load volatile float, ptr %p
                %y = load volatile float, ptr %p
                %product = fmul float %x, %y
                %sum = fadd float %product, %y
                store volatile float %sum, ptr %p
                %less = fcmp ult float %x, %y
                store volatile i1 %less, ptr %p
                """), "gfx942" + flags);

        assertThat(code.contains("v_fma")).isEqualTo(fuses);
        assertThat(code.contains("v_cmp_nge_f32")).isEqualTo(testsNan);
    }

    @ParameterizedTest
    @CsvSource({"maxntidx, 128, 128", "maxntidx, 2048, 1024", "reqntidx, 64, 64"})
    void launchBoundsLimitTheBlock(String key, int threads, int most) {
        assertThat(Amd.compile(bounded(key, threads), "gfx942").kernel("k").number(KernelSignature.MAX_THREADS))
                .hasValue(most);
    }

    @Test
    void refusesABlockThatNoAmdGpuRuns() {
        assertThatThrownBy(() -> Amd.compile(bounded("reqntidx", 2048), "gfx942"))
                .hasMessageContainingAll("2048 x 1 x 1", "at most 1024");
    }

    private static String bounded(String key, int threads) {
        return Amd.kernel("") + "!nvvm.annotations = !{!0}\n!0 = !{ptr @k, !\"" + key + "\", i32 " + threads + "}";
    }

    @Test
    void theTargetOverridesWhatTheIrSays() {
        String ir = """
                define amdgpu_kernel void @k() "target-cpu"="gfx906" "target-features"="+wavefrontsize64" { ret void }
                !llvm.module.flags = !{!0}
                !0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
                """;

        GpuObject object = Amd.compile(ir, "gfx1100");

        assertThat(object.properties()).containsEntry("code-object-version", "5");
        assertThat(object.kernel("k").number(KernelSignature.SUBGROUP_SIZE)).hasValue(32);
    }

    @Test
    void warnsThatTextIsLost() {
        String ir = "declare i32 @vprintf(ptr, ptr)\ndeclare void @__assertfail(ptr, ptr, i32, ptr, i64)\n"
                + Amd.kernel("call i32 @vprintf(ptr %p, ptr %p)\n"
                        + "call void @__assertfail(ptr %p, ptr %p, i32 1, ptr %p, i64 1)");

        assertThat(Amd.compile(ir, "gfx942").warnings().toString()).contains("prints nothing", "stops the kernel");
        assertThat(Amd.assembly(ir, "gfx942")).contains("s_trap");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            declare void @missing()               | call void @missing()                     | missing
            declare extern_weak void @weak()      | call void @weak()                        | weak
            declare i32 @printf(ptr, ...)         | call i32 (ptr, ...) @printf(ptr %p)      | printf is not provided
            ''                                    | call void asm sideeffect "bar.sync 0;", ""() | invalid instruction
            @big = addrspace(3) global [99999 x i8] undef | store volatile i8 1, ptr addrspace(3) @big | exceeds limit
            """)
    void refusesByName(String declaration, String statement, String cause) {
        assertThatThrownBy(() -> Amd.compile(declaration + "\n" + Amd.kernel(statement), "gfx942"))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void refusesNvidiasIntrinsicsByName() {
        assertThatThrownBy(() -> Amd.compile(Inputs.text("mlir22-gelu.ll"), "gfx942"))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("llvm.nvvm.read.ptx.sreg.tid.x");
    }
}
