package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import dev.kiln.gpu.BFloat16;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.Half;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Buffers of records, against the same methods on the JVM. */
class RecordBuffersTest extends OnDevice {
    record Particle(float x, float y, float z, float mass) {}

    record Colour(float red, float green, float blue, float alpha) {}

    enum Phase {
        SOLID,
        LIQUID,
        GAS
    }

    record Inner(byte tag, double weight) {}

    record Nothing() {}

    record Mixed(
            boolean flag,
            Inner inner,
            char letter,
            Nothing nothing,
            Half half,
            Phase phase,
            long id,
            short small,
            BFloat16 brain,
            float last) {}

    record Rgb(byte red, byte green, byte blue) {}

    record Pair(byte low, boolean high) {}

    record Six(short a, byte b, char c) {}

    record Twelve(int a, byte b, Half c, float d) {}

    record Eight(float a, short b) {}

    static Mixed next(Mixed m) {
        return new Mixed(
                !m.flag,
                new Inner((byte) (m.inner.tag - 1), m.inner.weight * m.inner.tag),
                (char) (m.letter / 3),
                m.nothing,
                Half.of(m.half.toFloat() + 1),
                m.phase == Phase.GAS ? Phase.SOLID : Phase.GAS,
                m.id + m.letter + m.small,
                (short) (m.small >> 1),
                BFloat16.of(m.brain.toFloat() * m.last),
                -m.last);
    }

    static Mixed randomMixed(Random random) {
        return new Mixed(
                random.nextBoolean(),
                new Inner((byte) random.nextInt(), random.nextGaussian()),
                (char) random.nextInt(),
                new Nothing(),
                Half.of(random.nextFloat(-9, 9)),
                Phase.values()[random.nextInt(3)],
                random.nextLong(),
                (short) random.nextInt(),
                BFloat16.of(random.nextFloat(-9, 9)),
                random.nextFloat(-9, 9));
    }

    @Test
    void everyKindOfFieldGoesThereAndBack() {
        var random = new Random(1);
        Mixed[] values = new Mixed[256];
        Arrays.setAll(values, _ -> randomMixed(random));
        Buffer in = own(device.upload(values));
        Buffer out = own(device.allocate(Mixed.class, values.length));

        device.kernel((Mixed[] from, Mixed[] to) -> to[Gpu.globalIdX()] = next(from[Gpu.globalIdX()]))
                .launch(Grid.cover(values.length), in, out);

        assertThat(in.toArray(Mixed.class)).isEqualTo(values);
        assertThat(out.toArray(Mixed.class))
                .isEqualTo(Arrays.stream(values).map(RecordBuffersTest::next).toArray());
    }

    static void rotate(int i, Rgb[] a, Pair[] b, Six[] c, Twelve[] d, Eight[] e) {
        a[i] = new Rgb(a[i].green, a[i].blue, (byte) (a[i].red + b[i].low));
        b[i] = new Pair((byte) (b[i].low >> 1), !b[i].high);
        c[i] = new Six((short) (c[i].c >> 2), (byte) (c[i].a >> 4), (char) c[i].b);
        d[i] = new Twelve(d[i].b, (byte) d[i].a, Half.of(d[i].d), d[i].c.toFloat());
        e[i] = new Eight(e[i].b, (short) e[i].a);
    }

    @Test
    void slicesOfEverySizeOfRecordLeaveTheirNeighboursAlone() {
        var r = new Random(2);
        var a = new Rgb[9];
        var b = new Pair[9];
        var c = new Six[9];
        var d = new Twelve[9];
        var e = new Eight[9];
        for (int i = 0; i < 9; i++) {
            a[i] = new Rgb((byte) r.nextInt(), (byte) r.nextInt(), (byte) r.nextInt());
            b[i] = new Pair((byte) r.nextInt(), r.nextBoolean());
            c[i] = new Six((short) r.nextInt(), (byte) r.nextInt(), (char) r.nextInt());
            d[i] = new Twelve(r.nextInt(), (byte) r.nextInt(), Half.of(r.nextFloat()), r.nextFloat());
            e[i] = new Eight(r.nextFloat(-999, 999), (short) r.nextInt());
        }
        Record[][] arrays = {a, b, c, d, e};
        Buffer[] buffers = Arrays.stream(arrays).map(x -> own(device.upload(x))).toArray(Buffer[]::new);

        device.kernel((Rgb[] p, Pair[] q, Six[] s, Twelve[] t, Eight[] u) -> rotate(Gpu.threadIdX(), p, q, s, t, u))
                .launch(
                        Grid.blocks(1).withBlock(7),
                        Arrays.stream(buffers).map(x -> x.slice(1, 7)).toArray());

        for (int i = 1; i <= 7; i++) {
            rotate(i, a, b, c, d, e);
        }
        for (int i = 0; i < arrays.length; i++) {
            Record[] actual = arrays[i].clone();
            buffers[i].copyTo(actual);
            assertThat(actual).isEqualTo(arrays[i]);
        }
    }

    record Angle(double value) {
        @Override
        public double value() {
            return Math.toRadians(value);
        }
    }

