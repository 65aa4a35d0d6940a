package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.fail;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.testing.Needs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/** Gives each test a device: the host, or CUDA where the class is tagged {@code gpu}.  */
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
        device = test.getTags().contains("jvm") ? Kiln.device("jvm") : Kiln.device(gpu ? "cuda" : "host");
    }

    @AfterEach
    void closeDevice() {
        buffers.forEach(Buffer::close);
        if (device != null) {
            device.close();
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
        int pairs = values.length * values.length;
        long[] a = new long[pairs];
        long[] b = new long[pairs];
        Arrays.setAll(a, i -> values[i / values.length]);
        Arrays.setAll(b, i -> values[i % values.length]);
        long[] expected = new long[pairs * RESULTS];
        var out = own(device.upload(expected));
        kernel.launch(
                Grid.blocks(values.length).withBlock(values.length), own(device.upload(a)), own(device.upload(b)), out);
        long[] actual = out.toLongArray();
        for (int i = 0; i < pairs; i++) {
            body.run(a[i], b[i], expected, i * RESULTS);
        }
        int at = Arrays.mismatch(actual, expected);
        if (at >= 0) {
            fail(
                    "%s, result %d for 0x%x and 0x%x: the device gives 0x%x and the JVM 0x%x",
                    kernel, at % RESULTS, a[at / RESULTS], b[at / RESULTS], actual[at], expected[at]);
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
