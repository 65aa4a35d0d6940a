package dev.kiln.e2e.inputs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IrFormsOnHostTest extends IrForms {
    private static final KernelModule VARIABLES = KernelModule.of("cu", "names.cu", """
            namespace fir { __constant__ int c[2] = {1, 2}; namespace inner { static __device__ int bias; } }
            const __constant__ int weights[2] = {30, 40};
            static __constant__ int scale = 1;
            __global__ void k(int *out) { int t = threadIdx.x; out[t] = fir::c[t] + weights[t] + fir::inner::bias + scale; }
            """);

    @Override
    Device open() {
        return Kiln.device("host");
    }

    @Test
    void clangsVariablesAreFoundByTheirNames() {
        checkCppVariables(VARIABLES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_90", "gfx942", "gfx1100,O=0"})
    void theyCompileForGpus(String target) {
        var options = CompileOptions.defaults().withFormat(Format.BINARY).withToolkit(Needs.cudaToolkit());
        for (KernelModule module : List.of(SHARED_PARAMETERS, saturating("fptosi", 128), saturating("fptoui", 72))) {
            assertThat(Kiln.compiler()
                            .compile(module, TargetAttribute.parse(target), options)
                            .objects()
                            .getFirst()
                            .kernels())
                    .singleElement()
                    .satisfies(kernel -> assertThat(kernel.parameters()).hasSize(2));
        }
        assertThat(Kiln.compiler()
                        .compile(VARIABLES, TargetAttribute.parse(target), options)
                        .objects()
                        .getFirst()
                        .bytes())
                .asString(ISO_8859_1)
                .contains("_ZL7weights", "_ZL5scale", "_ZN3fir5innerL4biasE");
    }
}