    @Test
    void anAccessorRunsOnce() {
        Buffer out = own(device.allocate(ElementType.F64, 1));
        device.kernel((Angle[] angles, double[] to) -> to[0] = angles[0].value())
                .launch(Grid.blocks(1), own(device.upload(new Angle[] {new Angle(180)})), out);
        assertThat(out.toDoubleArray()).containsExactly(Math.PI);
    }

    record Doubled(int value) {
        Doubled {
            value *= 2;
        }
    }

    record Percent(int value) {
        Percent {
            if (value < 0) {
                throw new IllegalArgumentException("negative");
            }
            value = Math.min(value, 100);
        }
    }

    @Test
    void aConstructorCannotChangeValuesASecondTimeInSilence() {
        assertThat(own(device.upload(new Percent[] {new Percent(250)})).toArray(Percent.class))
                .containsExactly(new Percent(100));
        assertThatIllegalStateException()
                .isThrownBy(
                        () -> own(device.upload(new Doubled[] {new Doubled(3)})).toArray(Doubled.class))
                .withMessageContaining("changes the 6 that the buffer holds for Doubled.value to 12");
        assertThatIllegalStateException()
                .isThrownBy(() ->
                        own(device.upload(new int[] {-1})).as(Percent.class).toArray(Percent.class))
                .withMessageContainingAll("refuses the values [-1]", "negative");
    }

    @Test
    void anotherRecordOfTheSameLayoutIsRefusedUntilItIsReinterpreted() {
        Buffer colours = own(device.upload(new Colour[] {new Colour(1, 2, 3, 4)}));
        var kernel = device.kernel((Particle[] p) -> p[0] = new Particle(p[0].mass, p[0].z, p[0].y, p[0].x));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.launch(Grid.blocks(1), colours))
                .withMessageContainingAll("Colour", "the elements must be", "Particle");
        assertThatIllegalArgumentException().isThrownBy(() -> colours.toArray(Particle.class));
        assertThatIllegalArgumentException().isThrownBy(() -> colours.copyFrom(new Particle[1]));
        assertThatIllegalArgumentException().isThrownBy(colours::toFloatArray);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> own(device.upload(new Pair[] {new Pair((byte) 1, true)}))
                        .toShortArray());

        kernel.launch(Grid.blocks(1), colours.as(Particle.class));
        assertThat(colours.as(ElementType.F32).toFloatArray()).containsExactly(4, 3, 2, 1);
    }

    @Test
    void recordsCannotStartWhereTheirWidestAccessCannot() {
        Buffer floats = own(device.allocate(ElementType.F32, 8));
        ElementType particle = floats.as(Particle.class).type();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> floats.slice(2, 4).as(Particle.class))
                .withMessageContaining("does not start at an address");
        assertThatIllegalArgumentException().isThrownBy(() -> device.wrap(floats.address() + 8, particle, 1));
        assertThat(ElementType.parse(particle.toString())).isSameAs(particle);
    }

    @Test
    void recordsAreFilledOnlyWithZero() {
        Buffer colours = own(device.upload(
                new Rgb[] {new Rgb((byte) 1, (byte) 2, (byte) 3), new Rgb((byte) 4, (byte) 5, (byte) 6)}));
        colours.slice(1, 1).fill(0);
        assertThat(colours.as(ElementType.I8).toByteArray()).containsExactly(1, 2, 3, 0, 0, 0);
        assertThatIllegalArgumentException().isThrownBy(() -> colours.fill(1));
    }

    @Test
    void storingNullFailsACheck() {
        device.kernel((Angle[] angles) -> angles[0] = Gpu.threadIdX() == 0 ? null : new Angle(1))
                .launch(Grid.blocks(1), own(device.allocate(Angle.class, 1)));
        assertThatRuntimeException()
                .isThrownBy(device::synchronize)
                .withMessageContainingAll("cannot hold null", "RecordBuffersTest.java");
    }

    @Test
    void aBufferOfOtherElementsGetsItsRemedy() {
        Buffer ints = own(device.upload(new int[4]));
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        device.kernel((Angle[] angles) -> angles[0] = angles[1]).launch(Grid.blocks(1), ints))
                .withMessageContaining("buffer.as(");
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> own(device.upload(ElementType.F16, new float[2])).floats())
                .withMessageContaining("records(Half.class)");
    }

    record Named(String name) {}

    record Chain(int value, Chain next) {}

    record Matter(Phase phase) {}

    @Test
    void whatABufferCannotHoldIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.allocate(Named.class, 1))
                .withMessageContaining("whose field name is a String");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.allocate(Chain.class, 1))
                .withMessageContaining("holds itself");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.allocate(Nothing.class, 1))
                .withMessageContaining("holds no number");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.upload(new Record[] {new Angle(1)}))
                .withMessageContaining("the record's own class");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.upload(new Angle[] {new Angle(1), null}))
                .withMessageContaining("element 1 is null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.upload(new Matter[] {new Matter(null)}))
                .withMessageContaining("Matter.phase is null");
        assertThatIllegalStateException()
                .isThrownBy(
                        () -> own(device.upload(new int[] {3})).as(Matter.class).toArray(Matter.class))
                .withMessageContaining("holds 3 for Matter.phase");
    }
}
