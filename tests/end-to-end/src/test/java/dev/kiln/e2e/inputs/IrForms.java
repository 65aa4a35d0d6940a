package dev.kiln.e2e.inputs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceModule;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Less usual IR, with the results that every device must give. */
abstract class IrForms {
    static final KernelModule SHARED_PARAMETERS = KernelModule.of("ll", "local.ll", """
            declare i32 @kiln.thread_id.x()
            declare void @kiln.barrier()
            define spir_kernel void @k(ptr addrspace(3) noalias align 4 %a, ptr addrspace(1) %out, ptr addrspace(3) noalias align 4 %b) {
              %t = call i32 @kiln.thread_id.x()
              %mine = getelementptr i32, ptr addrspace(3) %a, i32 %t
              %also = getelementptr i32, ptr addrspace(3) %b, i32 %t
              %big = mul i32 %t, 100
              store i32 %t, ptr addrspace(3) %mine
              store i32 %big, ptr addrspace(3) %also
              call void @kiln.barrier()
              %u = sub i32 63, %t
              %theirs = getelementptr i32, ptr addrspace(3) %a, i32 %u
              %x = load i32, ptr addrspace(3) %theirs
              %y = load i32, ptr addrspace(3) %also
              %sum = add i32 %x, %y
              %slot = getelementptr i32, ptr addrspace(1) %out, i32 %t
              store i32 %sum, ptr addrspace(1) %slot
              ret void
            }
            """);

    abstract Device open();

    static KernelModule saturating(String operation, int width) {
        return KernelModule.of("ll", "wide.ll", """
                declare i32 @kiln.thread_id.x()
                define void @k(ptr %in, ptr %out) "kiln.kernel" {
                  %t = call i32 @kiln.thread_id.x()
                  %from = getelementptr <2 x double>, ptr %in, i32 %t
                  %x = load <2 x double>, ptr %from
                  %pair = call <2 x iN> @llvm.OP.sat.v2iN.v2f64(<2 x double> %x)
                  %first = extractelement <2 x iN> %pair, i32 0
                  %last = extractelement <2 x double> %x, i32 1
                  %second = call iN @llvm.OP.sat.iN.f64(double %last)
                  %to = getelementptr [2 x i128], ptr %out, i32 %t
                  %next = getelementptr i128, ptr %to, i32 1
                  store iN %first, ptr %to
                  store iN %second, ptr %next
                  ret void
                }
                """.replace("OP", operation).replace("iN", "i" + width));
    }

    @Test
    void parametersInSharedMemoryPointIntoItsDynamicPart() {
        try (Device device = open();
                Buffer out = device.allocate(ElementType.I32, 64)) {
            device.kernel(SHARED_PARAMETERS).launch(Grid.blocks(1).withBlock(64).withSharedBytes(512), out, 256);

            assertThat(out.toIntArray())
                    .isEqualTo(IntStream.range(0, 64).map(t -> 63 - t + 100 * t).toArray());
        }
    }

    @ParameterizedTest
    @CsvSource({"fptosi, 128", "fptoui, 128", "fptosi, 96", "fptoui, 72"})
    void wideConversionsSaturate(String operation, int width) {
        double[] values = {
            0.9,
            -0.9,
            -1,
            12345.6,
            0x1.8p64,
            -0x1.8p70,
            0x1p71,
            0x1p72,
            0x1p95,
            -0x1p95,
            Math.nextDown(0x1p127),
            0x1p127,
            -0x1p127,
            Math.nextDown(0x1p128),
            0x1p128,
            -1e300,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.NaN,
            Double.NaN
        };
        boolean signed = operation.equals("fptosi");
        BigInteger limit = BigInteger.ONE.shiftLeft(signed ? width - 1 : width);
        try (Device device = open();
                Buffer in = device.upload(values);
                Buffer out = device.upload(new long[2 * values.length])) {
            device.kernel(saturating(operation, width)).launch(Grid.blocks(1).withBlock(values.length / 2), in, out);

            long[] words = out.toLongArray();
            for (int i = 0; i < values.length; i++) {
                BigInteger expected = new BigDecimal(Double.isNaN(values[i]) ? 0 : Math.clamp(values[i], -1e300, 1e300))
                        .toBigInteger()
                        .min(limit.subtract(BigInteger.ONE))
                        .max(signed ? limit.negate() : BigInteger.ZERO)
                        .mod(BigInteger.ONE.shiftLeft(width));
                assertThat(new long[] {words[2 * i], words[2 * i + 1]})
                        .as("%s", values[i])
                        .containsExactly(
                                expected.longValue(),
                                expected.shiftRight(Long.SIZE).longValue());
            }
        }
    }

