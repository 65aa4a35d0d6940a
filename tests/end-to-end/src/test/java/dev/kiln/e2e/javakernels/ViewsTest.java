package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.kiln.gpu.FloatView;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.Half;
import dev.kiln.gpu.IntView2D;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The views that a buffer gives, of one to three dimensions. */
class ViewsTest extends OnDevice {
    private Buffer counting(int length) {
        return own(device.upload(IntStream.range(0, length).toArray()));
    }

    @Test
    void aLaunchTakesAViewWhereItTakesABuffer() {
        Buffer x = own(device.upload(new float[] {1, 2, 3}));
        Buffer y = own(device.upload(new float[] {10, 20, 30, 40}));
        var kernel = device.kernel((float[] from, FloatView to) ->
                to.set(Gpu.threadIdX(), to.get(Gpu.threadIdX()) + from[Gpu.threadIdX()]));

        kernel.launch(Grid.blocks(1).withBlock(3), x.floats(), y.slice(1, 3).floats());

        assertThat(y.toFloatArray()).containsExactly(10, 21, 32, 43);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.launch(Grid.blocks(1), x, FloatView.of(MemorySegment.ofArray(new float[3]))))
                .withMessageContaining("FloatView of host memory");
    }

    @Test
    void theHostReadsAndWritesSingleElements() {
        Buffer ints = counting(12);
        ints.ints().set(0, -7);
        IntView2D inner = ints.strided(5, new long[] {2, 2}, new long[] {4, 1}).ints2D();
        inner.set(1, 0, inner.get(0, 1) * 100);
        ints.reshape(2, 2, 3).ints3D().set(1, 1, 2, -1);
        assertThat(ints.toIntArray()).containsExactly(-7, 1, 2, 3, 4, 5, 6, 7, 8, 600, 10, -1);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> inner.get(0, 2));

        Buffer halves = own(device.upload(ElementType.F16, new float[] {1, 2}));
        halves.records(Half.class).set(1, Half.of(-0.5f));
        assertThat(halves.records(Half.class).get(1)).isEqualTo(Half.of(-0.5f));
        assertThat(halves.shorts().get(0)).isEqualTo((short) 0x3c00);

        ints.close();
        assertThatIllegalStateException().isThrownBy(() -> inner.get(0, 0));
    }

    @Test
    void aBufferGivesOnlyViewsThatFitIt() {
        Buffer ints = counting(12);
        Buffer transposed = ints.strided(0, new long[] {4, 3}, new long[] {1, 4});

        assertThatIllegalArgumentException().isThrownBy(ints::floats).withMessageContaining("f32");
        assertThatIllegalArgumentException().isThrownBy(ints::ints2D).withMessageContaining("reshape");
        assertThatIllegalArgumentException().isThrownBy(transposed::ints).withMessageContaining("not contiguous");
        assertThatIllegalArgumentException().isThrownBy(transposed::ints2D).withMessageContaining("last stride");
    }
}
