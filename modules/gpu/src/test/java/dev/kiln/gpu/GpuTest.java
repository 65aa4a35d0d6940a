package dev.kiln.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class GpuTest {
    @Test
    void aDeviceOperationOnTheJvmSaysHowToLaunch() {
        assertThatIllegalStateException().isThrownBy(Gpu::globalIdX).withMessageContaining("device.kernel(");
    }

    @Test
    void aViewOnTheJvmReadsAndWritesItsMemory() {
        float[] values = {1, 2, 3};
        FloatView view = FloatView.of(MemorySegment.ofArray(values));
        view.set(0, view.get(view.length() - 1));
        assertThat(values).containsExactly(3, 2, 3);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> view.get(3));
    }
}
