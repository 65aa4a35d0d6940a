package dev.kiln.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.ElementType;
import dev.kiln.target.PortableOperation;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Ordinary Java kernels give the JVM's results, and its exceptions. */
abstract class JavaCases extends DeviceCases {
    /** Public, so that the runtime can read it wherever this class is. */
    public record Line(byte shift, double slope, float offset) {}

    JavaCases(DeviceContractTest contract) {
        super(contract);
    }

    static long arithmetic(int i) {
        float x = (i - 20) * 0.37f;
        long mixed = Long.rotateLeft(i * 0x9E3779B97F4A7C15L, i) / (i + 1) + Long.numberOfLeadingZeros(i);
        return mixed
                + (int) (1e9f / x)
                + Float.floatToIntBits(Math.min(x, i % 3 == 0 ? Float.NaN : -0f))
                + Double.doubleToLongBits(StrictMath.log(i + 0.5))
                + Float.floatToFloat16(x);
    }

    static void calculate(long[] out) {
        out[Gpu.globalIdX()] = arithmetic(Gpu.globalIdX());
    }

    @Test
    void arithmeticIsTheJvms() {
        for (boolean checks : new boolean[] {false, true}) {
            Buffer out = zeros(ElementType.I64, 64);
            java(JavaCases.class, "calculate", checks).launch(ONE.withBlock(64), out);
            assertThat(out.toLongArray())
                    .isEqualTo(IntStream.range(0, 64)
                            .mapToLong(JavaCases::arithmetic)
                            .toArray());
        }
    }

    static void draw(boolean negated, Line line, double[] out) {
        int i = Gpu.globalIdX();
        double y = (i << line.shift()) * line.slope() + line.offset();
        out[i] = negated ? -y : y;
    }

    @Test
    void takesARecordAndABoolean() {
        Buffer out = zeros(ElementType.F64, 3);
        java(JavaCases.class, "draw", true).launch(ONE.withBlock(3), true, new Line((byte) 2, 0.5, 7), out);
        assertThat(out.toDoubleArray()).containsExactly(-7, -9, -11);
    }

    static void reverse(int[] data) {
        int[] shared = Gpu.sharedInts(data.length);
        int[] digits = new int[3];
        int t = Gpu.threadIdX();
        digits[t % 3] = data[t];
        shared[t] = digits[0] + 10 * digits[data[t] % 2 + 1];
        Gpu.barrier();
        data[t] = shared[data.length - 1 - t];
    }

    @Test
    void hasLocalArraysAndSharedOnesThatTheLaunchSizes() {
        needs(PortableOperation.BARRIER, PortableOperation.DYNAMIC_SHARED_MEMORY);
        Buffer data = ints(1, 2, 3, 4, 5);
        java(JavaCases.class, "reverse", true).launch(ONE.withBlock(5), data);
        assertThat(data.toIntArray()).containsExactly(0, 4, 30, 20, 1);
    }

    static void divide(int[] data, int at) {
        data[at + Gpu.threadIdX()] = 60 / data[Gpu.threadIdX()];
    }

    @Test
    void aFailedCheckIsTheJvmsException() {
        Kernel divide = java(JavaCases.class, "divide", true);
        divide.launch(ONE.withBlock(2), ints(1, 0), 0);
        assertThatThrownBy(device()::synchronize)
                .isInstanceOf(ArithmeticException.class)
                .hasMessageContainingAll("/ by zero", "thread (1, 0, 0)");
        Buffer data = ints(4, 5, 0);
        divide.launch(ONE.withBlock(1), data, 3);
        assertThatThrownBy(device()::synchronize)
                .isInstanceOf(ArrayIndexOutOfBoundsException.class)
                .hasMessageStartingWith("Index 3 out of bounds for length 3");
        divide.launch(ONE.withBlock(2), data, 0);
        assertThat(data.toIntArray()).containsExactly(15, 12, 0);
    }
}
