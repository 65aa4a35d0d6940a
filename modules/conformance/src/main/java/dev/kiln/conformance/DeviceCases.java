package dev.kiln.conformance;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each case a device of its own, whose closing also closes whatever the case made. */
abstract class DeviceCases {
    static final Grid ONE = Grid.blocks(1);

    /** Enough rounds of the {@code slow} kernel that the host gets well ahead of it. */
    static final int ROUNDS = 10_000_000;

    final DeviceContractTest contract;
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

    final GpuBinary binary(String file) {
        return DeviceKernels.binary(device(), file, true);
    }

    final Kernel kernel(String file, String name) {
        return device().kernel(binary(file), name);
    }

    final Kernel kernel(String name) {
        return kernel("basics.ll", name);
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
