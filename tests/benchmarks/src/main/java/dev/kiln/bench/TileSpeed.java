package dev.kiln.bench;

import static dev.kiln.target.ElementType.BF16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.Kiln;
import dev.kiln.examples.Attention;
import dev.kiln.examples.TileMultiply;
import dev.kiln.gpu.FloatView;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.target.ElementType;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.tile.Activations;
import dev.kiln.tile.Matrices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/** Tiles beside cuBLAS, Triton and PyTorch. The last two run in a Python process, which takes its turns with the rest. */
final class TileSpeed {
    /** Each side gets these calls first. */
    private static final int WARM_UPS = 30;

    /** A turn has at least this many operations, which take some milliseconds, and at least this many calls. */
    private static final double TURN_OPERATIONS = 2.7e12;

    private static final int TURN_CALLS = 20;

    private final Random random = new Random(1);
    private final Device device;
    private final Process python;

    private TileSpeed(Device device, Process python) {
        this.device = device;
        this.python = python;
    }

    static void run() throws IOException {
        Bench.requireGpu();
        try (var folder = ScratchFolder.create();
                var device = Kiln.device("cuda");
                var cublas = new Cublas(device)) {
            List<Object> command = Bench.pythonPeer(folder, "torch", "tiles_peer.py");
            Process python = new ProcessBuilder(
                            command.stream().map(Object::toString).toList())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            try {
                var speed = new TileSpeed(device, python);
                speed.products(cublas);
                speed.attention();
                speed.biasAndGelu(4096, 4096, 4096);
                speed.biasAndGelu(8192, 4096, 1024);
                speed.plainFloats(cublas);
            } finally {
                python.destroy();
            }
        }
    }

    private void products(Cublas cublas) {
        double[] logs = new double[4];
        int[] sizes = {2048, 4096, 8192};
        for (int n : sizes) {
            try (var a = gaussians(BF16, 1, n * n);
                    var b = gaussians(BF16, 1, n * n);
                    var theirs = device.allocate(BF16, n, n);
                    var ours = device.allocate(BF16, n, n);
                    var example = device.allocate(BF16, n, n)) {
                Buffer left = a.reshape(n, n);
                Buffer right = b.reshape(n, n);
                double operations = 2.0 * n * n * n;
                Turns turns =
                        turns(
                                operations,
                                own(() -> cublas.multiply(n, a, b, theirs)),
                                peer("triton " + n),
                                own(() -> Matrices.multiply(left, right, ours)),
                                own(device.kernel(TileMultiply::multiply)
                                        .prepare(TileMultiply.grid(n, n), left, right, example)::launch));
                float[] expected = theirs.toFloatArray();
                requireClose(expected, ours.toFloatArray(), 0.1);
                requireClose(expected, example.toFloatArray(), 0.1);
                report("bf16 product, n = " + n, operations, turns, "cuBLAS", "Triton", "Matrices", "TileMultiply");
                for (int side = 0; side < logs.length; side++) {
                    logs[side] += Math.log(turns.milliseconds(side)) / sizes.length;
                }
            }
        }
        System.out.printf(
                "geometric means: Matrices %.2f of cuBLAS and %.2f of Triton, TileMultiply %.2f and %.2f%n",
                Math.exp(logs[0] - logs[2]),
                Math.exp(logs[1] - logs[2]),
                Math.exp(logs[0] - logs[3]),
                Math.exp(logs[1] - logs[3]));
    }

    private void attention() {
        int heads = 4 * 16;
        int tokens = 4096;
        int size = 128;
        try (var q = gaussians(BF16, 1, heads * tokens * size);
                var k = gaussians(BF16, 1, heads * tokens * size);
                var v = gaussians(BF16, 1, heads * tokens * size);
                var out = device.allocate(BF16, heads, tokens, size)) {
            long[] shape = out.shape();
            double operations = 4.0 * heads * tokens * tokens * size;
            Turns turns = turns(
                    operations,
                    peer("flash 4 16 4096 128"),
                    peer("cudnn 4 16 4096 128"),
                    own(() -> Attention.run(device, q.reshape(shape), k.reshape(shape), v.reshape(shape), out)));
            long last = (heads - 1L) * tokens * size;
            requireClose(
                    attend(
                            q.slice(last, size).toFloatArray(),
                            k.slice(last, (long) tokens * size).toFloatArray(),
                            v.slice(last, (long) tokens * size).toFloatArray()),
                    out.slice(last, size).toFloatArray(),
                    1e-3);
            report("attention, 4 x 16 x 4096 x 128", operations, turns, "flash", "cuDNN", "Attention");
        }
    }

