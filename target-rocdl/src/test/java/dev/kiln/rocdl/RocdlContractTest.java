package dev.kiln.rocdl;

import dev.kiln.conformance.TargetContractTest;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.spi.Target;
import java.nio.file.Path;

class RocdlContractTest extends TargetContractTest {
    @Override
    protected Target createTarget() {
        return new RocdlTarget();
    }

    /** With no ROCm only the cases that need a device library are skipped. */
    @Override
    protected CompileOptions options() {
        String rocm = System.getenv().getOrDefault("KILN_TEST_ROCM", "");
        return rocm.isEmpty() ? super.options() : super.options().withToolkit(Path.of(rocm));
    }
}
