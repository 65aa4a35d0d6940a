package dev.kiln.nvptx;

import static dev.kiln.nvptx.Compiles.kernel;
import static dev.kiln.nvptx.Compiles.ptx;
import static dev.kiln.nvptx.Compiles.ptxas;
import static dev.kiln.nvptx.Compiles.withToolkit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.KernelModule;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FloatingPointTest {
    private static final String ARITHMETIC = """
            %a = load volatile float, ptr %p
            %b = load volatile float, ptr %p
            %product = fmul float %a, %b
            %sum = fadd float %product, %a
            store volatile float %sum, ptr %p
            %quotient = fdiv float %a, %b
            store volatile float %quotient, ptr %p
            %root = call float @llvm.sqrt.f32(float %a)
            store volatile float %root, ptr %p
            """;

    @TempDir
    Path folder;

    private static KernelModule calling(String function) {
        return Compiles.ir("""
                declare float @NAME(float)
                define void @k(ptr %p) "kiln.kernel" {
                  %x = load float, ptr %p
                  %y = call float @NAME(float %x)
                  %z = fdiv float %y, %x
                  store float %z, ptr %p
                  ret void
                }
                """.replace("NAME", function));
    }

    @Test
    void isIeeeByDefault() {
        // The assembler never fuses an instruction that names its rounding.
        assertThat(ptx(kernel(ARITHMETIC), "sm_90"))
                .contains("mul.rn.f32", "add.rn.f32", "div.rn.f32", "sqrt.rn.f32")
                .doesNotContain("fma", "approx", "ftz");
    }

    @Test
    void fusesWhereTheIrAsks() {
        String contracted = ARITHMETIC.replace("fmul", "fmul contract").replace("fadd", "fadd contract");
        assertThat(ptx(kernel(contracted), "sm_90")).contains("fma.rn.f32", "div.rn.f32");
    }

    @Test
    void fastAndFtzTakeEffectApart() {
        assertThat(ptx(kernel(ARITHMETIC), "sm_90,fast"))
                .contains("fma.rn.f32", "div.approx.f32", "sqrt.approx.f32")
                .doesNotContain("ftz");
        assertThat(ptx(kernel(ARITHMETIC), "sm_90,ftz"))
                .contains("mul.rn.ftz.f32", "div.rn.ftz.f32", "sqrt.rn.ftz.f32")
                .doesNotContain("approx");
        assertThat(ptx(kernel(ARITHMETIC), "sm_90")).doesNotContain("approx", "ftz");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_90,O=0", "sm_90,O=3"})
    void libdeviceFollowsTheFlags(String target) {
        KernelModule root = calling("__nv_sqrtf");
        assertThat(ptx(root, target, withToolkit())).contains("sqrt.rn.f32").doesNotContain("approx", "ftz");
        assertThat(ptx(root, target + ",ftz", withToolkit()))
                .contains("sqrt.rn.ftz.f32", "div.rn.ftz.f32")
                .doesNotContain("sqrt.rn.f32");
        assertThat(ptx(root, target + ",fast", withToolkit())).contains("sqrt.approx.f32", "div.approx.f32");
        assertThat(ptx(calling("llvm.sin.f32"), target, withToolkit())).doesNotContain("sin.approx");
        assertThat(ptx(calling("llvm.sin.f32"), target + ",fast", withToolkit()))
                .contains("sin.approx.f32");
    }

    @ParameterizedTest
    @ValueSource(strings = {"float", "double", "half"})
    void everyMathIntrinsicAssembles(String type) throws IOException {
        var body = new StringBuilder("%x = load volatile T, ptr %p\n%y = load volatile T, ptr %p\n");
        body.append("%n = load volatile i32, ptr %p\n%rem = frem T %x, %y\nstore volatile T %rem, ptr %p\n");
        String unary = "sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 sqrt fabs floor ceil"
                + " trunc rint nearbyint round roundeven";
        for (String name : List.of(unary.split(" "))) {
            body.append(call(name, "", "T %x"));
        }
        for (String name : List.of("pow", "atan2", "minnum", "maxnum", "minimum", "maximum", "copysign")) {
            body.append(call(name, "", "T %x, T %y"));
        }
        body.append(call("powi", ".i32", "T %x, i32 %n")).append(call("ldexp", ".i32", "T %x, i32 %n"));
        body.append("%both = call {T, T} @llvm.sincos.S(T %x)\nstore volatile {T, T} %both, ptr %p\n");
        for (String name : List.of("lround", "llround", "lrint", "llrint")) {
            body.append("%" + name + " = call i64 @llvm." + name + ".i64.S(T %x)\n");
            body.append("store volatile i64 %" + name + ", ptr %p\n");
        }
        String suffix = type.equals("float") ? "f32" : type.equals("double") ? "f64" : "f16";
        String ptx = ptx(kernel(body.toString().replace("T", type).replace("S", suffix)), "sm_75", withToolkit());
        assertThat(ptx).doesNotContain(".extern");
        assertThat(ptxas(ptx, "sm_75", folder).status()).isZero();
    }

    private static String call(String name, String overload, String arguments) {
        return "%" + name + " = call T @llvm." + name + ".S" + overload + "(" + arguments + ")\nstore volatile T %"
                + name + ", ptr %p\n";
    }
}
