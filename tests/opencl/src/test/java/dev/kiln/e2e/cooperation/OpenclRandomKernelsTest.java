package dev.kiln.e2e.cooperation;

import static dev.kiln.e2e.cooperation.RandomKernelsFuzzTest.forEachKernel;
import static dev.kiln.e2e.cooperation.RandomKernelsFuzzTest.judge;
import static dev.kiln.e2e.cooperation.RandomKernelsFuzzTest.run;

import dev.kiln.e2e.opencl.Opencl;
import dev.kiln.runtime.Device;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OpenclRandomKernelsTest {
    /** The runtime takes over a second to compile each. */
    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void openclAgreesWithTheJvm() {
        try (Device opencl = Opencl.open()) {
            forEachKernel(200, kernel -> judge(kernel, run(opencl, kernel, kernel.module(), kernel.options), 32));
        }
    }
}
