package dev.kiln.e2e.cooperation;

import static dev.kiln.e2e.cooperation.RandomKernelsFuzzTest.forEachKernel;
import static dev.kiln.e2e.cooperation.RandomKernelsFuzzTest.judge;
import static dev.kiln.e2e.cooperation.RandomKernelsFuzzTest.run;

import dev.kiln.e2e.opencl.Opencl;
import dev.kiln.runtime.Device;
import org.junit.jupiter.api.Test;

class OpenclRandomKernelsTest {
    @Test
    void openclAgreesWithTheJvm() {
        try (Device opencl = Opencl.open()) {
            forEachKernel(200, kernel -> judge(kernel, run(opencl, kernel, kernel.module(), kernel.options), 32));
        }
    }
}
