package dev.kiln.llvm;

import static dev.kiln.llvm.PlainTarget.ASSEMBLY;
import static dev.kiln.llvm.PlainTarget.ir;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.kiln.target.ElementType;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Stage;
import dev.kiln.target.spi.Serialized;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineTest {
    private static final String CALLS_TWICE = """
            define void @k(ptr %p) "kiln.kernel" {
              %v = load i32, ptr %p
              %r = call i32 @twice(i32 %v)
              store i32 %r, ptr %p
              ret void
            }
            declare i32 @twice(i32)
            """;

    private final PlainTarget target = new PlainTarget(PlainTarget.NVPTX);

    @Test
    void portableIrGetsTheTargetsDefinitions() {
        assertThat(target.assembly(ir(Inputs.text("portable-block-sum.ll")), ASSEMBLY))
                .contains(".entry block_sum", "%tid.x", "bar.sync")
                .doesNotContain("kiln");
    }

    @Test
    void aValueOfTwoRoundsAgoStartsDefined() {
        var module = ir("""
                define void @k(ptr %p) "kiln.kernel" {
                entry:
                  br label %round
                round:
                  %last = phi i32 [poison, %entry], [%new, %round]
                  %before = phi i32 [poison, %entry], [%last, %round]
                  %new = load volatile i32, ptr %p
                  %done = icmp eq i32 %new, 0
                  br i1 %done, label %end, label %round
                end:
                  store i32 %before, ptr %p
                  ret void
                }
                """);
        var optimised = new StringBuilder();
        target.compile(module, ASSEMBLY.withStageListener(Stage.OPTIMIZED, (_, _, code) -> optimised.append(code)));
        assertThat(optimised).containsPattern("phi i32 \\[ 0, %entry ], \\[ %last");
    }

    @Test
    void theTableHasParametersAndLaunchBounds() {
        KernelSignature kernel = target.compile(ir(Inputs.text("clang20-block-sum.ll")), ASSEMBLY)
                .kernels()
                .getFirst();
        assertThat(kernel).hasToString("block_sum(readonly ptr, ptr, i32)");
        assertThat(kernel.number(KernelSignature.MAX_THREADS)).hasValue(256);
    }

    @Test
    void valuesHaveTheirSizeAndAlignment() {
        var module = ir("""
                define void @k(i1 %a, half %b, {i8, double} %c, ptr byval({i32, i32}) align 16 %d, <4 x float> %e) "kiln.kernel" {
                  ret void
                }
                """);
        assertThat(target.compile(module, ASSEMBLY).kernels().getFirst())
                .hasToString("k(i1, f16, struct<i8, f64>, bytes<8, 16>, vector<4xf32>)");
    }

    /** The pipeline gives a parameter a layout only where LLVM's offsets, size and alignment are the same. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {i8, {i8, double}, i1}      | struct<i8, struct<i8, f64>, i1>
            {{i16, i8}, i8}             | struct<struct<i16, i8>, i8>
            {i32, {i16, i16}}           | struct<i32, i16, i16>
            {i8, <3 x float>, half}     | struct<i8, vector<3xf32>, f16>
            {double, <2 x float>}       | struct<f64, vector<2xf32>>
            ptr byval({i8, [7 x i8], {float, float}}) align 8 | struct<i8, vector<2xf32>>
            {i32, [4 x i8], double}     | bytes<16, 8>
            {i8, [3 x i8], {i32, i32}}  | bytes<12, 4>
            <{i8, i32}>                 | bytes<5, 1>
            {i32, [2 x i32]}            | bytes<12, 4>
            <16 x i1>                   | bytes<2, 2>
            """)
    void aggregatesHaveLlvmsLayout(String type, String parameter) {
        var module = ir("define void @k(" + type + " %a) \"kiln.kernel\" { ret void }");
        assertThat(target.compile(module, ASSEMBLY).kernels().getFirst()).hasToString("k(" + parameter + ")");
    }

    @Test
    void stagesAndStepsComeInOrder() {
        List<String> seen = new ArrayList<>();
        var options = ASSEMBLY.withTimeListener((step, _, _) -> seen.add(step));
        for (Stage stage : Stage.values()) {
            options =
                    options.withStageListener(stage, (s, _, text) -> seen.add(s + ":" + text.contains("kiln.barrier")));
        }
        target.compile(ir(Inputs.text("portable-block-sum.ll")), options);
        assertThat(seen)
                .containsExactly(
                        "input:true",
                        "parse",
                        "linked:true",
                        "link",
                        "optimized:false",
                        "optimize",
                        "isa:false",
                        "emit");
    }

    @Test
    void aLibraryGivesOnlyWhatIsCalledAndMayUseALaterOne() {
        var first = ir("""
                define i32 @twice(i32 %v) noinline { %r = call i32 @add(i32 %v, i32 %v) ret i32 %r }
                define void @unwanted() { call void @missing() ret void }
                declare i32 @add(i32, i32)
                declare void @missing()
                """);
        var second = ir("define i32 @add(i32 %a, i32 %b) { %r = add i32 %a, %b ret i32 %r }");
        assertThat(target.assembly(ir(CALLS_TWICE), ASSEMBLY.withLibraries(List.of(first, second))))
                .contains("twice", "shl.b32")
                .doesNotContain("unwanted", ".visible .func");
    }

    @Test
    void offloadBitcodeIsALibraryAndAnInput() {
        var offload = ASSEMBLY.withFormat(Format.OFFLOAD);
        byte[] library = target.compile(ir("define i32 @twice(i32 %v) { %r = mul i32 %v, 2 ret i32 %r }"), offload)
                .bytes();
        var linking = offload.withLibraries(List.of(KernelModule.of("bc", "lib.bc", library)));
        byte[] kernel = target.compile(ir(CALLS_TWICE), linking).bytes();
        assertThat(target.assembly(KernelModule.of("bc", "k.bc", kernel), ASSEMBLY))
                .contains(".entry k", "shl.b32");
    }

    @Test
    void boundsOfAModuleThatWasNotEmittedDoNotLeakIntoLaterOnes() {
        String bounded = Inputs.text("clang20-block-sum.ll");
        for (int i = 0; i < 20; i++) {
            target.compile(ir(bounded), ASSEMBLY.withFormat(Format.OFFLOAD));
            assertThat(target.assembly(ir(bounded.replace("\"maxntidx\", i32 256", "\"maxntidx\", i32 512")), ASSEMBLY))
                    .contains(".maxntid 512");
        }
    }

    @Test
    void namingAKernelDropsTheOthers() {
        var module =
                ir(CALLS_TWICE + "define void @other() \"kiln.kernel\" \"kiln.name\"=\"ns::fill<float>\" { ret void }");
        Serialized code = target.compile(module.withKernel("fill<float>"), ASSEMBLY);
        assertThat(code.kernels()).extracting(KernelSignature::symbol).containsExactly("other");
    }

    @Test
    void vendorMathIsLinkedTheSameFromTheFileAndFromMemory() {
        Path libdevice = Needs.cudaToolkit().resolve("nvvm/libdevice/libdevice.10.bc");
        var withMath = new PlainTarget(PlainTarget.NVPTX) {
            @Override
            protected void linkLibraries(IrModule module) {
                module.mapMath((name, type) -> "__nv_" + name + (type == ElementType.F32 ? "f" : ""));
                module.linkLibrary(libdevice, "__nvvm_reflect", Map.of("__CUDA_FTZ", 1));
            }
        };
        var module = ir("""
                define void @k(ptr %p, ptr %q) "kiln.kernel" {
                  %v = load <2 x half>, ptr %p
                  %e = call <2 x half> @llvm.exp.v2f16(<2 x half> %v)
                  store <2 x half> %e, ptr %p
                  %d = load double, ptr %q
                  %r = frem double %d, 3.0
                  store double %r, ptr %q
                  ret void
                }
                """);
        String ptx = withMath.assembly(module, ASSEMBLY);
        assertThat(ptx).contains("ex2.approx.ftz.f32").doesNotContain(".extern", "cvt.rzi.f64.f64");
        assertThat(withMath.assembly(module, ASSEMBLY)).isEqualTo(ptx);
    }

    @Test
    void stackAndStructsMoveToWhereAmdWantsThem() {
        var module = ir("""
                define i32 @pick(ptr byval([4 x i32]) %a, i32 %i) noinline {
                  %at = getelementptr i32, ptr %a, i32 %i
                  %v = load i32, ptr %at
                  store i32 0, ptr %at
                  ret i32 %v
                }
                define void @k(ptr byval([4 x i32]) align 4 %a, i32 %i, ptr %out) "kiln.kernel" {
                  %slot = alloca i32
                  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
                  store i32 %i, ptr %slot
                  %j = load i32, ptr %slot
                  %v = call i32 @pick(ptr byval([4 x i32]) %a, i32 %j)
                  store i32 %v, ptr %out
                  ret void
                }
                """);
        List<String> linked = new ArrayList<>();
        var options = ASSEMBLY.withStageListener(Stage.LINKED, (_, _, text) -> linked.add(text));
        for (int level : new int[] {0, 3}) {
            assertThat(new PlainTarget(PlainTarget.AMDGPU).assembly(module, options.withOptLevel(level)))
                    .containsPattern("\\.size: +16\\s+\\.value_kind: +by_value");
        }
        assertThat(linked.getFirst())
                .contains("ptr addrspace(4) byref([4 x i32])", "addrspace(5)")
                .doesNotContain("byval");
    }

    @Test
    void aModuleCannotBeUsedAfterItsCompile() {
        List<IrModule> kept = new ArrayList<>();
        var keeping = new PlainTarget(PlainTarget.NVPTX) {
            @Override
            protected void lower(IrModule module) {
                kept.add(module);
            }
        };
        keeping.compile(ir(Inputs.text("portable-block-sum.ll")), ASSEMBLY);
        assertThatIllegalStateException().isThrownBy(kept.getFirst()::text);
    }

    @Test
    void thePresetsProgramsStart() {
        assertThat(Run.of(LlvmTools.lld(ASSEMBLY), "--version").output()).contains("LLD 20.1.7");
        assertThat(Run.of(LlvmTools.clang(ASSEMBLY), "--version").output()).contains("clang version 20.1.7");
    }
}
