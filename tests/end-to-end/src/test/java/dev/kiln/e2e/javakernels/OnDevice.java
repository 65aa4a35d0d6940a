package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.Parameter;
import dev.kiln.testing.Needs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/** Gives each test a device: the host, or the one that its class is tagged for: {@code gpu}, {@code jvm} or {@code opencl}. */
abstract class OnDevice {
    /** The room for the results of one pair of inputs. */
    static final int RESULTS = 64;

    Device device;
    private final List<Buffer> buffers = new ArrayList<>();

    /** The body of a kernel, as the JVM runs it for one thread. */
    interface Body {
        void run(long a, long b, long[] out, int at);
    }

    @BeforeEach
    void openDevice(TestInfo test) {
        boolean gpu = test.getTags().contains("gpu");
        Needs.gpu(!gpu || Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        device = test.getTags().contains("jvm")
                ? Kiln.device(
                        "jvm",
                        DeviceOptions.defaults().withSubgroupSize(test.getTags().contains("wave64") ? 64 : 32))
                : Kiln.device(gpu ? "cuda" : test.getTags().contains("opencl") ? "opencl" : "host");
    }

    @AfterEach
    void closeDevice() {
        buffers.forEach(Buffer::close);
        if (device != null) {
            device.close();
        }
    }

    /** Returns whether the device compiles kernels, and so knows what they only read and keeps no computed message. */
    boolean compiles() {
        return !device.info().driver().equals("jvm");
    }

    /** Checks which of some parameters the compiler found to be only read. */
    void assertReadOnly(List<Parameter> parameters, Boolean... expected) {
        if (compiles()) {
            assertThat(parameters).extracting(Parameter::isReadOnly).containsExactly(expected);
        }
    }

    /** Closes a buffer when the test ends. */
    Buffer own(Buffer buffer) {
        buffers.add(buffer);
        return buffer;
    }

    /** Runs a body in a kernel and on the JVM, for each pair of some small numbers that are not negative. */
    void assertSameAsJvm(Body body) {
        assertSameAsJvm(kernelOf(body), body, 0, 1, 2, 3, 4, 7, 10, 29, 1000);
    }

    /** Returns a kernel {@code (long[] a, long[] b, long[] out)} in which each thread runs the body. */
    Kernel kernelOf(Body body) {
        return device.kernel((long[] a, long[] b, long[] out) -> {
            int i = Gpu.globalIdX();
            body.run(a[i], b[i], out, i * RESULTS);
        });
    }

    /** Runs a kernel {@code (long[] a, long[] b, long[] out)} with a thread for each pair of values, then the JVM. */
    void assertSameAsJvm(Kernel kernel, Body body, long... values) {
        long[] expected = new long[values.length * values.length * RESULTS];
        long[] actual = runPairs(kernel, values);
        for (int i = 0; i < values.length * values.length; i++) {
            body.run(values[i / values.length], values[i % values.length], expected, i * RESULTS);
        }
        assertSameResults(kernel, actual, expected, values);
    }

    /** Runs a kernel {@code (long[] a, long[] b, long[] out)} with a thread for each pair of values. */
    static long[] runPairs(Kernel kernel, long[] values) {
        long[] a = new long[values.length * values.length];
        long[] b = new long[a.length];
        Arrays.setAll(a, i -> values[i / values.length]);
        Arrays.setAll(b, i -> values[i % values.length]);
        try (var first = kernel.device().upload(a);
                var second = kernel.device().upload(b);
                var out = kernel.device().upload(new long[a.length * RESULTS])) {
            kernel.launch(Grid.blocks(values.length).withBlock(values.length), first, second, out);
            return out.toLongArray();
        }
    }

    static void assertSameResults(Kernel kernel, long[] actual, long[] expected, long[] values) {
        int at = Arrays.mismatch(actual, expected);
        if (at >= 0) {
            fail(
                    "%s, result %d for 0x%x and 0x%x: the device gives 0x%x and the JVM 0x%x",
                    kernel,
                    at % RESULTS,
                    values[at / RESULTS / values.length],
                    values[at / RESULTS % values.length],
                    actual[at],
                    expected[at]);
        }
    }

    /** Runs a kernel {@code (int[] data)} in one block, and returns the data. */
    int[] runBlock(Kernel kernel, int threads, int... values) {
        var data = own(device.upload(values));
        kernel.launch(Grid.blocks(1).withBlock(threads), data);
        return data.toIntArray();
    }

    static long bits(float value) {
        return Float.floatToIntBits(value);
    }

    static long bits(double value) {
        return Double.doubleToLongBits(value);
    }

    static long[] bitsOf(double... values) {
        return Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray();
    }
}
