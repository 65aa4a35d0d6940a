package dev.kiln.e2e.parallel;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.testing.Needs;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Gives a class of tests the device that its {@link On} names, with the library held to one form of its algorithms. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnStyledDevice {
    private static final String STYLE = "kiln.test.parallelStyle";

    @Retention(RetentionPolicy.RUNTIME)
    @interface On {
        String value();

        /** Empty for the device's own. */
        String style() default "";

        int subgroupSize() default 32;

        boolean sanitize() default false;
    }

    final On on = getClass().getAnnotation(On.class);
    Device device;
    private final List<Buffer> buffers = new ArrayList<>();

    @BeforeAll
    void openDevice() {
        Needs.gpu(!onGpu()
                || Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        device = open(DeviceOptions.defaults());
        if (!on.style().isEmpty()) {
            System.setProperty(STYLE, on.style());
        }
    }

    @AfterEach
    void closeBuffers() {
        buffers.forEach(Buffer::close);
        buffers.clear();
    }

    @AfterAll
    void closeDevice() {
        System.clearProperty(STYLE);
        if (device != null) {
            device.close();
        }
    }

    Device open(DeviceOptions options) {
        return Kiln.device(
                on.value(), options.withSubgroupSize(on.subgroupSize()).withSanitize(on.sanitize()));
    }

    boolean onGpu() {
        return on.value().equals("cuda");
    }

    /** Closes a buffer when the test ends. */
    Buffer own(Buffer buffer) {
        buffers.add(buffer);
        return buffer;
    }
}
