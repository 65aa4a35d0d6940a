package dev.kiln.e2e.javakernels;

import static dev.kiln.e2e.javakernels.OtherTargetsTest.compile;
import static dev.kiln.e2e.javakernels.OtherTargetsTest.options;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.Target;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which code each target and chip gets for a method that carries several, and the errors for bad code. */
class TargetCodeCompileTest {
    private static final KernelModule MIXED = KernelModule.ofMethod(TargetCodeTest.class, "kernel", "([J[J[J)V");

    private static String assembly(KernelModule module, String target) {
        return new String(compile(module, target, Format.ASSEMBLY).bytes(), UTF_8);
    }

    /** The annotated method is on line 3, after one whose code is good. */
    private static KernelModule source(String elements) {
        return KernelModule.of("java", "K.java", """
                import dev.kiln.gpu.*; class K {
                @TargetCode(target = "nvptx", assembly = "brev.b32 $0, $1;", constraints = "=r,r") static int good(int x) { return Integer.reverse(x); }
                @TargetCode(%s) static int f(int x) { return x; }
                static void kernel(int[] a) { a[Gpu.globalIdX()] = f(good(a[0])); } }""".formatted(elements.replace('\'', '"')));
    }

    @ParameterizedTest
    @CsvSource({
        "sm_60, dp2a, false",
        "sm_61, dp2a, true",
        "sm_90a, dp2a, true",
        "sm_60, mul24.lo.u32, true",
        "gfx942:xnack-, v_mul_u32_u24_e64, true",
        "gfx908, v_mul_u32_u24_e64, false",
        "gfx1100, v_mul_u32_u24, true"
    })
    void aChipGetsTheFirstCodeThatFits(String chip, String instruction, boolean used) {
        assertThat(assembly(MIXED, chip).contains(instruction)).isEqualTo(used);
    }

    @ParameterizedTest
    @CsvSource({"gfx9-generic, false", "gfx950, false", "gfx1030, true", "gfx11-generic, true"})
    void aFamilyIsAsOldAsItsOldestChip(String chip, boolean used) {
        var module = source(
                "target = 'rocdl', minChip = 'gfx1030', assembly = 'v_mov_b32 $0, $1 ; mine', constraints = '=v,v'");
        assertThat(assembly(module, chip).contains("; mine")).isEqualTo(used);
    }

    @ParameterizedTest
    @CsvSource({"sm_90", "gfx942", "gfx1100"})
    void theAssemblersTakeIt(String chip) {
        assertThat(compile(MIXED, chip, Format.BINARY).kernels()).hasSize(1);
    }

