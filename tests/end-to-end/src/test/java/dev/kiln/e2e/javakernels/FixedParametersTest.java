package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

/** Parameters that the caller fixes at compile time. */
class FixedParametersTest extends OnDevice {
    private static final int[] DATA = {3, 1, 4, 1, 5, 9, 2, 6};

    enum Mode {
        SUM,
        ALTERNATE
    }

    record Model(int width, float gain, Mode mode) {
        void fold(int[] data) {
            int[] window = new int[width];
            for (int i = 0; i < window.length; i++) {
                window[i] = mode == Mode.SUM || i % 2 == 0 ? data[i] : -data[i];
            }
            int sum = 0;
            for (int value : window) {
                sum += value;
            }
            data[0] = (int) (gain * sum);
        }
    }

    static void reverse(int offset, int length, int[] data) {
        int[] copy = new int[length];
        for (int i = 0; i < length; i++) {
            copy[i] = data[i] + offset;
        }
        for (int i = 0; i < length; i++) {
            data[i] = copy[length - 1 - i];
        }
    }

    static void rotate(int threads, int[] data) {
        int[] tile = Gpu.sharedInts(threads);
        int i = Gpu.threadIdX();
        tile[i] = data[i];
        Gpu.barrier();
        data[i] = tile[(i + 1) % tile.length];
    }

    static void everyType(boolean z, byte b, char c, short s, long l, float f, double d, long[] out) {
        out[0] = (z ? 1 : 0) + b + c + s + l;
        out[1] = Float.floatToRawIntBits(f);
        out[2] = Double.doubleToRawLongBits(d);
    }

    private static Method reverseMethod() throws NoSuchMethodException {
        return FixedParametersTest.class.getDeclaredMethod("reverse", int.class, int.class, int[].class);
    }

    private void assertReverses(Kernel kernel, int length) {
        int[] expected = DATA.clone();
        reverse(100, length, expected);
        Buffer data = own(device.upload(DATA));
        kernel.launch(Grid.blocks(1), 100, data);
        assertThat(data.toIntArray()).isEqualTo(expected);
    }

    @Test
    void eachValueHasOneCopy() throws NoSuchMethodException {
        Kernel three = device.withConstant(1, 3).kernel(FixedParametersTest::reverse);
        Kernel eight = device.withConstant(1, 8).kernel(FixedParametersTest::reverse);

        assertReverses(three, 3);
        assertReverses(eight, 8);
        assertThat(three.parameters()).hasSize(2);
        assertThat(device.withConstant(1, 3).kernel(reverseMethod()).object()).isSameAs(three.object());
        assertThat(eight.object()).isNotEqualTo(three.object());
    }

    @Test
    void aConstantSizesASharedArray() {
        Kernel kernel = device.withConstant(0, 4).kernel(FixedParametersTest::rotate);
        assertThat(runBlock(kernel, 4, 1, 2, 3, 4)).containsExactly(2, 3, 4, 1);
    }

    @Test
    void aFixedRecordsNumbersAreConstants() {
        for (Model model : new Model[] {new Model(4, 2.5f, Mode.SUM), new Model(7, -1, Mode.ALTERNATE)}) {
            int[] expected = DATA.clone();
            model.fold(expected);
            assertThat(runBlock(device.withConstant(0, model).kernel(Model::fold), 1, DATA))
                    .isEqualTo(expected);
        }
    }

    @Test
    void theIndexLeavesOutWhatALambdaCaptured() {
        int offset = DATA.length;
        Kernel kernel = device.withConstant(0, 2).kernel((Integer n, int[] data) -> reverse(offset, n, data));
        assertThat(runBlock(kernel, 1, 1, 2, 3)).containsExactly(10, 9, 3);
    }

    @Test
    void everyPrimitiveKeepsItsBits() {
        long[] expected = new long[3];
        everyType(true, (byte) -3, '\uffff', (short) -9, 1L << 40, -0f, -Double.MIN_VALUE, expected);
        Buffer out = own(device.upload(new long[3]));
        device.withConstant(0, true)
                .withConstant(1, (byte) -3)
                .withConstant(2, '\uffff')
                .withConstant(3, (short) -9)
                .withConstant(4, 1L << 40)
                .withConstant(5, -0f)
                .withConstant(6, -Double.MIN_VALUE)
                .kernel(FixedParametersTest::everyType)
                .launch(Grid.blocks(1), out);
        assertThat(out.toLongArray()).isEqualTo(expected);
    }

    @Test
    void aNumberIsWidenedAsInAnAssignment() {
        long[] expected = new long[3];
        everyType(true, (byte) -3, 'c', (byte) -9, -7, '\uffff', 0.1f, expected);
        Buffer out = own(device.upload(new long[3]));
        device.withConstant(0, true)
                .withConstant(1, (byte) -3)
                .withConstant(2, 'c')
                .withConstant(3, (byte) -9)
                .withConstant(4, -7)
                .withConstant(5, '\uffff')
                .withConstant(6, 0.1f)
                .kernel(FixedParametersTest::everyType)
                .launch(Grid.blocks(1), out);
        assertThat(out.toLongArray()).isEqualTo(expected);
        assertThat(runBlock(device.withConstant(0, -3).kernel((Double x, int[] a) -> a[0] = (int) (10 / x * 9)), 1, 0))
                .containsExactly(-30);
    }

    @Test
    @Compiled
    void aCapturedObjectIsNotFixedAndTheErrorsSayWhatIs() {
        var model = new Model(4, 1, Mode.SUM);
        String remedy = "withConstant(0, model).kernel(Model::forward)";
        assertThatThrownBy(() -> device.kernel(model::fold)).hasMessageContainingAll(remedy, "--const");
        assertThatThrownBy(() -> device.withConstant(0, model).kernel(model::fold))
                .hasMessageContaining(remedy);
        assertThatThrownBy(() -> device.withConstant(1, model).kernel(model::fold))
                .hasMessageContaining(remedy);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.withConstant(0, 4)
                        .kernel(FixedParametersTest::rotate)
                        .launch(Grid.blocks(1), 4, own(device.upload(DATA))))
                .withMessageContaining("Leave out those that are fixed");
    }

    @Test
    @Compiled
    void aModuleIsCompiledAheadOfTimeForAConstant() throws NoSuchMethodException {
        KernelModule module = KernelModule.ofMethod(reverseMethod());
        GpuBinary binary =
                Kiln.compiler().compile(module.withConstant(1, 5), device.target(), CompileOptions.defaults());

        assertReverses(device.kernel(GpuBinary.fromBytes(binary.toBytes())), 5);
        assertReverses(device.withConstant(1, 6).kernel(module), 6);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.withConstant(1, 6).kernel(binary))
                .withMessageContaining("compiled already");
    }

    @Test
    void aConstantOfAnotherTypeOrForNoParameterIsRefused() throws NoSuchMethodException {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.withConstant(1, 3L).kernel(FixedParametersTest::reverse))
                .withMessageContainingAll("parameter 1", "a Long", "type int");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.withConstant(3, 3).kernel(FixedParametersTest::reverse))
                .withMessageContaining("has only 3");
        KernelModule module = KernelModule.ofMethod(reverseMethod());
        assertThatThrownBy(() -> device.kernel(module.withConstant(1, 3f)))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("has the type int, but is given a Float");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KernelModule.of("ll", "k.ll", "").withConstant(0, 1))
                .withMessageContaining("not Java");
    }
}
