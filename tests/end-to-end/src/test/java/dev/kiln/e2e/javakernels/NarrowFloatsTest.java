package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.gpu.BFloat16;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.Half;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import org.junit.jupiter.api.Test;

/** {@code f16} and {@code bf16} as elements, on both sides of every rounding boundary. */
class NarrowFloatsTest extends OnDevice {
    private static final int PATTERNS = 1 << 16;

    /** Returns floats whose low bits are at, just below and just above a tie, for every value of the upper bits. */
    private static float[] aroundTies(int droppedBits) {
        int tie = 1 << (droppedBits - 1);
        int[] lows = {0, tie - 1, tie, tie + 1};
        float[] values = new float[lows.length << (Integer.SIZE - droppedBits)];
        for (int i = 0; i < values.length; i++) {
            values[i] = Float.intBitsToFloat((i / lows.length) << droppedBits | lows[i % lows.length]);
        }
        return values;
    }

    /** Chooses between the two neighbours by their distances, which a double holds exactly. */
    private static float nearestBrainFloat(float value) {
        int down = Float.floatToRawIntBits(value) & 0xffff0000;
        float inner = Float.intBitsToFloat(down);
        if (!Float.isFinite(value)) {
            return value;
        }
        double half = Math.ulp(inner) * 0x1p15;
        double distance = Math.abs((double) value - inner);
        boolean outwards = distance > half || (distance == half && (down & 0x10000) != 0);
        return outwards ? Float.intBitsToFloat(down + 0x10000) : inner;
    }

    @Test
    void brainFloatsRoundToTheNearestEven() {
        float[] values = aroundTies(16);
        float[] expected = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            expected[i] = nearestBrainFloat(values[i]);
        }
        Buffer rounded = own(device.allocate(BFloat16.class, values.length));

        device.kernel((float[] x, BFloat16[] y) -> y[Gpu.globalIdX()] = BFloat16.of(x[Gpu.globalIdX()]))
                .launch(Grid.cover(values.length), own(device.upload(values)), rounded);

        assertThat(rounded.type()).isSameAs(ElementType.BF16);
        assertThat(rounded.toFloatArray()).isEqualTo(expected);
        assertThat(own(device.upload(ElementType.BF16, values)).toShortArray()).isEqualTo(rounded.toShortArray());
    }

    @Test
    void halvesRoundAsTheJdkDoes() {
        float[] values = aroundTies(13);
        float[] expected = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            expected[i] = Float.float16ToFloat(Float.floatToFloat16(values[i]));
        }
        Buffer rounded = own(device.allocate(Half.class, values.length));

        device.kernel((float[] x, Half[] y) -> y[Gpu.globalIdX()] = Half.of(x[Gpu.globalIdX()]))
                .launch(Grid.cover(values.length), own(device.upload(values)), rounded);

        assertThat(rounded.toFloatArray()).isEqualTo(expected);
        assertThat(rounded.fill(0).copyFrom(values).toFloatArray()).isEqualTo(expected);
    }

    @Test
    void everyPatternWidensExactly() {
        Half[] halves = new Half[PATTERNS];
        BFloat16[] brains = new BFloat16[PATTERNS];
        float[] expected = new float[2 * PATTERNS];
        for (int i = 0; i < PATTERNS; i++) {
            halves[i] = new Half((short) i);
            brains[i] = new BFloat16((short) i);
            expected[2 * i] = Float.float16ToFloat((short) i);
            expected[2 * i + 1] = Float.intBitsToFloat(i << 16);
        }
        Buffer uploaded = own(device.upload(halves));
        Buffer out = own(device.allocate(ElementType.F32, expected.length));

        device.kernel((Half[] h, BFloat16[] b, float[] to) -> {
                    int i = Gpu.globalIdX();
                    to[2 * i] = h[i].toFloat();
                    to[2 * i + 1] = b[i].toFloat();
                })
                .launch(Grid.cover(PATTERNS), uploaded, own(device.upload(brains)), out);

        assertThat(out.toFloatArray()).isEqualTo(expected);
        assertThat(uploaded.toArray(Half.class)).isEqualTo(halves);
    }

    @Test
    void theTwoFormatsAreNotTakenForEachOther() {
        Buffer brains = own(device.upload(ElementType.BF16, new float[] {1}));
        var kernel = device.kernel((Half[] h) -> h[0] = Half.of(2));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.launch(Grid.blocks(1), brains))
                .withMessageContaining("the elements must be f16");
        assertThatIllegalArgumentException().isThrownBy(() -> brains.toArray(Half.class));
        assertThatIllegalArgumentException().isThrownBy(() -> device.upload(ElementType.I16, new float[1]));
    }
}
