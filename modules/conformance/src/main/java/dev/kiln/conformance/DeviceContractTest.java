package dev.kiln.conformance;

import dev.kiln.runtime.Device;
import org.junit.jupiter.api.Nested;

/**
 * What every device must do, so that all give the same answers. A driver's own test extends this class and implements
 * {@link #openDevice}.
 *
 * <p>The kernels are portable IR and Java. The device's resolver compiles them or, if it has none, the installed target
 * that its attribute names. A case that needs portable operations which that target does not declare
 * passes if it is refused. The cases use up to 3 GiB of device memory, and run one at a time.
 */
public abstract class DeviceContractTest {
    /** Creates the test. */
    protected DeviceContractTest() {}

    /** Opens the device anew, or aborts the test if the machine has none. Any thread may call it. The kit closes it. */
    protected abstract Device openDevice();

    @Nested
    final class Arguments extends ArgumentCases {
        Arguments() {
            super(DeviceContractTest.this);
        }
    }

    @Nested
    final class Cooperation extends CooperationCases {
        Cooperation() {
            super(DeviceContractTest.this);
        }
    }

    @Nested
    final class Execution extends ExecutionCases {
        Execution() {
            super(DeviceContractTest.this);
        }
    }

    @Nested
    final class Graphs extends GraphCases {
        Graphs() {
            super(DeviceContractTest.this);
        }
    }

    @Nested
    final class Java extends JavaCases {
        Java() {
            super(DeviceContractTest.this);
        }
    }

    @Nested
    final class Memory extends MemoryCases {
        Memory() {
            super(DeviceContractTest.this);
        }
    }

    @Nested
    final class Ordering extends OrderingCases {
        Ordering() {
            super(DeviceContractTest.this);
        }
    }

    @Nested
    final class Threads extends ThreadCases {
        Threads() {
            super(DeviceContractTest.this);
        }
    }
}
