package dev.kiln.conformance;

import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.I64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.target.Parameter;
import org.junit.jupiter.api.Test;

/** Arguments arrive as they were passed, and wrong ones never reach the driver. */
abstract class ArgumentCases extends DeviceCases {
    /** Public, so that the runtime can read it wherever this class is. */
    public record Triple(int a, int b, double c) {}

    ArgumentCases(DeviceContractTest contract) {
        super(contract);
    }

    @Test
    void echoesScalarsOfEverySize() {
        Buffer out = zeros(I64, 6);
        kernel("echo").launch(ONE, (byte) -3, Long.MIN_VALUE + 5, (short) -300, Math.PI, out, (byte) 9);
        assertThat(out.toLongArray())
                .containsExactly(-3, Long.MIN_VALUE + 5, -300, Double.doubleToLongBits(Math.PI), out.address(), 9);
    }

    @Test
    void echoesAStructAlignedToSixteenAfterAnInt() {
        Buffer out = zeros(I64, 3);
        kernel("echo_struct").launch(ONE, -1, new Triple(2, 3, Math.E), out);
        assertThat(out.toLongArray()).containsExactly(-1, (3L << 32) + 2, Double.doubleToLongBits(Math.E));
    }

    @Test
    void refusesTheWrongNumberOfArguments() {
        Buffer out = zeros(F32, 1);
        assertThatIllegalArgumentException().isThrownBy(() -> kernel("put").launch(ONE, out, 0L));
        assertThatIllegalArgumentException().isThrownBy(() -> kernel("put").launch(ONE, out, 0L, 1f, 1f));
        kernel("nothing").launch(ONE);
        assertThat(out.toFloatArray()).containsExactly(0);
    }

    @Test
    void refusesTheWrongTypes() {
        Buffer out = zeros(F32, 1);
        assertThatIllegalArgumentException().isThrownBy(() -> kernel("put").launch(ONE, out, 0L, 1.0));
        assertThatIllegalArgumentException().isThrownBy(() -> kernel("put").launch(ONE, out, 0, 1f));
        assertThatIllegalArgumentException().isThrownBy(() -> kernel("put").launch(ONE, 0, 0L, 1f));
    }

    @Test
    void eachPreparedLaunchKeepsTheArgumentsThatItHad() {
        Buffer out = zeros(F32, 100);
        Launch launch = kernel("put").prepare(ONE, out, 0L, 0f);
        for (int i = 0; i < 100; i++) {
            launch.setLong(1, i).setFloat(2, i).launch();
        }
        assertThat(out.toFloatArray()).containsExactly(iota(100, 1));
    }

    @Test
    void staticMemrefsGiveTheSameResultsBareOrNot() {
        Buffer a = keep(device().upload(iota(32, 1)));
        Buffer b = keep(device().upload(iota(32, 2)));
        Grid grid = ONE.withBlock(8, 4);
        for (boolean bare : new boolean[] {true, false}) {
            Kernel sum = memRefKernel("sum", bare);
            assertThat(sum.parameters().stream()
                            .mapToInt(Parameter::nativeCount)
                            .sum())
                    .isEqualTo(bare ? 3 : 21);
            Buffer c = zeros(F32, 4, 8);
            sum.launch(grid, a, b.reshape(4, 8), c);
            assertThat(c.toFloatArray()).containsExactly(iota(32, 3));
            assertThatIllegalArgumentException().isThrownBy(() -> sum.launch(grid, a.slice(0, 31), b, c));
        }
    }

    @Test
    void stridedMemrefsAddressTheirOwnElements() {
        Buffer matrix = keep(device().upload(iota(32, 1)));
        Grid grid = ONE.withBlock(3, 2);
        for (boolean bare : new boolean[] {true, false}) {
            Buffer out = zeros(F32, 2, 3);
            memRefKernel("copy_tile", bare).launch(grid, matrix, out);
            assertThat(out.toFloatArray()).containsExactly(10, 11, 12, 18, 19, 20);
            memRefKernel("copy_any", bare).launch(grid, matrix.strided(5, new long[] {2, 3}, new long[] {-1, 8}), out);
            assertThat(out.toFloatArray()).containsExactly(5, 13, 21, 4, 12, 20);
        }
    }

    private Kernel memRefKernel(String name, boolean bare) {
        return device().kernel(DeviceKernels.binary(device(), "memrefs.ll", bare), name);
    }

    private static float[] iota(int length, int step) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (float) i * step;
        }
        return values;
    }
}
