package dev.kiln.e2e.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.TensorMap;
import dev.kiln.target.KernelModule;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SamplesOnHostTest extends SampleResults {
    @Override
    Device open() {
        return Kiln.device("host");
    }

    @Test
    void theHostHasNoTensorMaps() {
        assertThatThrownBy(() -> TensorMap.of(ramp(64, 1), 8)).hasMessageContaining("has no tensor maps");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ANY, names = "CLANG_22_AMD.*")
    void newerIrForAmdSumsBlocks(Sample sample) {
        checkBlockSums(sample);
    }

    @Test
    void printfPrints() {
        PrintStream before = System.out;
        var printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            kernel(Sample.LANGUAGE, "greet").launch(Grid.blocks(1).withBlock(1), 7);
            device.synchronize();
        } finally {
            System.setOut(before);
        }
        assertThat(printed.toString(UTF_8)).isEqualTo("thread 0 of 7: 1.5 ok\n");
    }

    @Test
    void aFailedAssertionNamesItsPlace() {
        var module =
                KernelModule.of("cu", "check.cu", "#include <cassert>\n__global__ void k(int n) { assert(n > 0); }");
        assertThatThrownBy(() -> {
                    device.kernel(module).launch(Grid.blocks(1).withBlock(1), 0);
                    device.synchronize();
                })
                .hasMessageContainingAll("check.cu:2", "n > 0");
    }
}
