package dev.kiln.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ControlFlowFuzzTest {
    @Test
    void randomKernelsAgreeWithAMachineThatRunsInLockstep() {
        for (int seed = 0; seed < Integer.getInteger("kiln.fuzz.runs", 25); seed++) {
            int width = seed % 2 == 0 ? 32 : 64;
            int threads = 1 + seed * 37 % 150;
            var kernel = new RandomKernel(seed, width, threads);
            assertThat(Host.run(width, 1, threads, kernel.body(), RandomKernel.declarations()))
                    .as("seed %d", seed)
                    .isEqualTo(kernel.expected());
        }
    }
}
