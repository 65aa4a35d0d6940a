package dev.kiln.llvm.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileException;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NewerIrTest {
    static final String FORMS = """
            define ptx_kernel void @"a kernel"(ptr dead_on_return(4) captures(address, ret: provenance) %p,
                ptr byval(i32) "nvvm.grid_constant" %c, <2 x ptr> %v, <2 x i1> %m, i32 %id) #0 "nvvm.maxnreg"="40" {
              %a = alloca i32
              call void @llvm.lifetime.start.p0(ptr %a)
              %n = ptrtoaddr ptr %p to i64
              %l = call <2 x float> @llvm.masked.load.v2f32.p0(ptr align 8 %p, <2 x i1> %m, <2 x float> splat (float 0.1))
              call void @llvm.masked.scatter.v2f32.v2p0(<2 x float> %l, <2 x ptr> %v, <2 x i1> %m)
              call void @llvm.reloc.none(metadata !{!"symbol"})
              call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32
                  0)
              call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 %id)
              call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 1, i32 64)
              call void @llvm.nvvm.barrier.cta.sync.all(i32 2)
              call void @llvm.nvvm.barrier.cta.sync.count(i32 3, i32 64)
              call void @llvm.nvvm.barrier.cta.arrive.aligned.count(i32 4, i32 64)
              %all = call i1 @llvm.nvvm.barrier.cta.red.and.aligned.all(i32 0, i1 true)
              %any = call i1 @llvm.nvvm.barrier.cta.red.or.count(i32 5, i32 64, i1 %all)
              %sum = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 6, i1 %any)
              %f = call float @llvm.nvvm.fabs.f32(float -inf)
              %e = call float @llvm.nvvm.ex2.approx.ftz.f32(float %f)
              %parts = call { float, float } @llvm.modf.f32(float %e)
              ret void ; last
            }
            declare void @llvm.lifetime.start.p0(ptr captures(none)) #1
            declare <2 x float> @llvm.masked.load.v2f32.p0(ptr captures(none), <2 x i1>, <2 x float>)
            declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #1
            declare void @llvm.reloc.none(metadata)
            declare float @llvm.nvvm.fabs.f32(float) nocreateundeforpoison
            attributes #0 = { "nvvm.reqntid"="32,4" "nvvm.cluster_dim"="2" memory(read, errnomem: write)
                denormal_fpenv(dynamic, float: preservesign|ieee) }
            attributes #1 = { nocreateundeforpoison }
            !types = !{!0, !1, !2}
            !0 = !DISubrangeType(baseType: !1, name: "r", size: 32, lowerBound: i64 0)
            !1 = !DIBasicType(dataSize: 7, name: "b", size: 8, encoding: DW_ATE_signed)
            !90 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !{null})
            !2 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e", enumKind: DW_APPLE_ENUM_KIND_Open)
            """;

    @Test
    void translatesEveryForm() {
        assertThat(Llvm20.read(FORMS))
                .contains(
                        "@llvm.lifetime.start.p0(i64 -1, ptr %a)",
                        "ptrtoint ptr %p",
                        "(ptr %p, i32 8, <2 x i1> %m",
                        "<2 x ptr> %v, i32 1, <2 x i1> %m",
                        "call void @llvm.nvvm.barrier0()",
                        "@llvm.nvvm.bar.sync(i32 %id)",
                        "@llvm.nvvm.barrier(i32 1, i32 64)",
                        "@llvm.nvvm.barrier.sync(i32 2)",
                        "@llvm.nvvm.barrier.sync.cnt(i32 3, i32 64)",
                        "barrier.arrive.aligned $0, $1;",
                        "call i32 @llvm.nvvm.barrier0.and(",
                        "barrier.red.or.pred q, $1, $2, p;",
                        "barrier.red.popc.aligned.u32 $0, $1, p;",
                        "@llvm.fabs.f32(float 0xFFF0000000000000)",
                        "@llvm.nvvm.ex2.approx.ftz.f(",
                        "\"denormal-fp-math\"=\"dynamic,dynamic\" \"denormal-fp-math-f32\"=\"preserve-sign,ieee\"",
                        "!{ptr @\"a kernel\", !\"reqntidx\", i32 32}",
                        "!{ptr @\"a kernel\", !\"reqntidy\", i32 4}",
                        "!{ptr @\"a kernel\", !\"cluster_dim_x\", i32 2}",
                        "!{ptr @\"a kernel\", !\"maxnreg\", i32 40}",
                        "!\"grid_constant\"",
                        "= !{i32 2}")
                .doesNotContain("memory(read)");
    }

    @Test
    void keepsEveryLineInPlace() {
        var before = FORMS.lines().toList();
        var after = NewerIr.translate(FORMS, "k.ll").lines().toList();
        assertThat(after.indexOf("  ret void ; last")).isPositive().isEqualTo(before.indexOf("  ret void ; last"));
        assertThat(after.get(before.size() - 1)).startsWith("!2 = ");
    }

    @Test
    void leavesStringsCommentsAndNamesAlone() {
        String text = """
                ; ptrtoaddr nocreateundeforpoison fmaximum é "
                /* dead_on_return */
                @ptrtoaddr = constant [12 x i8] c"ptrtoaddr ;("
                define void @"captures(none)"(i32 %dead_on_return, float %b8) {
                fmaximum:
                  %x = fadd float %b8, 1.500000e+00
                  br label %-inf, !ptrtoaddr !{!"+inf"}
                -inf:
                  ret void
                }
                """;
        assertThat(NewerIr.translate(text, "k.ll")).isSameAs(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"clang20-block-sum", "clang22-block-sum", "mlir22-gelu", "portable-block-sum", "triton-softmax"})
    void readsRealOutput(String name) {
        assertThat(Llvm20.read(Inputs.text(name + ".ll"))).contains("ret void");
    }

    @Test
    void keepsTheLaunchBoundsOfRealOutput() {
        assertThat(Llvm20.read(Inputs.text("clang22-block-sum.ll"))).contains("@block_sum, !\"maxntidx\", i32 256}");
        assertThat(Llvm20.read(Inputs.text("triton-softmax.ll"))).contains("@row_softmax, !\"reqntidx\", i32 128}");
    }

    @ParameterizedTest
    @CsvSource({
        "cuda, sm_90, -O0, -g",
        "cuda, sm_90, -O3, -gkey-instructions",
        "hip, gfx942, -O0, -gdwarf-6",
        "hip, gfx942, -O3, -gkey-instructions"
    })
    void readsFreshOutputOfClang22(String language, String chip, String level, String debug, @TempDir Path folder)
            throws IOException {
        Path source = Files.writeString(folder.resolve("k.cpp"), """
                enum class Kind : char { A, B };
                struct Point { int bits : 3; float v[8]; Kind kind; _BitInt(7) odd; };
                template <class T> __attribute__((device)) T square(T x) { return x * x; }
                __attribute__((global, launch_bounds(256, 2))) void k(float *x, int n, Point p) {
                  __attribute__((shared)) float s[256];
                  float whole, t[8];
                  for (int i = 0; i < 8; i++) t[i] = x[i];
                again:
                  s[n] = square(t[n]) + p.v[n] + __builtin_modff(x[9], &whole);
                  if (++n < 0) goto again;
                  x[1] = __builtin_exp2f(s[1]) + whole;
                }
                """);
        String text = Run.of(
                        Needs.tool("clang-22"),
                        "-x",
                        language,
                        "--cuda-device-only",
                        "-nogpuinc",
                        "-nogpulib",
                        "--offload-arch=" + chip,
                        // With no toolkit to ask, clang takes a version that has no such chip.
                        "--cuda-feature=+ptx78",
                        "-g",
                        debug,
                        level,
                        "-S",
                        "-emit-llvm",
                        "-w",
                        "-o",
                        "-",
                        source)
                .output();
        assertThat(Llvm20.read(text)).contains("!DILocation(line: 11");
    }

    @ParameterizedTest
    @CsvSource({
        "float 3.140000e+00, float 0x40091EB860000000",
        "float 1.00000005960464477539062500001, float 0x3FF0000020000000",
        "float 1.000000059604644775390625, float 0x3FF0000000000000",
        "float 1.4e-45, float 0x36A0000000000000",
        "float -qnan, float 0xFFF8000000000000",
        "float +snan(0x1), float 0x7FF0000020000000",
        "float f0x3F800000, float 0x3FF0000000000000",
        "double +nan(0x5), double 0x7FF8000000000005",
        "double -0x1.8p+1, double 0xC008000000000000",
        "double 0x0.0000000000001p-1022, double 0x0000000000000001",
        "double 0.1, double 0.1",
        "half 0.1, half 0xH2E66",
        "half +inf, half 0xH7C00",
        "bfloat -3.14, bfloat 0xRC049"
    })
    void roundsLiteralsToTheirType(String newer, String older) {
        assertThat(NewerIr.translate("@x = global " + newer, "k.ll")).isEqualTo("@x = global " + older);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "%x = atomicrmw fmaximum ptr %p, float 1.0 | atomicrmw fmaximum has no ordering",
                "@x = global b8 0 | byte type b8",
                "@x = global half 70000.0 | out of range for the type half",
                "attributes #0 = { \"nvvm.maxntid\"=\"many\" } | one to three numbers",
                "attributes #0 = { \"nvvm.blocksareclusters\" } | blocksareclusters",
                "BC | binary data"
            })
    void refusesWhatCannotBeSaid(String line, String message) {
        assertThatThrownBy(() -> NewerIr.translate("; first\n" + line.replace("BC", "BC\0") + "\n", "k.ll"))
                .isInstanceOf(CompileException.class)
                .hasMessageStartingWith("k.ll:2:")
                .hasMessageContaining(message);
    }

    @Test
    void refusesDeepNesting() {
        String[] texts = {
            "%t = type " + "{".repeat(100_000) + "i8" + "}".repeat(100_000),
            lines(100_000, i -> "%t" + i + " = type { %t" + (i + 1) + " }"),
            lines(100_000, i -> "%t" + (i + 1) + " = type { [1 x %t" + i + "] }"),
            lines(100_000, i -> "@a" + (i + 1) + " = internal alias i8, ptr @a" + i),
            lines(100_000, i -> "!" + (i + 1) + " = distinct !{!" + i + "}")
        };
        for (String text : texts) {
            assertThatThrownBy(() -> NewerIr.translate(text, "k.ll")).hasMessageContaining("nested too deeply");
        }
    }

    @Test
    void takesManyShallowTypesAndCyclicMetadata() {
        String text = lines(60_000, i -> "%t" + i + " = type { %t" + i / 2 + " }\n!" + i + " = !{!0, !" + i / 2 + "}");
        assertThat(NewerIr.translate(text, "k.ll")).isSameAs(text);
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n"));
    }
}
