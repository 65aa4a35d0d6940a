package dev.kiln.runtime;

import static dev.kiln.target.ElementType.I32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tuning where only a driver can bring the case about. */
class ChoicesTest extends OnFakeDevice {
    private static final KernelModule ADD = FakeDriver.source("add", "readonly ptr<i32>, ptr<i32>");
    private static final List<Choice> CHOICES = Choice.blocks(64, 32, 16);

    private Kernel tuned(KernelModule source) {
        return device.withOptions(CompileOptions.defaults().withCache(false))
                .withChoices(CHOICES)
                .kernel(source);
    }

    @Test
    void aLaunchThatTheDriverRefusesIsPassedOver() {
        context.onLaunch = block -> {
            if (block == 64) {
                throw new DriverException("launch", 701, "too many resources");
            }
        };
        Buffer sum = cell(10);
        Launch launch = tuned(ADD).prepare(ONE, cell(1), sum);
        launch.launch();
        assertThat(sum.toIntArray()).containsExactly(11);
        assertThat(context.lastGrid).as("the first of equals").isEqualTo("1,1,1 of 32,1,1");
        assertThat(launch.tuning().orElseThrow().passedOver())
                .containsOnlyKeys(CHOICES.getFirst())
                .containsValue("too many resources");
    }

    @Test
    void whatTensorMapsWriteIsRestored() {
        Buffer tensor = device.allocate(I32, 4).fill(5);
        try (TensorMap map = TensorMap.of(tensor, TensorMap.Swizzle.NONE, 4)) {
            tuned(FakeDriver.source("throughMaps", "readonly ptr, readonly ptr"))
                    .launch(ONE, map, map);
        }
        assertThat(tensor.toIntArray()).containsExactly(7, 5, 5, 5);
    }

    @Test
    void anUnorderedStreamSeesTheRestoredBuffer() {
        Buffer sum = cell(10);
        try (Stream stream = device.newStream().setOrdered(false)) {
            tuned(ADD).launch(stream, ONE, device.allocate(I32, 1).fill(3, stream), sum);
        }
        assertThat(sum.toIntArray()).containsExactly(13);
    }

    @Test
    void anotherLibrarysCaptureIsNotSpoilt() {
        try (Stream stream = device.newStream()) {
            Buffer sum = cell(0);
            context.capturing = stream.handle();
            assertThatIllegalStateException()
                    .isThrownBy(() -> tuned(ADD).launch(stream, ONE, sum, sum))
                    .withMessageContaining("before the capture");
            context.capturing = 0;
        }
    }

    @Test
    void aLostDeviceNamesTheChoice() {
        Buffer sum = cell(0);
        context.onLaunch = block -> context.lost = block == 32;
        assertThatThrownBy(() -> tuned(ADD).launch(ONE, sum, sum))
                .isInstanceOf(DeviceLostException.class)
                .hasMessageContaining("{block 32}");
        context.lost = false;
    }

    @Test
    void aNewKernelOfTheDeviceTimesNothing() {
        Buffer sum = cell(1);
        device.withChoices(CHOICES).kernel(ADD).launch(ONE, sum, sum);
        int[] launches = {0};
        context.onLaunch = _ -> launches[0]++;
        device.withChoices(CHOICES).kernel(ADD).launch(ONE, sum, sum);
        assertThat(launches).containsExactly(1);
        assertThat(sum.toIntArray()).containsExactly(4);
    }
}
