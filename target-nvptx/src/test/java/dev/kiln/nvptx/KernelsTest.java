package dev.kiln.nvptx;

import static dev.kiln.nvptx.Compiles.compile;
import static dev.kiln.nvptx.Compiles.input;
import static dev.kiln.nvptx.Compiles.ir;
import static dev.kiln.nvptx.Compiles.kernel;
import static dev.kiln.nvptx.Compiles.ptx;
import static dev.kiln.nvptx.Compiles.withToolkit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.object.nvidia.Cubin;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelsTest {
    private static GpuObject cubin(KernelModule module, String target, String assembler) {
        return compile(module, target, withToolkit().withAssembler(assembler).withFormat(Format.BINARY));
    }

    private static List<KernelSignature> tableInCode(GpuObject cubin) {
        return Cubin.parse(cubin.bytes(), "the cubin").kernels();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_75,O=0", "sm_90"})
    void everyPortableOperationAssembles(String target) {
        var declarations = new StringBuilder("declare void @kiln.barrier()\ndeclare i64 @kiln.ballot(i1)\n");
        var body = new StringBuilder("%v = load i32, ptr %p\ncall void @kiln.barrier()\n");
        body.append("%c = trunc i32 %v to i1\n%b = call i64 @kiln.ballot(i1 %c)\nstore volatile i64 %b, ptr %p\n");
        var names = new StringJoiner(" ").add("lane_id subgroup_size shuffle.idx shuffle.up shuffle.down shuffle.xor");
        for (String index : List.of("thread_id", "block_id", "block_dim", "grid_dim")) {
            names.add(index + ".x " + index + ".y " + index + ".z");
        }
        for (String name : List.of(names.toString().split(" "))) {
            String arguments = name.startsWith("shuffle") ? "(i32 %v, i32 %v)" : "()";
            declarations.append("declare i32 @kiln." + name + arguments.replace("%v", "") + "\n");
            body.append("%" + name + " = call i32 @kiln." + name + arguments + "\n");
            body.append("store volatile i32 %" + name + ", ptr %p\n");
        }
        KernelModule module = ir(declarations + kernel(body.toString()).text());

        assertThat(ptx(module, target))
                .contains("%tid.x", "%ctaid.y", "%ntid.z", "%nctaid.x", "%laneid", "bar.sync", "shfl.sync")
                .doesNotContain("call", "activemask");
        assertThat(cubin(module, target, "ptxas").warnings()).isEmpty();
    }

    @Test
    void barePointersLeaveThreeParameters() {
        var parameters = new StringJoiner(", ");
        for (int i = 0; i < 3; i++) {
            parameters.add("ptr, ptr, i64, i64, i64, i64, i64");
        }
        KernelModule module = ir("define void @k(" + parameters + ") \"kiln.kernel\" { ret void }")
                .withSignature("memref<4x8xf32>, memref<4x8xf32>, memref<4x8xf32>");
        assertThat(ptx(module, "sm_90")).contains("k_param_2").doesNotContain("k_param_3");
        assertThat(ptx(module, "sm_90", CompileOptions.defaults().withBarePointers(false)))
                .contains("k_param_20")
                .doesNotContain("k_param_21");
    }

    @Test
    void parametersLieWhereTheSignatureSays() {
        GpuObject object = cubin(
                ir("define void @k(i1, i64, i16, double, half, ptr, i8, ptr byval({i32, double}) align 16, bfloat,"
                        + " <4 x float>, i8, {i16, i32}, i8) \"kiln.kernel\" { ret void }"),
                "sm_90",
                "ptxas");
        KernelSignature declared = object.kernel("k");
        KernelSignature actual = tableInCode(object).getFirst();
        for (int i = 0; i < declared.parameters().size(); i++) {
            assertThat(declared.offset(i)).as("parameter " + i).isEqualTo(actual.offset(i));
        }
        assertThat(declared.argumentBytes()).isEqualTo(actual.argumentBytes());
    }

    @Test
    void launchBoundsOfAnySpellingReachTheCubin() {
        GpuObject object = cubin(ir("""
                        define amdgpu_kernel void @a() "amdgpu-flat-work-group-size"="1,128" { ret void }
                        define amdgpu_kernel void @b() "amdgpu-flat-work-group-size"="1,64" !reqd_work_group_size !0 { ret void }
                        define ptx_kernel void @c() { ret void }
                        define ptx_kernel void @d() "nvvm.reqntid"="96" { ret void }
                        !0 = !{i32 8, i32 4, i32 2}
                        !nvvm.annotations = !{!1}
                        !1 = !{ptr @c, !"maxntidx", i32 16, !"maxntidy", i32 16}
                        """), "sm_90", "nvjitlink");
        assertThat(tableInCode(object))
                .map(k -> k.properties().get(KernelSignature.MAX_THREADS) + " "
                        + k.properties().get(KernelSignature.REQUIRED_BLOCK))
                .containsExactly("128 null", "64 8,4,2", "256 null", "96 96,1,1");
    }

    @Test
    void namesThatPtxCannotSpellAreReplaced() {
        List<String> names = List.of("a.b", "a-b", "a_b", "größe", "2d", "_", "WARP_SZ", "add");
        var text = new StringBuilder("""
                @my.table = addrspace(1) global i32 1
                @"9 lives" = internal addrspace(1) global i32 2
                @dyn.smem = external addrspace(3) global [0 x i32]
                define internal void @"help<er>"() noinline {
                  store volatile i32 0, ptr addrspace(1) @my.table
                  store volatile i32 0, ptr addrspace(1) @"9 lives"
                  store volatile i32 0, ptr addrspace(3) @dyn.smem
                  ret void
                }
                """);
        for (String name : names) {
            text.append("define ptx_kernel void @\"" + name + "\"() { call void @\"help<er>\"() ret void }\n");
        }
        GpuObject object = cubin(ir(text.toString()), "sm_90", "ptxas");
        assertThat(object.kernels()).map(KernelSignature::name).isEqualTo(names);
        assertThat(object.kernel("a_b").symbol()).isEqualTo("a_b");
        assertThat(tableInCode(object))
                .map(KernelSignature::symbol)
                .containsExactlyInAnyOrderElementsOf(
                        object.kernels().stream().map(KernelSignature::symbol).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"ptxas", "nvjitlink"})
    void mayCallWhatTheDriverProvides(String assembler) {
        KernelModule module = ir("""
                declare i32 @vprintf(ptr, ptr)
                declare ptr @malloc(i64)
                declare void @free(ptr)
                declare void @__assertfail(ptr, ptr, i32, ptr, i64)
                define void @k(ptr %p) "kiln.kernel" {
                  %m = call ptr @malloc(i64 8)
                  call i32 @vprintf(ptr %p, ptr %m)
                  call void @free(ptr %m)
                  call void @__assertfail(ptr %p, ptr %p, i32 1, ptr %p, i64 1)
                  ret void
                }
                """);
        assertThat(cubin(module, "sm_75", assembler).warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ptxas", "nvjitlink"})
    void debugInfoLeavesTheAssemblerFreeToOptimize(String assembler) {
        KernelModule module = ir("""
                define void @k(ptr %p) "kiln.kernel" !dbg !3 {
                    #dbg_value(ptr %p, !6, !DIExpression(), !5)
                  store i32 1, ptr %p, !dbg !5
                  ret void, !dbg !5
                }
                !llvm.dbg.cu = !{!0}
                !llvm.module.flags = !{!2}
                !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
                !1 = !DIFile(filename: "größe.cu", directory: "/src")
                !2 = !{i32 2, !"Debug Info Version", i32 3}
                !3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
                !4 = !DISubroutineType(types: !{null})
                !5 = !DILocation(line: 7, scope: !3)
                !6 = !DILocalVariable(name: "p", arg: 1, scope: !3, type: !DIBasicType(name: "long", size: 64))
                """);
        assertThat(ptx(module, "sm_75")).contains(".target sm_75\n", ".loc\t1 7");
        assertThat(cubin(module, "sm_75", assembler).warnings()).isEmpty();
        assertThat(cubin(module, "sm_75,O=0", assembler).warnings()).isEmpty();
        assertThat(cubin(module, "sm_75,ptxas-cmd-options=-g", assembler).kernels())
                .hasSize(1);
        KernelModule optimized = KernelModule.of("ptx", "k.ptx", ptx(module, "sm_75"));
        assertThat(cubin(optimized, "sm_75", assembler).warnings()).isEmpty();
        String forDebugger = ptx(module, "sm_75,O=0");
        assertThat(forDebugger).contains(".target sm_75, debug");
        assertThat(cubin(KernelModule.of("ptx", "k.ptx", forDebugger), "sm_75", assembler)
                        .kernels())
                .hasSize(1);
    }

    @Test
    void refusesAnotherVendorsIntrinsicAndLives() {
        KernelModule module = kernel("%i = call i32 @llvm.amdgcn.workitem.id.x()\nstore i32 %i, ptr %p");
        assertThatThrownBy(() -> ptx(module, "sm_90"))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("llvm.amdgcn.workitem.id.x");
        assertThat(ptx(input("portable-block-sum.ll"), "sm_90")).contains(".entry");
    }
}
