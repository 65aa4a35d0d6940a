package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.Grid;
import dev.kiln.target.KernelModule;
import org.junit.jupiter.api.Test;

class HostFailureTest {
    private static final Grid ONE = Grid.blocks(1);
    private static final KernelModule TRAP = KernelModule.of("ll", "trap.ll", """
            define void @trap(ptr %out) "kiln.kernel" {
              store volatile i32 1, ptr %out
              call void @llvm.trap()
              ret void
            }
            """);

    static void sum(int[] values) {
        values[0] = Math.addExact(values[0], values[1]);
    }

    @Test
    void aTrapIsThrownOnceByAnEventOrByAStreamThatReadTheOutput() {
        try (var device = Kiln.device("host");
                var first = device.newStream();
                var second = device.newStream();
                var spoiled = device.upload(new int[1]);
                var copy = device.upload(new int[1])) {
            device.kernel(TRAP).launch(first, ONE, spoiled);
            assertThatThrownBy(first.record()::synchronize)
                    .isInstanceOf(DriverException.class)
                    .hasMessageContaining("trap");

            device.kernel(TRAP).launch(first, ONE, spoiled);
            copy.copyFrom(spoiled, second);
            assertThatThrownBy(copy::toIntArray)
                    .isInstanceOf(DriverException.class)
                    .hasMessageContaining("trap");
            device.synchronize();
        }
    }

    @Test
    void anOverflowIsTheJvmsException() {
        try (var device = Kiln.device("host");
                var values = device.upload(new int[] {Integer.MAX_VALUE - 1, 1})) {
            device.kernel(HostFailureTest::sum).launch(ONE, values);
            assertThat(values.toIntArray()).containsExactly(Integer.MAX_VALUE, 1);
            device.kernel(HostFailureTest::sum).launch(ONE, values);
            assertThatThrownBy(values::toIntArray)
                    .isInstanceOf(ArithmeticException.class)
                    .hasMessageStartingWith("integer overflow at HostFailureTest.java:");
        }
    }
}
