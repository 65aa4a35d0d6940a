package dev.kiln.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.kiln.target.ElementType;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The fake's descriptor is 24 bytes that start with the tensor's address. */
class TensorMapTest extends OnFakeDevice {
    @Test
    void aParameterOfTheDescriptorsSizeTakesItsBytes() {
        try (Buffer tensor = device.allocate(ElementType.F32, 4, 8);
                TensorMap map = TensorMap.of(tensor, 2, 8)) {
            kernel("i64, bytes<24, 8>").launch(ONE, 5L, map);
            device.synchronize();
            assertThat(context.lastArguments.getLong(8)).isEqualTo(tensor.address());
            assertThat(context.lastArguments.slice(8, 24)).isEqualTo(ByteBuffer.wrap(map.toByteArray()));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> kernel("memref<4x8xf32>").launch(ONE, map))
                    .withMessageContaining(
                            "is a tensor map of f32[4x8] in tiles of [2, 8], but the parameter is memref");
        }
    }

    /** The kernel adds 1 to the tensor's first element, through a descriptor that it only reads. */
    @Test
    void aLaunchIsOrderedAsAWriteOfTheTensorAndOutlivesTheMap() {
        Kernel increment = device.kernel(FakeDriver.source("throughMaps", "readonly ptr, readonly ptr"));
        try (Buffer first = cell(0);
                Buffer second = cell(0);
                Stream filling = device.newStream();
                Stream launching = device.newStream()) {
            try (TensorMap one = TensorMap.of(first, 1);
                    TensorMap other = TensorMap.of(second, 1)) {
                first.fill(10, filling);
                second.fill(20, filling);
                increment.launch(launching, ONE, one, other);
            }
            assertThat(first.toIntArray()).containsExactly(11);
            assertThat(second.toIntArray()).containsExactly(21);
        }
    }

    @Test
    void aPreparedLaunchNoticesWhatIsClosedUntilTheMapIsReplaced() {
        try (Buffer spare = cell(0)) {
            Buffer tensor = cell(0);
            TensorMap map = TensorMap.of(tensor, 1);
            Launch launch = kernel("ptr").prepare(ONE, map);
            tensor.close();
            assertThatIllegalStateException().isThrownBy(launch::launch).withMessageContaining("buffer is closed");
            assertThatIllegalStateException().isThrownBy(() -> TensorMap.of(tensor, 1));
            map.close();
            assertThatIllegalStateException().isThrownBy(launch::launch).withMessage("the tensor map is closed");
            launch.set(0, spare).launch();
        }
    }

    @Test
    void anotherDevicesMapIsRefused() {
        var other = new FakeDriver();
        try (Device second = Devices.of(List.of(other), List.of(other)).open("fake")) {
            TensorMap map = TensorMap.of(second.upload(new int[1]), 1);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> kernel("ptr").launch(ONE, map))
                    .withMessageContaining("the tensor map belongs to another Device");
        }
    }

    @Test
    void shapesThatNoDeviceCouldMapAreRefused() {
        try (Buffer flat = device.allocate(ElementType.F32, 32)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> TensorMap.of(flat, 4, 8))
                    .withMessageContainingAll("cannot map f32[32] in tiles of [4, 8]", "reshape");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> TensorMap.of(flat, 0))
                    .withMessageContaining("positive");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> TensorMap.of(flat.strided(0, new long[] {8, 4}, new long[] {1, 8}), 4, 4))
                    .withMessageContaining("the last stride must be 1");
        }
    }
}
