package dev.kiln.bench;

import static dev.kiln.examples.QuantizedMultiply.GROUP;

import dev.kiln.Kiln;
import dev.kiln.examples.FastMatrixMultiply;
import dev.kiln.examples.FlatRayTracer;
import dev.kiln.examples.QuantizedMultiply;
import dev.kiln.examples.RayTracer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Launch;
import dev.kiln.target.ElementType;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Times some examples, with the default options and so with checks, beside the best that could be hoped for. */
final class TunedKernels {
    private TunedKernels() {}

    static void matrixProduct() {
        Bench.requireGpu();
        int n = 4096;
        var random = new SplittableRandom(1);
        try (var device = Kiln.device("cuda");
                var a = device.upload(Bench.floats(random, n * n));
                var b = device.upload(Bench.floats(random, n * n));
                var theirs = device.allocate(ElementType.F32, (long) n * n);
                var ours = device.allocate(ElementType.F32, (long) n * n);
                var cublas = new Cublas(device)) {
            Launch launch = device.kernel(FastMatrixMultiply::multiply)
                    .prepare(FastMatrixMultiply.grid(n, n), n, n, n, a, b, ours);
            var turns = new Turns(device, List.of(() -> cublas.multiply(n, a, b, theirs), launch::launch));
            float[] expected = theirs.toFloatArray();
            float[] actual = ours.toFloatArray();
            for (int i = 0; i < actual.length; i++) {
                requireClose(i, expected[i], actual[i], 1e-5 * expected[i]);
            }
            double work = 2e-9 * n * n * n;
            System.out.printf(
                    "f32 product, n = %d: %.1f TFLOP/s, cuBLAS %.1f, speed %s%n",
                    n, work / turns.milliseconds(1), work / turns.milliseconds(0), turns.speed(1, 1));
        }
    }

    /** The product's time includes quantising the vector, and only its weights and scales count as bytes moved. */
    static void quantizedProduct() {
        Bench.requireGpu();
        int columns = 8192;
        int rows = (1 << 30) / columns;
        var random = new SplittableRandom(1);
        byte[] bytes = new byte[rows * columns];
        random.nextBytes(bytes);
        short[] scales = new short[bytes.length / GROUP];
        for (int i = 0; i < scales.length; i++) {
            scales[i] = Float.floatToFloat16(random.nextFloat() / Byte.MAX_VALUE);
        }
        float[] vector = Bench.floats(random, columns);
        try (var device = Kiln.device("cuda");
                var weights = device.upload(bytes);
                var copy = device.allocate(ElementType.I8, bytes.length);
                var weightScales = device.upload(scales);
                var values = device.upload(vector);
                var x = device.allocate(ElementType.I8, columns);
                var xScales = device.allocate(ElementType.I16, columns / GROUP);
                var y = device.allocate(ElementType.F32, rows)) {
            List<Launch> launches = List.of(
                    device.kernel(QuantizedMultiply::quantize).prepare(Grid.cover(columns), values, x, xScales),
                    device.kernel(QuantizedMultiply::multiply)
                            .prepare(QuantizedMultiply.grid(rows), weights, weightScales, x, xScales, y));
            var turns =
                    new Turns(device, List.of(() -> copy.copyFrom(weights), () -> launches.forEach(Launch::launch)));
            float[] actual = y.toFloatArray();
            for (int row = 0; row < rows; row += 97) {
                double sum = 0;
                for (int column = 0, at = row * columns; column < columns; column++, at++) {
                    sum += (double) bytes[at] * Float.float16ToFloat(scales[at / GROUP]) * vector[column];
                }
                requireClose(
                        row, sum, actual[row], 0.5); // Sums are about 17, and rounding the vector moves them by 0.07.
            }
            double read = (double) weights.byteSize() + weightScales.byteSize();
            double copied = 2.0 * weights.byteSize();
            System.out.printf(
                    "Q8 weights, %d by %d: %.2f TB/s, a copy %.2f, speed %s%n",
                    rows,
                    columns,
                    read / turns.milliseconds(1) / 1e9,
                    copied / turns.milliseconds(0) / 1e9,
                    turns.speed(1, read / copied));
        }
    }

    static void abstraction() {
        Bench.requireGpu();
        int side = 2048;
        float[] scene = Bench.floats(new SplittableRandom(1), 4 * 256);
        for (int i = 0; i < scene.length; i += 4) {
            scene[i] = 20 * scene[i] - 10;
            scene[i + 1] = 20 * scene[i + 1] - 10;
            scene[i + 2] = 20 * scene[i + 2] + 10;
        }
        try (var device = Kiln.device("cuda");
                var spheres = device.upload(scene);
                var flat = device.allocate(ElementType.F32, (long) side * side);
                var image = device.allocate(ElementType.F32, flat.length())) {
            Grid grid = Grid.cover(image.length());
            Launch byHand = device.kernel(FlatRayTracer::trace).prepare(grid, side, spheres, flat);
            Launch withObjects = device.kernel(RayTracer::trace).prepare(grid, side, spheres, image);
            var turns = new Turns(device, List.of(byHand::launch, withObjects::launch));
            if (!Arrays.equals(flat.toFloatArray(), image.toFloatArray())) {
                throw new IllegalStateException("the two images differ");
            }
            System.out.printf(
                    "lambdas and objects: %.3f ms, flattened by hand %.3f, speed %s%n",
                    turns.milliseconds(1), turns.milliseconds(0), turns.speed(1, 1));
        }
    }

    private static void requireClose(int element, double expected, double actual, double tolerance) {
        if (!(Math.abs(expected - actual) <= tolerance)) {
            throw new IllegalStateException("element " + element + " is " + actual + " and should be " + expected);
        }
    }
}
