package dev.kiln.runtime;

import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.I8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

final class ArgumentsTest extends OnFakeDevice {
    private record Point(byte tag, double x) {}

    private record Body(int id, Point at, boolean fixed, TimeUnit unit) {}

    private record Pair(byte low, short high) {}

    private record Tagged(byte tag, Pair pair, long value) {}

    private record Tail(double x, byte last) {}

    private record Padded(Tail tail, byte after) {}

    private record Named(String name) {}

    private long[] words(String parameters, Object... arguments) {
        kernel(parameters).launch(ONE, arguments);
        long[] words = new long[context.lastArguments.capacity() / 8];
        context.lastArguments.asLongBuffer().get(words);
        return words;
    }

    private void refused(String parameters, Object argument, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel(parameters).launch(ONE, argument))
                .withMessageContaining(message);
    }

    @Test
    void packsScalarsAtTheirAlignment() {
        assertThat(words(
                        "i1, i8, i16, i32, f64, f16, i16, f32",
                        true,
                        (byte) -2,
                        'A',
                        TimeUnit.MILLISECONDS,
                        1.0,
                        (short) 0x3c00,
                        (short) -1,
                        -0f))
                .containsExactly(0x2_0041_fe01L, 0x3ff0_0000_0000_0000L, 0x8000_0000_ffff_3c00L);
    }

    @Test
    void aPreparedLaunchChangesNarrowScalarsAndNotTheirNeighbours() {
        Launch launch = kernel("i1, i8, i16, i32").prepare(ONE, false, (byte) 0, (short) 0, 7);

        launch.setShort(2, (short) -3).setByte(1, (byte) -2).setBoolean(0, true).launch();

        assertThat(context.lastArguments.getLong(0)).isEqualTo(0x7_fffd_fe01L);
    }

    @Test
    void refusesTheWrongCountOrType() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel("i32, i32, fault").launch(ONE, 1))
                .withMessageContaining("takes 2 arguments, not 1");
        refused("f32", 1.0, "pass a float");
        refused("f32", 1, "pass a float");
        refused("i64", 1, "pass a long");
        refused("i1", (byte) 2, "pass a boolean");
        refused("ptr", 1L, "pass a Buffer");
        refused("ptr", null, "is null");
        refused("array<f32>", new float[1], "Device.upload");
        refused("i64", cell(1), "pass a long");
        refused("ptr<f32>", cell(1), "elements must be f32");
        refused("i32", "1", "a String");
    }

    @Test
    void flattensRecords() {
        var body = new Body(7, new Point((byte) 3, 2.0), true, TimeUnit.MICROSECONDS);
        long[] expected = {0x3_0000_0007L, 0x4000_0000_0000_0000L, 0x1_0000_0001L};
        assertThat(words("struct<i32, i8, f64, i1, i32>", body)).containsExactly(expected);
        assertThat(words("bytes<24, 8>", body)).containsExactly(expected);
        refused("struct<i32, i8, i64, i1, i32>", body, "a Body, which is struct<i32, i8, f64, i1, i32>");
        refused("bytes<40, 8>", body, "40 bytes");
        refused("bytes<16, 8>", body, "16 bytes");
        refused("struct<i64>", new Named("x"), "Named.name");
    }

    @Test
    void aNestedRecordTakesCsPaddingWhereOnlyThatFitsAndIsRefusedWhereBothDo() {
        var body = new Body(7, new Point((byte) 3, 2.0), true, TimeUnit.MICROSECONDS);
        assertThat(words("bytes<32, 8>", body)).containsExactly(7, 3, 0x4000_0000_0000_0000L, 0x1_0000_0001L);
        assertThat(words("bytes<24, 8>", new Padded(new Tail(0, (byte) 1), (byte) 2)))
                .containsExactly(0, 1, 2);
        var tagged = new Tagged((byte) 1, new Pair((byte) 2, (short) 3), 4);
        assertThat(words("struct<i8, i8, i16, i64>", tagged)).containsExactly(0x3_0201, 4);
        assertThatThrownBy(() -> words("bytes<16, 8>", tagged)).hasMessageContaining("in different places");
    }

    @Test
    void aRecordFollowsTheParametersLayoutHoweverItIsNestedItself() {
        var tagged = new Tagged((byte) 1, new Pair((byte) 2, (short) 3), 4);
        assertThat(words("struct<i8, struct<i8, i16>, i64>", tagged)).containsExactly(0x3_0002_0001L, 4);
        assertThat(words("struct<vector<2xi8>, i16, vector<1xi64>>", tagged)).containsExactly(0x3_0201, 4);
    }

    @Test
    void aNestedStructOrAVectorStillTakesAnyValueOfItsSize() {
        assertThat(words("vector<2xf32>, struct<i8, struct<i8, i32>>", 5L, new byte[12]))
                .startsWith(5);
        assertThat(words("vector<4xi32>", new Tail(0, (byte) 7))).containsExactly(0, 7);
    }

    @Test
    void fillsValuesOfUnknownTypeBySize() {
        Buffer buffer = cell(0);
        assertThat(words(
                        "bytes<8, 8>, bytes<8, 8>, bytes<4, 4>, bytes<4, 4>, bytes<16, 16>",
                        buffer,
                        5L,
                        1f,
                        2,
                        MemorySegment.ofArray(new long[] {8, 9})))
                .containsExactly(buffer.address(), 5, 0x2_3f80_0000L, 0, 8, 9);
        refused("bytes<8, 8>", 1, "8 bytes");
        refused("bytes<4, 4>", buffer, "4 bytes");
        refused("bytes<4, 4>", new byte[5], "of 5 bytes");
    }

    @Test
    void passesArraysWithTheirLength() {
        Buffer floats = device.allocate(F32, 10);
        assertThat(words("array<f32>, view<f32>", floats.slice(2, 5), floats))
                .containsExactly(floats.address() + 8, 5, floats.address(), 10);
        refused("array<f32>", floats.strided(0, new long[] {5}, new long[] {2}), "contiguous");
        refused("array<i8>", device.wrap(256, I8, 1L << 31), "2^31");
    }

    @Test
    void givesAPlainBufferTheParametersShape() {
        Buffer floats = device.allocate(F32, 32);
        long at = floats.address();
        assertThat(words("memref<?xf32>", floats)).containsExactly(at, at, 0, 32, 1);
        assertThat(words("memref<4x8xf32>", floats)).containsExactly(at, at, 0, 4, 8, 8, 1);
        assertThat(words("memref<f32>", floats)).containsExactly(at, at, 0);
        assertThat(words("memref<?xf32, strided<[3], offset: 2>>", floats)).containsExactly(at, at, 2, 10, 3);
        assertThat(words("bare memref<4x4xf32, strided<[8, 1], offset: 4>>", floats))
                .containsExactly(at);
        refused("bare memref<4x4xf32, strided<[8, 1], offset: 5>>", floats, "too small: it needs 33");
        refused("memref<4x9xf32>", floats, "too small");
        refused("memref<?x8xf32>", floats, "reshape");
        refused("memref<4xf32, strided<[-1]>>", floats, "before the buffer's start");
        refused("memref<32xi32>", floats, "must be i32");
    }

    @Test
    void checksAViewAgainstEveryStaticPart() {
        Buffer floats = device.allocate(F32, 32);
        long at = floats.address();
        Buffer tile = floats.strided(10, new long[] {2, 3}, new long[] {8, 1});
        assertThat(words("memref<?x8xf32>", floats.reshape(4, 8))).containsExactly(at, at, 0, 4, 8, 8, 1);
        assertThat(words("memref<?x?xf32, strided<[?, ?], offset: ?>>", tile)).containsExactly(at, at, 10, 2, 3, 8, 1);
        assertThat(words("bare memref<2x3xf32, strided<[8, 1]>>", tile)).containsExactly(at + 40);
        assertThat(words("bare memref<2x3xf32, strided<[8, 1], offset: 10>>", tile))
                .containsExactly(at);
        refused("memref<2x3xf32, strided<[8, 1], offset: 2>>", tile, "offset must be 2");
        refused("memref<?x?xf32>", tile, "contiguous");
        refused("memref<2x3xf32>", tile, "stride 3");
        refused("memref<8x4xf32>", floats.reshape(4, 8), "size 8");
        refused("memref<?xf32>", floats.reshape(4, 8), "rank must be 1");
    }

    @Test
    void choosesAndChecksBlocks() {
        var plain = KernelSignature.of("k", List.of());
        assertThat(grid(plain, Grid.cover(1000))).isEqualTo("4,1,1 of 256,1,1");
        assertThat(grid(plain, Grid.cover(33, 17))).isEqualTo("3,2,1 of 16,16,1");
        assertThat(grid(plain, Grid.cover(9, 9, 9))).isEqualTo("2,2,3 of 8,8,4");
        assertThat(grid(plain, Grid.blocks(2, 3, 4))).isEqualTo("2,3,4 of 1,1,1");
        assertThat(grid(plain, Grid.cover(0))).isEmpty();
        var bounded = plain.withProperties(Map.of("max-threads", "96"));
        var fixed = plain.withProperties(Map.of("required-block", "32,2,1"));
        assertThat(grid(bounded, Grid.cover(1000))).isEqualTo("11,1,1 of 96,1,1");
        assertThat(grid(fixed, Grid.cover(100, 5))).isEqualTo("4,3,1 of 32,2,1");
        assertThatThrownBy(() -> grid(bounded, ONE.withBlock(97))).hasMessageContaining("at most 96");
        assertThatThrownBy(() -> grid(fixed, ONE.withBlock(64))).hasMessageContaining("requires blocks of 32,2,1");
        assertThatThrownBy(() -> grid(plain, Grid.blocks(1, 65_536))).hasMessageContaining("along y");
        assertThatThrownBy(() -> grid(plain, Grid.cover(Long.MAX_VALUE))).hasMessageContaining("along x");
        assertThatThrownBy(() -> grid(plain, ONE.withBlock(1, 1, 65))).hasMessageContaining("along z");
        assertThatThrownBy(() -> grid(plain, ONE.withSharedBytes(99_000))).hasMessageContaining("1024 static");
        grid(plain, ONE.withSharedBytes(90_000));
        assertThat(context.allowedShared).isEqualTo(90_000);
    }

    private String grid(KernelSignature kernel, Grid grid) {
        context.lastGrid = "";
        device.kernel(GpuBinary.of("b", List.of(FakeDriver.object("v2", kernel))))
                .launch(grid);
        return context.lastGrid;
    }

    @Test
    void aPreparedLaunchAllocatesNothingAndRecordsNoEvent() {
        Buffer[] buffers = {device.allocate(F32, 8), device.allocate(F32, 8)};
        Grid grid = Grid.cover(8);
        KernelSignature signature = KernelSignature.of(
                        "k", Parameter.parseList("i32, f64, memref<?xf32>, readonly array<f32>, fault, shared_offset"))
                .withProperties(Map.of(
                        "shared-arrays", "argument 32 0,block 32 0,add 32 0 0 1,constant 32 1\n0 4 2 3 K.java:1"));
        Launch launch = device.kernel(GpuBinary.of("b", List.of(FakeDriver.object("v2", signature))))
                .prepare(grid, 0, 0.0, buffers[0], buffers[1]);
        context.discardLaunches = true;
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 1000; i++) {
                launch.setInt(0, i)
                        .setDouble(1, i)
                        .set(2, buffers[i % 2])
                        .setGrid(grid)
                        .launch();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
        assertThat(context.records).isZero();
        assertThat(context.allowedShared).isEqualTo(4 * (1000 + 256));
    }

    static void scale(int n, float a, float[] x) {}

    void instance() {}

    @Test
    void capturedValuesLeadTheArguments() {
        Buffer floats = device.allocate(F32, 8);
        for (int i = 1; i <= 2; i++) {
            int n = i;
            Kernel kernel = device.kernel((Float a, float[] x) -> scale(n, a, x));
            kernel.launch(ONE, 1f, floats);
            assertThat(context.lastArguments.getLong(0)).isEqualTo(0x3f80_0000_0000_0000L + n);
            assertThat(kernel.parameters()).hasSize(2);
        }
        assertThat(driver.resolved).hasSize(1);
        float[] array = {};
        assertThatThrownBy(() -> device.kernel(() -> scale(0, 0, array))).hasMessageContaining("captures a float[]");
        assertThatThrownBy(() -> device.kernel(this::instance)).hasMessageContaining("captures an ArgumentsTest");
    }

    @Test
    void aReferenceAndAMethodNameOneKernel() throws NoSuchMethodException {
        device.kernel(ArgumentsTest::scale);
        device.kernel(ArgumentsTest.class.getDeclaredMethod("scale", int.class, float.class, float[].class));
        assertThat(driver.resolved)
                .singleElement()
                .satisfies(
                        module -> assertThat(module.kernel()).contains("dev.kiln.runtime.ArgumentsTest#scale(IF[F)V"));
    }
}
