package dev.kiln.conformance;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileException;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.PortableOperation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/** Gives each case a device of its own, whose closing also closes whatever the case made. */
abstract class DeviceCases {
    static final Grid ONE = Grid.blocks(1);

    /** Enough rounds of the {@code slow} kernel that the host gets well ahead of it. */
    static final int ROUNDS = 10_000_000;

    final DeviceContractTest contract;

    /** A case that needs what the target does not declare passes by being refused. */
    @RegisterExtension
    final TestExecutionExceptionHandler refusals = (_, failure) -> {
        if (!(failure instanceof CompileException
                && String.valueOf(failure.getMessage()).contains("support")
                && lacksWhatItNeeds())) {
            throw failure;
        }
    };

    private final Set<PortableOperation> needed = new HashSet<>();
    private final List<Buffer> kept = new ArrayList<>();
    private @Nullable Device device;

    DeviceCases(DeviceContractTest contract) {
        this.contract = contract;
    }

    @BeforeEach
    final void open() {
        device = contract.openDevice();
    }

    @AfterEach
    final void close() {
        if (device != null) {
            device.close();
        }
        kept.clear();
    }

    final Device device() {
        return Objects.requireNonNull(device);
    }

    /** Says what the rest of the case uses beside the indices. */
    final void needs(PortableOperation... groups) {
        needed.addAll(List.of(groups));
    }

    private boolean lacksWhatItNeeds() {
        return DeviceKernels.target(device())
                .map(target -> !target.portableOperations().containsAll(needed))
                .orElse(false);
    }

    final GpuBinary binary(String file) {
        return DeviceKernels.binary(device(), file, true);
    }

    final Kernel kernel(String file, String name) {
        return device().kernel(DeviceKernels.kernel(device(), file, name));
    }

    /** A check records its failure with an atomic operation. */
    final Kernel java(Class<?> owner, String method, boolean checks) {
        if (checks) {
            needs(PortableOperation.ATOMICS);
        }
        return device().kernel(DeviceKernels.method(device(), owner, method, checks));
    }

    final Kernel checked() {
        needs(PortableOperation.ATOMICS);
        return kernel("checked.ll", "checked");
    }

    final Kernel kernel(String name) {
        return device().kernel(binary("basics.ll"), name);
    }

    /** Holds a buffer until the case ends, so that the cleaner has nothing to warn of. */
    final Buffer keep(Buffer buffer) {
        kept.add(buffer);
        return buffer;
    }

    final Buffer zeros(ElementType type, long... shape) {
        return keep(device().allocate(type, shape)).fill(0);
    }

    final Buffer ints(int... values) {
        return keep(device().upload(values));
    }

    /** Returns what the {@code slow} kernel writes to its second element. */
    static int stirred() {
        int state = 1;
        for (int i = 0; i < ROUNDS; i++) {
            state = (state ^ (state >>> 15)) * 1_664_525;
        }
        return state;
    }
}
