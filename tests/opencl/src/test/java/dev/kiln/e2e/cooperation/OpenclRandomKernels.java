package dev.kiln.e2e.cooperation;

import static dev.kiln.e2e.cooperation.RandomKernelsFuzzTest.forEachKernel;
import static dev.kiln.e2e.cooperation.RandomKernelsFuzzTest.judge;
import static dev.kiln.e2e.cooperation.RandomKernelsFuzzTest.run;

import dev.kiln.e2e.opencl.Opencl;
import dev.kiln.runtime.Device;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The runtime compiles one kernel at a time in a process, for over a second each, so two JVMs share the 200. */
abstract class OpenclRandomKernels {
    /** Returns 0 for the even seeds, or 1 for the odd ones. */
    abstract int parity();

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void openclAgreesWithTheJvm() {
        try (Device opencl = Opencl.open()) {
            forEachKernel(
                    200,
                    seed -> (seed & 1) == parity(),
                    kernel -> judge(kernel, run(opencl, kernel, kernel.module(), kernel.options), 32));
        }
    }
}
