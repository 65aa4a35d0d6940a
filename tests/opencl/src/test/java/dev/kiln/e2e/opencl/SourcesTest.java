package dev.kiln.e2e.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.KernelModule;
import java.util.List;
import org.junit.jupiter.api.Test;

/** C++ that names no vendor's instruction runs on OpenCL. */
class SourcesTest {
    private static final List<String> MATH = List.of(
            "sin(x)",
            "cos(x)",
            "tan(x)",
            "asin(x)",
            "acos(x)",
            "atan(x)",
            "atan2(x, y)",
            "sinh(x)",
            "cosh(x)",
            "tanh(x)",
            "asinh(x)",
            "acosh(y)",
            "atanh(x)",
            "exp(x)",
            "exp2(x)",
            "exp10(x)",
            "expm1(x)",
            "log(x)",
            "log2(x)",
            "log10(x)",
            "log1p(x)",
            "logb(x)",
            "pow(x, y)",
            "cbrt(x)",
            "rsqrt(x)",
            "erf(x)",
            "erfc(x)",
            "lgamma(x)",
            "tgamma(x)",
            "sinpi(x)",
            "cospi(x)",
            "hypot(x, y)",
            "remainder(y, x)",
            "fdim(y, x)",
            "fmin(x, y)",
            "fmax(x, y)",
            "ldexp(x, 3)");

    @Test
    void eachFunctionOfTheMathLibraryIsTheHosts() {
        var module = KernelModule.of("cu", "math.cu", """
                __global__ void k(double x, double y, double *out) {
                  double all[] = {%s};
                  extern __shared__ double shared[];
                  shared[threadIdx.x] = all[threadIdx.x];
                  __syncthreads();
                  out[threadIdx.x] = shared[blockDim.x - 1 - threadIdx.x];
                }
                """.formatted(String.join(", ", MATH.reversed())));
        try (Device opencl = Opencl.open();
                Device host = Kiln.device("host")) {
            double[] actual = run(opencl, module);
            double[] expected = run(host, module);
            for (int i = 0; i < expected.length; i++) {
                assertThat(actual[i]).as(MATH.get(i)).isCloseTo(expected[i], withinPercentage(1e-11));
            }
        }
    }

    private static double[] run(Device device, KernelModule module) {
        try (Buffer out = device.upload(new double[MATH.size()])) {
            Grid grid = Grid.blocks(1).withBlock(MATH.size()).withSharedBytes(MATH.size() * Double.BYTES);
            device.kernel(module).launch(grid, 0.3, 1.7, out);
            return out.toDoubleArray();
        }
    }
}
