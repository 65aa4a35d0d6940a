package dev.kiln.nvptx;

import static dev.kiln.nvptx.Compiles.ir;
import static dev.kiln.nvptx.Compiles.kernel;
import static dev.kiln.nvptx.Compiles.ptx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Valid IR that LLVM's back end, left to itself, gets wrong, gives up on, or crashes on. */
class UnusualIrTest {
    private static KernelModule with(String globals, String body) {
        return ir(globals + "\n" + kernel(body).text());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sm_90 | atomicrmw add ptr %p, i32 1 monotonic                      | atom
            sm_90 | atomicrmw add ptr %p, i32 1 acquire                        | atom fence.acq_rel.gpu
            sm_90 | atomicrmw add ptr %p, i32 1 release                        | fence.acq_rel.gpu atom
            sm_90 | atomicrmw add ptr %p, i32 1 seq_cst                        | fence.sc.gpu atom fence.acq_rel.gpu
            sm_90 | atomicrmw add ptr addrspace(3) @s, i32 1 acq_rel           | fence.acq_rel.cta atom fence.acq_rel.cta
            sm_90 | cmpxchg ptr %p, i32 0, i32 1 release acquire               | fence.acq_rel.gpu atom fence.acq_rel.gpu
            sm_90 | atomicrmw add ptr %p, i32 1 syncscope("workgroup") acquire | atom fence.acq_rel.cta
            sm_60 | atomicrmw add ptr %p, i32 1 acquire                        | atom membar.gl
            sm_90 | fence syncscope("agent") seq_cst                           | fence.sc.gpu
            sm_90 | fence syncscope("singlethread") acq_rel                    | fence.acq_rel.cta
            sm_90 | fence syncscope("cluster") acq_rel                         | fence.acq_rel.cluster
            sm_80 | fence syncscope("cluster") acq_rel                         | fence.acq_rel.gpu
            sm_90 | fence syncscope("unheard-of") acq_rel                      | fence.acq_rel.sys
            """)
    void atomicsKeepTheirOrderAndScope(String chip, String instruction, String expected) {
        String code = ptx(with("@s = addrspace(3) global i32 undef", instruction), chip);
        assertThat(Pattern.compile("\\batom\\b|(fence|membar)[.\\w]+")
                        .matcher(code)
                        .results()
                        .map(MatchResult::group)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [2 x <3 x i8>] [<3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>]  | .align 4 .b8 v[8] = {1, 2, 3, 0, 4, 5, 6}
            {i8, <3 x i16>, i8} {i8 1, <3 x i16> <i16 2, i16 3, i16 4>, i8 5} | v[24] = {1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 3, 0, 4, 0, 0, 0, 5}
            [2 x i24] [i24 1, i24 70000]                                              | v[8] = {1, 0, 0, 0, 112, 17, 1}
            """)
    void initialValuesKeepTheirPadding(String value, String bytes) {
        assertThat(ptx(with("@v = global " + value, "store ptr @v, ptr %p"), "sm_90"))
                .contains(bytes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @v = global [1 x fp128] [fp128 0xL00000000000000003FFF000000000000] | variable v has an initial value of type fp128
            @v = global <2 x i1> <i1 true, i1 true>                             | variable v has an initial value of type <2 x i1>
            define i256 @v(i256 %a) { ret i256 %a }                             | v passes a value of type i256
            define void @v({i8, fp128} %a) { ret void }                         | v passes a value of type fp128
            define ptx_kernel void @v(<4 x i1> %a) { ret void }                 | v passes a value of type <4 x i1>
            define ptx_kernel void @v(i24 %a) { ret void }                      | v passes a value of type i24
            """)
    void whatCannotBeLaidOutIsRefused(String definition, String message) {
        assertThatThrownBy(() -> ptx(with(definition, "store ptr @v, ptr %p"), "sm_90"))
                .isExactlyInstanceOf(CompileException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            float  | call float @llvm.canonicalize.f32(float %a)              | float  | setp.equ.ftz.f32
            double | call double @llvm.minimumnum.f64(double %a, double 1.0)  | double | min.f64
            float  | call float @llvm.maximumnum.f32(float %a, float 1.0)     | float  | max.ftz.f32
            i128   | sitofp i128 %a to double                                 | double | clz.b64
            float  | fptoui float %a to i128                                  | i128   | cvt.rzi.u64.f64
            """)
    void rareOperationsAreWrittenOut(String from, String operation, String to, String instruction) {
        String body = "%a = load " + from + ", ptr %p\n%r = " + operation + "\nstore " + to + " %r, ptr %p";
        assertThat(ptx(kernel(body), "sm_90,ftz")).contains(instruction).doesNotContain("call");
    }

    /** At level 0 nothing folds the conversion before it is written out, and the back end then folds what was written. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "5",
                "-18446744073709551617",
                "1267650600228229542234191560704",
                "1267650600228229542234191560705",
                "1267650675786093127411026624513",
                "-170141183460469231731687303715884105728",
                "99999999999999999999999999999999999999"
            })
    void wideIntegersConvertAsOnTheJvm(String digits) {
        var value = new BigInteger(digits);
        long bits = Double.doubleToLongBits(value.doubleValue());
        assertThat(unoptimized("sitofp i128 " + digits + " to double", "double"))
                .contains(", " + bits + ";");
        assertThat(unoptimized("sitofp i128 " + digits + " to float", "float"))
                .contains(", " + Float.floatToIntBits(value.floatValue()) + ";");
        BigInteger back = new BigDecimal(value.doubleValue()).toBigInteger();
        assertThat(unoptimized("fptosi double 0x" + Long.toHexString(bits) + " to i128", "i128"))
                .contains(
                        ", " + back.longValue() + ";",
                        ", " + back.shiftRight(Long.SIZE).longValue() + ";");
    }

    private static String unoptimized(String operation, String type) {
        return ptx(kernel("%r = " + operation + "\nstore " + type + " %r, ptr %p"), "sm_90,O=0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_90", "sm_90,O=0"})
    void aliasesStandForWhatTheyName(String target) {
        String globals = """
                @v = global i32 0
                @other = alias i32, ptr @v
                @weak = weak_odr alias void (ptr), ptr @f
                define void @f(ptr %to) { store i32 7, ptr %to ret void }
                """;
        assertThat(ptx(with(globals, "call void @weak(ptr @other)"), target))
                .contains(" v")
                .doesNotContain("other", ".alias");
    }

    @Test
    void anAllocaInAmdsAddressSpaceIsNotConvertedTwice() {
        String code = ptx(kernel("""
                %a = alloca [8 x i32], addrspace(5)
                %i = load i32, ptr %p
                %at = getelementptr i32, ptr addrspace(5) %a, i32 %i
                store volatile i32 1, ptr addrspace(5) %at
                """), "sm_90");
        assertThat(code).contains("st.local").doesNotContain("cvta.local.u64 \t%rd");
    }

    @Test
    void aPackedPointerRaisesTheVersion() {
        String globals = "@h = global i32 3\n@v = global <{i8, ptr}> <{i8 1, ptr @h}>";
        assertThat(ptx(with(globals, "store ptr @v, ptr %p"), "sm_75")).contains(".version 7.1");
    }

    @Test
    void aLibraryMayOfferAnAlias() {
        KernelModule library = ir("""
                @other = weak_odr alias void (ptr), ptr @f
                define void @f(ptr %to) { store i32 77, ptr %to ret void }
                """);
        var options = CompileOptions.defaults().withLibraries(List.of(library));
        assertThat(ptx(with("declare void @other(ptr)", "call void @other(ptr %p)"), "sm_90", options))
                .contains(", 77;")
                .doesNotContain("other");
    }

    @Test
    void aStackProtectorIsDropped() {
        String text =
                "define ptx_kernel void @k(ptr %p) sspreq { %a = alloca [64 x i8] store ptr %a, ptr %p ret void }";
        assertThat(ptx(ir(text), "sm_90")).contains(".entry k").doesNotContain("stack_chk");
    }
}
