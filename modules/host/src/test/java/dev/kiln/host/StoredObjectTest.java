package dev.kiln.host;

import static dev.kiln.host.Host.each;
import static dev.kiln.host.Host.kernelText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.runtime.Grid;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;

class StoredObjectTest {
    private static final GpuObject PLAIN = Host.compile(kernelText("store i32 %t, ptr %mine", ""));

    private static int[] run(int subgroupSize, GpuObject... objects) {
        var stored =
                GpuBinary.fromBytes(GpuBinary.of("stored", List.of(objects)).toBytes());
        try (var device = Host.open(subgroupSize);
                var data = device.upload(new int[70])) {
            device.kernel(stored).launch(Grid.blocks(1).withBlock(70), data);
            return data.toIntArray();
        }
    }

    @Test
    void theSubgroupSizeMattersOnlyToCodeThatUsesIt() {
        assertThat(run(64, PLAIN)).isEqualTo(each(70, i -> i));
        GpuObject lanes = Host.compile(kernelText("%lane = call i32 @kiln.lane_id()\nstore i32 %lane, ptr %mine", ""));
        assertThat(run(32, lanes)).isEqualTo(each(70, i -> i % 32));
        assertThatThrownBy(() -> run(64, lanes)).hasMessageContainingAll("subgroup size of 32", "subgroup-size=64");
    }

    @Test
    void anObjectForAnotherMachineIsPassedOver() {
        GpuObject newer = PLAIN.withProperties(Map.of("cpu", "future", "cpu-features", "+avx4096"));
        assertThatThrownBy(() -> run(32, newer)).hasMessageContainingAll("future", "+avx4096");
        assertThatThrownBy(() -> run(32, PLAIN.withProperties(Map.of("triple", "riscv64-linux"))))
                .hasMessageContaining("riscv64-linux");
        assertThat(run(32, newer, PLAIN)).isEqualTo(each(70, i -> i));
    }

    @Test
    @EnabledOnOs(architectures = "amd64", disabledReason = "only x86-64 has baseline chips")
    void aBaselineServesWhereNativeCodeDoesNot() {
        var module = KernelModule.of("ll", "test.ll", kernelText("store i32 7, ptr %mine", ""));
        GpuObject baseline = Host.compile(module, TargetAttribute.parse("host:x86-64-v2"));
        assertThat(run(32, baseline, PLAIN)).isEqualTo(each(70, i -> i));
        assertThat(run(32, PLAIN.withProperties(Map.of("cpu-features", "+avx4096")), baseline))
                .containsOnly(7);
    }

    @Test
    void aTruncatedObjectIsRefused() {
        byte[] half = Arrays.copyOf(PLAIN.bytes(), PLAIN.size() / 2);
        var cut = GpuObject.of(PLAIN.target(), PLAIN.format(), half, PLAIN.kernels());
        assertThatThrownBy(() -> run(32, cut.withProperties(PLAIN.properties())))
                .isInstanceOf(KilnException.class)
                .hasMessageContaining("truncated");
    }
}
