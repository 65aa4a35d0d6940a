package dev.kiln.nvptx;

import dev.kiln.conformance.TargetContractTest;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.spi.Target;

class NvptxContractTest extends TargetContractTest {
    @Override
    protected Target createTarget() {
        return new NvptxTarget();
    }

    @Override
    protected CompileOptions options() {
        return Compiles.withToolkit();
    }
}