    @Test
    void newerAtomicsKeepNanAndOrderZeros() {
        var module = KernelModule.of("ll", "newer.ll", """
                declare i32 @kiln.thread_id.x()
                declare i32 @llvm.clmul.i32(i32, i32)
                define void @k(ptr %cells, ptr %out) "kiln.kernel" {
                  %t = call i32 @kiln.thread_id.x()
                  %x = sitofp i32 %t to float
                  %p1 = getelementptr float, ptr %cells, i32 1
                  %p2 = getelementptr float, ptr %cells, i32 2
                  %a = atomicrmw fmaximum ptr %cells, float %x monotonic, align 4
                  %b = atomicrmw fmaximum ptr %p1, float %x syncscope("agent") seq_cst
                  %c = atomicrmw fminimum ptr %p2, float -0.0 monotonic, align 4
                  %square = call i32 @llvm.clmul.i32(i32 %t, i32 %t)
                  %slot = getelementptr i32, ptr %out, i32 %t
                  store i32 %square, ptr %slot
                  ret void
                }
                """);
        try (Device device = open();
                Buffer cells = device.upload(new float[] {-5, Float.NaN, 0});
                Buffer out = device.allocate(ElementType.I32, 64)) {
            device.kernel(module).launch(Grid.blocks(1).withBlock(64), cells, out);

            assertThat(Arrays.toString(cells.toFloatArray())).isEqualTo("[63.0, NaN, -0.0]");
            // A square without carries spreads the bits.
            assertThat(out.toIntArray())
                    .isEqualTo(IntStream.range(0, 64)
                            .map(t -> Integer.expand(t, 0x555))
                            .toArray());
        }
    }

    /** Runs what clang makes of variables in namespaces, and of static and const ones. */
    void checkCppVariables(KernelModule source) {
        try (Device device = open();
                DeviceModule module = device.load(source);
                Buffer out = device.allocate(ElementType.I32, 2)) {
            assertThat(module.global("fir::c", ElementType.I32).toIntArray()).containsExactly(1, 2);
            assertThat(module.global("weights", ElementType.I32).toIntArray()).containsExactly(30, 40);
            module.global("fir::c", ElementType.I32).fill(5);
            module.global("::fir::inner::bias", ElementType.I32).fill(600);
            module.global("scale", ElementType.I32).fill(7000);
            module.kernel("k").launch(Grid.blocks(1).withBlock(2), out);

            assertThat(out.toIntArray()).containsExactly(7635, 7645);
            assertThatThrownBy(() -> module.global("c", ElementType.I32)).hasMessageContainingAll("'c'", "namespace");
        }
    }

    @Test
    void variablesAreFoundByTheirCppNames() {
        checkCppVariables(KernelModule.of("ll", "names.ll", """
                @_ZN3fir1cE = addrspace(4) externally_initialized constant [2 x i32] [i32 1, i32 2]
                @_ZN3fir5innerL4biasE = internal addrspace(1) global i32 0
                @_ZL7weights = internal addrspace(4) constant [2 x i32] [i32 30, i32 40]
                @_ZL5scale = internal addrspace(4) externally_initialized constant i32 1
                declare i32 @kiln.thread_id.x()
                define void @k(ptr %out) "kiln.kernel" {
                  %t = call i32 @kiln.thread_id.x()
                  %pc = getelementptr i32, ptr addrspace(4) @_ZN3fir1cE, i32 %t
                  %pw = getelementptr i32, ptr addrspace(4) @_ZL7weights, i32 %t
                  %c = load i32, ptr addrspace(4) %pc
                  %w = load i32, ptr addrspace(4) %pw
                  %b = load i32, ptr addrspace(1) @_ZN3fir5innerL4biasE
                  %s = load i32, ptr addrspace(4) @_ZL5scale
                  %cw = add i32 %c, %w
                  %bs = add i32 %b, %s
                  %sum = add i32 %cw, %bs
                  %slot = getelementptr i32, ptr %out, i32 %t
                  store i32 %sum, ptr %slot
                  ret void
                }
                """));
    }
}
