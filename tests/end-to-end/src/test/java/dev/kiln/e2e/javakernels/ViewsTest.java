package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.kiln.gpu.FloatView;
import dev.kiln.gpu.FloatView2D;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.Half;
import dev.kiln.gpu.IntView;
import dev.kiln.gpu.IntView2D;
import dev.kiln.gpu.IntView3D;
import dev.kiln.gpu.RecordView;
import dev.kiln.gpu.RecordView2D;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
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

    static void product(int row, int column, FloatView2D a, FloatView2D b, FloatView2D c) {
        if (row < c.rows() && column < c.columns()) {
            float sum = 0;
            for (int k = 0; k < a.columns(); k++) {
                sum += a.get(row, k) * b.get(k, column);
            }
            c.set(row, column, sum);
        }
    }

    static void multiply(FloatView2D a, FloatView2D b, FloatView2D c) {
        product(Gpu.globalIdY(), Gpu.globalIdX(), a, b, c);
    }

    record Operands(FloatView2D a, FloatView2D b) {}

    @Test
    void aMatrixIsAParameterACaptureOrAField() {
        float[] values = new float[100];
        for (int i = 0; i < values.length; i++) {
            values[i] = i / 7f;
        }
        float[] inner = new float[15];
        for (int row = 0; row < 3; row++) {
            System.arraycopy(values, 23 + 10 * row, inner, 5 * row, 5);
        }
        float[] expected = new float[3 * 4];
        for (int i = 0; i < expected.length; i++) {
            product(i / 4, i % 4, onJvm(inner, 3, 5), onJvm(values, 5, 4), onJvm(expected, 3, 4));
        }
        Buffer all = own(device.upload(values));
        Buffer window = all.strided(23, new long[] {3, 5}, new long[] {10, 1});
        Buffer out = own(device.allocate(ElementType.F32, 3, 4));
        FloatView2D a = window.floats2D();
        FloatView2D b = FloatView2D.of(all.floats(), 5, 4);
        FloatView2D c = out.floats2D();
        Grid grid = Grid.cover(4, 3);
        Kernel kernel = device.kernel(ViewsTest::multiply);

        for (Runnable launch : List.<Runnable>of(
                () -> kernel.launch(grid, window, all.slice(0, 20).reshape(5, 4), out),
                () -> kernel.launch(grid, a, b, c),
                () -> device.kernel(() -> multiply(a, b, c)).launch(grid),
                () -> device.kernel((Operands in, FloatView2D to) -> multiply(in.a, in.b, to))
                        .launch(grid, new Operands(a, b), out))) {
            out.fill(0);
            launch.run();
            assertThat(out.toFloatArray()).isEqualTo(expected);
        }
        assertReadOnly(kernel.parameters(), true, true, false);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.launch(grid, all, b, c))
                .withMessageContaining("reshape");
    }

    private static FloatView2D onJvm(float[] elements, int rows, int columns) {
        return FloatView2D.of(FloatView.of(MemorySegment.ofArray(elements)), rows, columns);
    }

    @Test
    void eachIndexIsCheckedAgainstItsOwnSize() {
        Buffer cube = counting(24).reshape(2, 3, 4);
        Buffer out = own(device.upload(new int[1]));
        Kernel kernel = device.kernel((IntView3D v, Long i, Long j, Long k, int[] to) -> to[0] = v.get(i, j, k));
        IntView3D jvm = IntView3D.of(IntView.of(MemorySegment.ofArray(cube.toIntArray())), 2, 3, 4);

        kernel.launch(Grid.blocks(1), cube, 1L, 2L, 1L, out);
        assertThat(out.toIntArray()).containsExactly(jvm.get(1, 2, 1)).containsExactly(21);
        for (long[] at : new long[][] {{2, 0, 0, 2}, {0, 3, 0, 3}, {0, 0, 4, 4}, {0, -1, 0, 3}, {0, 1L << 62, 0, 3}}) {
            kernel.launch(Grid.blocks(1), cube, at[0], at[1], at[2], out);
            assertThatIndexOutOfBoundsException()
                    .isThrownBy(device::synchronize)
                    .withMessageContainingAll(
                            "Index " + (at[0] + at[1] + at[2]) + " out of bounds for length " + at[3],
                            "ViewsTest.java");
            assertThatIndexOutOfBoundsException().isThrownBy(() -> jvm.get(at[0], at[1], at[2]));
        }
    }

    @Test
    void aKernelGivesAFlatViewAShapeAndUpdatesItsRows() {
        Buffer counts = own(device.upload(new int[6]));
        Kernel kernel = device.kernel((IntView flat, Long rows) -> Gpu.atomicAdd(
                IntView2D.of(flat, rows, 3).row(Gpu.threadIdX() % 2), Gpu.threadIdX() % 3, Gpu.threadIdX()));

        kernel.launch(Grid.blocks(1).withBlock(12), counts, 2L);
        assertThat(counts.toIntArray()).containsExactly(6, 14, 10, 12, 8, 16);
        for (long rows : new long[] {3, -1, Long.MAX_VALUE / 3 * 2 + 2}) {
            kernel.launch(Grid.blocks(1), counts, rows);
            assertThatIllegalArgumentException().isThrownBy(device::synchronize).withMessageContaining("too short");
        }
    }

    record Pixel(byte alpha, Half grey) {}

    static void shade(int row, int column, RecordView<Half> greys, RecordView2D<Pixel> image) {
        image.set(row, column, new Pixel((byte) (image.get(row, column).alpha + row), greys.get(column)));
    }

    static void shadeAll(RecordView<Half> greys, RecordView2D<Pixel> image) {
        shade(Gpu.threadIdY(), Gpu.threadIdX(), greys, image);
    }

    @Test
    void viewsHoldRecordsAndHalves() {
        Half[] greys = {Half.of(0.1f), Half.of(0.2f), Half.of(0.3f)};
        Pixel[] pixels = new Pixel[6];
        Arrays.setAll(pixels, i -> new Pixel((byte) (10 * i), Half.of(0)));
        Buffer greyBuffer = own(device.upload(greys));
        Buffer image = own(device.upload(pixels)).reshape(2, 3);
        RecordView<Half> greyView = greyBuffer.records(Half.class);
        RecordView2D<Pixel> imageView = image.records2D(Pixel.class);
        Grid grid = Grid.blocks(1).withBlock(3, 2);

        device.kernel(ViewsTest::shadeAll).launch(grid, greyBuffer, image);
        device.kernel(() -> shadeAll(greyView, imageView)).launch(grid);
        device.kernel((RecordView<Half> g, RecordView2D<Pixel> p) -> shadeAll(g, p))
                .launch(grid, greyView, imageView);

        for (int i = 0; i < 3 * 6; i++) {
            shade(i % 2, i % 3, RecordView.of(greys), RecordView2D.of(RecordView.of(pixels), 2, 3));
        }
        assertThat(image.toArray(Pixel.class)).isEqualTo(pixels);
    }

    @Test
    void eachTypeHasShapedViewsOfItsOwnElements() {
        Buffer bytes = own(device.upload(new byte[] {0, 1, 2, 3, 4, 5}));
        Buffer shorts = own(device.upload(new short[] {0, 1, 2, 3, 4, 5}));
        Buffer longs = own(device.upload(new long[] {0, 1, 2, 3, 4, 5}));
        Buffer floats = own(device.upload(new float[] {0, 1, 2, 3, 4, 5}));
        Buffer doubles = own(device.upload(new double[] {0, 1, 2, 3, 4, 5}));
        Buffer halves = own(device.upload(ElementType.F16, new float[] {0, 1, 2, 3, 4, 5}));
        double[] fifth = {
            bytes.reshape(2, 3).bytes2D().get(1, 1),
            bytes.reshape(3, 1, 2).bytes3D().get(2, 0, 0),
            shorts.reshape(2, 3).shorts2D().get(1, 1),
            shorts.reshape(3, 1, 2).shorts3D().get(2, 0, 0),
            (double) longs.reshape(2, 3).longs2D().get(1, 1),
            (double) longs.reshape(3, 1, 2).longs3D().get(2, 0, 0),
            floats.reshape(3, 1, 2).floats3D().get(2, 0, 0),
            doubles.reshape(2, 3).doubles2D().get(1, 1),
            doubles.reshape(3, 1, 2).doubles3D().get(2, 0, 0),
            halves.reshape(3, 1, 2).records3D(Half.class).get(2, 0, 0).toFloat()
        };
        assertThat(fifth).containsOnly(4);
    }
}
