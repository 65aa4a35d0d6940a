package dev.kiln.e2e.tiles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.target.ElementType;
import dev.kiln.testing.Needs;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleBiFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Gives a class of tests the device that its {@link On} names, and random matrices there. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnDevice {
    private static final String AMPERE = "kiln.test.ampereTiles";

    @Retention(RetentionPolicy.RUNTIME)
    @interface On {
        /** The property {@code kiln.test.tileDevice} names one in place of the host, such as an emulator's. */
        String value();

        /** Whether Hopper is held to the form for sm_80. */
        boolean ampere() default false;
    }

    final On on = getClass().getAnnotation(On.class);
    Device device;
    private final Random random = new Random(18);
    private final List<Numbers> made = new ArrayList<>();

    @BeforeAll
    void openDevice() {
        Needs.gpu(!onGpu()
                || Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        System.setProperty(AMPERE, Boolean.toString(on.ampere()));
        String name = on.value().equals("host") ? System.getProperty("kiln.test.tileDevice", "host") : on.value();
        device = Kiln.device(name);
    }

    @AfterEach
    void closeBuffers() {
        made.forEach(Numbers::close);
        made.clear();
    }

    @AfterAll
    void closeDevice() {
        System.clearProperty(AMPERE);
        if (device != null) {
            device.close();
        }
    }

    boolean onGpu() {
        return on.value().equals("cuda");
    }

    Numbers numbers(ElementType type, int rows, int columns) {
        return numbers(type, Numbers.Order.PADDED_ROWS, 0, rows, columns);
    }

    Numbers numbers(ElementType type, Numbers.Order order, int planes, int rows, int columns) {
        made.add(new Numbers(device, random, type, order, planes, rows, columns));
        return made.getLast();
    }

    /** Compares a matrix on the device with a function of each row and column. */
    static void check(Numbers actual, double tolerance, ToDoubleBiFunction<Integer, Integer> expected) {
        actual.download();
        for (int row = 0; row < actual.rows; row++) {
            for (int column = 0; column < actual.columns; column++) {
                requireClose(actual, 0, row, column, expected.applyAsDouble(row, column), tolerance);
            }
        }
    }

    static void requireClose(Numbers actual, int plane, int row, int column, double expected, double tolerance) {
        double found = actual.at(plane, row, column);
        double allowed = tolerance + Numbers.rounding(actual.buffer.type()) * (Math.abs(expected) + tolerance);
        if (!(Math.abs(found - expected) <= allowed)) {
            assertThat(found)
                    .as("(%d, %d, %d) of %s", plane, row, column, actual.buffer)
                    .isCloseTo(expected, within(allowed));
        }
    }
}
