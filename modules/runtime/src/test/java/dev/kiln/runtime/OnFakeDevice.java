package dev.kiln.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a device, and checks that closing it leaves nothing behind. */
abstract class OnFakeDevice {
    static final Grid ONE = Grid.blocks(1);

    FakeDriver driver = new FakeDriver();
    Device device;
    FakeContext context;

    @BeforeEach
    void open() {
        reopen(DeviceOptions.defaults());
    }

    void reopen(DeviceOptions options) {
        if (device != null) {
            device.close();
        }
        device = Devices.of(List.of(driver), List.of(driver)).open("fake", options);
        device.synchronize();
        context = driver.context;
    }

    @AfterEach
    void closeAndFindNoLeak() {
        device.close();
        assertThat(context.violations).isEmpty();
        assertThat(context.closed).isTrue();
        assertThat(List.of(context.memory, context.pinned, context.streams, context.events, context.modules))
                .allMatch(Map::isEmpty);
    }

    Kernel kernel(String parameters) {
        return device.kernel(FakeDriver.source("k", parameters));
    }

    Kernel add() {
        return device.kernel(FakeDriver.source("add", "readonly ptr<i32>, ptr<i32>"));
    }

    Buffer cell(int value) {
        return device.upload(new int[] {value});
    }
}
