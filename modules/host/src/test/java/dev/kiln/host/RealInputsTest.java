package dev.kiln.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Inputs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RealInputsTest {
    @ParameterizedTest
    @CsvSource({
        "portable-block-sum.ll, 3",
        "portable-block-sum.ll, 0",
        "clang20-block-sum.ll, 3",
        "clang22-block-sum.ll, 1"
    })
    void blockSumsWithARaggedLastBlock(String file, int level) {
        int n = 100_003;
        float[] values = new float[n];
        float[] expected = new float[Math.ceilDiv(n, 256)];
        for (int i = 0; i < n; i++) {
            values[i] = i % 101 - 50;
            expected[i / 256] += Math.abs(values[i]);
        }
        var object =
                Host.compile(KernelModule.of("ll", file, Inputs.bytes(file)), TargetAttribute.parse("host,O=" + level));
        assertThat(object.kernels().getFirst().number(KernelSignature.SHARED_BYTES))
                .hasValue(1024);
        assertThat(object.kernels().getFirst().parameters().getFirst().isReadOnly())
                .isTrue();
        try (var device = Host.open(32);
                var x = device.upload(values);
                var sums = device.allocate(ElementType.F32, expected.length)) {
            device.kernel(Host.binary(object))
                    .launch(Grid.blocks(expected.length).withBlock(256), x, sums, n);
            assertThat(sums.toFloatArray()).isEqualTo(expected);
        }
    }

    @Test
    void mlirOutputWithMemrefsAndLibdevice() {
        var module = KernelModule.of("ll", "gelu.ll", Inputs.bytes("mlir22-gelu.ll"))
                .withSignature("i64, memref<?xf32>, memref<?xf32>");
        float[] values = new float[1000];
        float[] expected = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = (i - 500) / 100f;
            expected[i] = (float) (values[i] * Math.exp(Math.tanh(values[i])));
        }
        try (var device = Host.open(32);
                var in = device.upload(values);
                var out = device.allocate(ElementType.F32, values.length)) {
            device.kernel(Host.binary(Host.compile(module, device.target())))
                    .launch(Grid.cover(values.length), (long) values.length, in, out);
            assertThat(out.toFloatArray()).containsExactly(expected, within(1e-5f));
        }
    }
}