    private static float[] attend(float[] query, float[] keys, float[] values) {
        int size = query.length;
        float[] result = new float[size];
        double total = 0;
        for (int at = 0; at < keys.length; at += size) {
            double score = 0;
            for (int i = 0; i < size; i++) {
                score += (double) query[i] * keys[at + i];
            }
            double weight = Math.exp(score / Math.sqrt(size));
            total += weight;
            for (int i = 0; i < size; i++) {
                result[i] += (float) (weight * values[at + i]);
            }
        }
        for (int i = 0; i < size; i++) {
            result[i] /= (float) total;
        }
        return result;
    }

    /** GELU as its formula has it, with Java's bits. */
    private static float geluByHand(float x) {
        return 0.5f * x * (1 + Gpu.tanh(0.7978846f * (x + 0.044715f * x * x * x)));
    }

    private void biasAndGelu(int m, int n, int k) {
        try (var a = gaussians(BF16, 1, m * k);
                var b = gaussians(BF16, 1 / Math.sqrt(k), k * n);
                var added = gaussians(ElementType.F32, 1, n);
                var plain = device.allocate(ElementType.F32, m, n);
                var c = device.allocate(BF16, m, n);
                var byHand = device.allocate(BF16, m, n)) {
            FloatView bias = added.floats();
            Buffer left = a.reshape(m, k);
            Buffer right = b.reshape(k, n);
            String sizes = m + " " + n + " " + k;
            double operations = 2.0 * m * n * k;
            Turns turns = turns(
                    operations,
                    peer("separate " + sizes),
                    peer("linear " + sizes),
                    own(() -> Matrices.multiply(
                            left, right, c, (row, column, sum) -> Activations.gelu(sum + bias.get(column)))),
                    own(() -> Matrices.multiply(
                            left, right, byHand, (row, column, sum) -> geluByHand(sum + bias.get(column)))));
            Matrices.multiply(left, right, plain);
            float[] expected = plain.toFloatArray();
            float[] biases = added.toFloatArray();
            for (int i = 0; i < expected.length; i++) {
                double x = (double) expected[i] + biases[i % n];
                expected[i] = (float) (x / 2 * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x * x * x))));
            }
            requireClose(expected, c.toFloatArray(), 1e-4);
            requireClose(expected, byHand.toFloatArray(), 1e-4);
            report(
                    "bias and GELU, m n k = " + sizes,
                    operations,
                    turns,
                    "three calls",
                    "addmm and gelu",
                    "Activations.gelu",
                    "with Gpu.tanh");
        }
    }

    private void plainFloats(Cublas cublas) {
        int n = 4096;
        try (var a = gaussians(ElementType.F32, 1, n * n);
                var b = gaussians(ElementType.F32, 1, n * n);
                var theirs = device.allocate(ElementType.F32, n, n);
                var ours = device.allocate(ElementType.F32, n, n)) {
            double operations = 2.0 * n * n * n;
            Turns turns = turns(
                    operations,
                    own(() -> cublas.multiply(n, a, b, theirs)),
                    own(() -> Matrices.multiply(a.reshape(n, n), b.reshape(n, n), ours)));
            requireClose(theirs.toFloatArray(), ours.toFloatArray(), 0.01);
            report("f32 product, n = " + n, operations, turns, "cuBLAS", "Matrices");
        }
    }

    private Buffer gaussians(ElementType type, double scale, int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = (float) (scale * random.nextGaussian());
        }
        return type == BF16 ? device.upload(type, values) : device.upload(values);
    }

    private Turns.Side own(Runnable work) {
        return Turns.on(device, work);
    }

    private Turns.Side peer(String work) {
        return repeats -> {
            try {
                python.outputWriter(UTF_8).append(work + " " + repeats + "\n").flush();
                String answer = python.inputReader(UTF_8).readLine();
                return Double.parseDouble(Objects.requireNonNull(answer, "Python has ended"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private static Turns turns(double operations, Turns.Side... sides) {
        for (Turns.Side side : sides) {
            side.time(WARM_UPS);
        }
        return new Turns(List.of(sides), (int) Math.max(TURN_CALLS, TURN_OPERATIONS / operations));
    }

    private static void report(String row, double operations, Turns turns, String... names) {
        System.out.println(row + ": TFLOP/s, and the speed over the first's");
        for (int side = 0; side < names.length; side++) {
            System.out.printf(
                    "  %-16s %6.1f  %s%n",
                    names[side], operations / turns.milliseconds(side) / 1e9, turns.speed(side, 1));
        }
    }

    /** Allows for a rounding to bf16 on each side. */
    private static void requireClose(float[] expected, float[] actual, double tolerance) {
        for (int i = 0; i < expected.length; i++) {
            if (!(Math.abs(expected[i] - actual[i]) <= tolerance + Math.abs(expected[i]) * 0x1p-7)) {
                throw new AssertionError("element " + i + " is " + actual[i] + ", and should be " + expected[i]);
            }
        }
    }
}