    @Test
    void nothingIsLeftOfAJavaBodyThatIsReplaced() {
        var sums = KernelModule.ofMethod(TargetCodeTest.class, "sums", "([I)V");
        assertThat(assembly(sums, "sm_80")).contains("redux.sync").doesNotContain("shfl", "vote");
        assertThat(assembly(sums, "sm_75")).contains("shfl").doesNotContain("redux");
        assertThat(compile(sums, "sm_80", Format.BINARY).kernels()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 2"})
    void onlyCodeWithoutSideEffectsIsMerged(boolean sideEffects, int copies) {
        var module = KernelModule.of("java", "K.java", """
                class K {
                    @dev.kiln.gpu.TargetCode(target = "nvptx", assembly = "mov.u32 $0, %%clock;", constraints = "=r", sideEffects = %b)
                    static int clock() { return 0; }
                    static void kernel(int[] a) { a[0] = clock() + clock(); }
                }""".formatted(sideEffects));
        assertThat(assembly(module, "sm_90").lines().filter(line -> line.contains("%clock")))
                .hasSize(copies);
    }

    @Test
    void theTextOfTheModuleHoldsOnlyTheJavaBodies() {
        // A target that does not build on LlvmTarget sees nothing else.
        Target nvptx = first(Target.class, "NvptxTarget");
        String text = first(Frontend.class, "JavaFrontend")
                .translate(MIXED, nvptx, TargetAttribute.parse("sm_90"), CompileOptions.defaults())
                .module()
                .text();
        assertThat(assembly(KernelModule.of("ll", "plain.ll", text), "sm_90")).doesNotContain("dp2a", "mul24");
    }

    private static <S> S first(Class<S> service, String name) {
        return ServiceLoader.load(service).stream()
                .filter(provider -> provider.type().getSimpleName().equals(name))
                .findFirst()
                .orElseThrow()
                .get();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sm_90  | target = 'nvptx', assembly = 'frob.b32 $0, $1;', constraints = '=r,r'        | frob
            sm_90  | target = 'nvptx', assembly = '{ mov.b32 $0, $1;', constraints = '=r,r'       | unclosed brace
            sm_90  | target = 'nvptx', assembly = 'mov.b32 $0, $7;', constraints = '=r,r'         | $7
            sm_90  | target = 'nvptx', assembly = 'mov.b32 $0, $1;', constraints = '=v,v'         | constraint 'v'
            sm_90  | target = 'nvptx', assembly = 'mov.b32 $0, $1;'                               | output
            sm_75  | target = 'nvptx', assembly = 'redux.sync.add.s32 $0, $1, -1;', constraints = '=r,r' | sm_80
            gfx942 | target = 'rocdl', assembly = 'v_frob $0, $1', constraints = '=v,v'           | invalid instruction
            gfx942 | target = 'rocdl', ir = '\\ndefine i32 @f(i32 %x) { ret i32 %y }'             | line 2 of its IR
            gfx942 | target = 'rocdl', ir = 'define i64 @f(i32 %x) { ret i64 0 }'                 | must define @f as 'i32 (i32)'
            gfx942 | target = 'rocdl', ir = 'declare i32 @f(i32)'                                 | must define @f
            host   | target = 'host', ir = 'declare i32 @g() define i32 @f(i32 %x) { %y = call i32 @g() ret i32 %y }' | undefined
            gfx942 | target = 'rocdl', ir = 'declare i32 @llvm.nvvm.prmt(i32, i32, i32) define i32 @f(i32 %x) { %y = call i32 @llvm.nvvm.prmt(i32 %x, i32 1, i32 2) ret i32 %y }' | another back end
            sm_90  | target = 'nvptx', minChip = 'sm_99', ir = 'x'                                | unknown chip 'sm_99'
            sm_90  | target = 'nvptx', assembly = 'x', constraints = '=m,r'                       | '=m' is not for a result
            sm_90  | target = 'nvptx', assembly = 'mov.b32 %0, %1;', constraints = '=r,r'         | $0, not %0
            host   | target = 'host', assembly = 'movl $1, $0', constraints = '=r,r'              | no inline assembly
            host   | target = 'nvptx'                                                             | either assembly or ir
            host   | target = 'nvptx', ir = 'x', constraints = 'r'                                | has no constraints
            """)
    void badCodeIsOneErrorAtItsMethod(String target, String elements, String reason) {
        var options = options(target, Format.BINARY);
        assertThatThrownBy(() -> Kiln.compiler().compile(source(elements), TargetAttribute.parse(target), options))
                .isInstanceOfSatisfying(
                        CompileException.class,
                        failure -> assertThat(failure.diagnostics())
                                .singleElement()
                                .asString()
                                .startsWith("K.java:3: ")
                                .contains(reason));
    }

    @Test
    void aMethodOfTheWrongKindIsRefused() {
        var module = KernelModule.of("java", "K.java", """
                import dev.kiln.gpu.*; class K { record P(int x) {}
                @TargetCode(target = "host", ir = "x") static int f(P p) { return p.x(); }
                @TargetCode(target = "host", ir = "x") static void kernel(int[] a) { a[Gpu.globalIdX()] = f(new P(1)); } }""");
        assertThatThrownBy(() -> compile(module, "host", Format.BINARY))
                .hasMessageContainingAll("K.java:2: a method with @TargetCode is static", "K.java:3: a kernel's own");
    }

    @Test
    void anErrorInAssemblyNamesNoLineOfIr() {
        assertThatThrownBy(() -> compile(
                        source("target = 'nvptx', assembly = 'mov.b32 $0, 1;', constraints = '=r'"),
                        "sm_90",
                        Format.ASSEMBLY))
                .hasMessageContaining("number of input constraints")
                .hasMessageNotContaining("of its IR");
    }

    @ParameterizedTest
    @CsvSource({"sm_90, sm_90, nvptx", "cuda, sm_90, nvptx", "HIP, gfx942, rocdl"})
    void aChipOrADriverInThePlaceOfTheTargetGetsAWarning(String written, String chip, String meant) {
        assertThat(compile(source("target = '" + written + "', ir = 'x'"), chip, Format.ASSEMBLY)
                        .warnings())
                .singleElement()
                .asString()
                .contains("K.java:3", "Write \"" + meant + "\"");
    }
}
