package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Launch;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Run;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The enums and records that a launch passes, against those that the kernel declares. */
class DeclaredTypesTest extends OnDevice {
    private static final Grid ONE = Grid.blocks(1);

    record Angle(double value) {
        @Override
        public double value() {
            return Math.toRadians(value);
        }
    }

    enum Op {
        ADD,
        SUB
    }

    enum Colour {
        RED,
        GREEN,
        BLUE
    }

    record Step(byte size, Op op) {}

    record Paint(byte size, Colour colour) {}

    static void radians(Angle angle, double[] out) {
        out[0] = angle.value();
    }

    static void ordinals(Op op, Step step, int[] out) {
        out[0] = op == Op.ADD ? 0 : 1;
        out[1] = step.op() == Op.ADD ? step.size() : -step.size();
    }

    @Test
    void anAccessorRunsOnce() {
        Buffer out = own(device.upload(new double[1]));
        device.kernel(DeclaredTypesTest::radians).launch(ONE, new Angle(180), out);
        assertThat(out.toDoubleArray()).containsExactly(Math.PI);

        var captured = new Angle(90);
        device.kernel((double[] y) -> radians(captured, y)).launch(ONE, out);
        assertThat(out.toDoubleArray()).containsExactly(Math.PI / 2);
    }

    @Test
    @Compiled
    void aKernelInAnotherLanguageGetsWhatTheAccessorGives() {
        Buffer out = own(device.upload(new double[1]));
        device.kernel(KernelModule.of("ll", "struct.ll", """
                        define void @k({double} %angle, ptr %out) "kiln.kernel" {
                          store {double} %angle, ptr %out
                          ret void
                        }
                        """)).launch(ONE, new Angle(180), out);
        assertThat(out.toDoubleArray()).containsExactly(Math.PI);
    }

    @Test
    void anOrdinalOutOfRangeIsRefused() {
        Buffer out = own(device.upload(new int[2]));
        Launch launch =
                device.kernel(DeclaredTypesTest::ordinals).prepare(ONE, Op.SUB, new Step((byte) 3, Op.SUB), out);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> launch.set(0, Colour.BLUE))
                .withMessageContainingAll("argument 0", "ordinal 2", Op.class.getName());
        assertThatIllegalArgumentException().isThrownBy(() -> launch.setInt(0, -1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> launch.set(1, new Paint((byte) 1, Colour.BLUE)))
                .withMessageContainingAll("argument 1", Step.class.getName());
        launch.launch();
        assertThat(out.toIntArray()).containsExactly(1, -3);
    }

    @Test
    void aLookAlikeStillFillsAParameter() {
        Buffer out = own(device.upload(new int[2]));
        device.kernel(DeclaredTypesTest::ordinals).launch(ONE, Colour.GREEN, new Paint((byte) 5, Colour.RED), out);
        assertThat(out.toIntArray()).containsExactly(1, 5);
    }

    @Test
    void eachLookAlikeIsWarnedOfOnce() {
        Run run = Run.java(Map.of(), LookAlikes.class);
        assertThat(run.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains(Colour.class.getName(), Op.class.getName()),
                        line -> assertThat(line).contains(Paint.class.getName(), Step.class.getName()));
    }

    static final class LookAlikes {
        public static void main(String[] arguments) {
            System.setProperty("slf4j.provider", "dev.kiln.cli.log.StderrLogging");
            System.setProperty("slf4j.internal.verbosity", "WARN");
            try (var host = Kiln.device("host");
                    var out = host.upload(new int[2])) {
                var kernel = host.kernel(DeclaredTypesTest::ordinals);
                kernel.launch(ONE, Op.ADD, new Step((byte) 1, Op.ADD), out);
                kernel.launch(ONE, Colour.RED, new Paint((byte) 1, Colour.RED), out);
                kernel.launch(ONE, Colour.GREEN, new Paint((byte) 2, Colour.RED), out);
            }
        }

        private LookAlikes() {}
    }
}
