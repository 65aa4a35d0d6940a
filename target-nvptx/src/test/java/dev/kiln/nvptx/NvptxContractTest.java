package dev.kiln.nvptx;

import dev.kiln.conformance.TargetContractTest;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.spi.Target;

class NvptxContractTest extends TargetContractTest {
    @Override
    protected Target createTarget() {
        return new NvptxTarget();
    }

    /** With no toolkit, the kit skips only the cases that need one. */
    @Override
    protected CompileOptions options() {
        return System.getenv().getOrDefault("KILN_TEST_CUDA", "").isEmpty() ? super.options() : Compiles.withToolkit();
    }
}
