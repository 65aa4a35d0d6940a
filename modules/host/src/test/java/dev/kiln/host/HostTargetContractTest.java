package dev.kiln.host;

import dev.kiln.conformance.TargetContractTest;
import dev.kiln.host.codegen.HostTarget;
import dev.kiln.target.spi.Target;

class HostTargetContractTest extends TargetContractTest {
    @Override
    protected Target createTarget() {
        return new HostTarget();
    }
}
