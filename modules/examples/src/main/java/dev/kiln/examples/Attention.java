package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.BFloat16;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.RecordView3D;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.KernelLoader;
import dev.kiln.target.ElementType;
import dev.kiln.tile.Factor;
import dev.kiln.tile.Matrix;
import dev.kiln.tile.Tile;
import dev.kiln.tile.Tiles;
import java.util.Arrays;

/**
 * Works out softmax(q k' / sqrt(d)) v for each head, and never stores the scores. A block takes some queries and walks along
 * the keys. It keeps each query's highest score so far, and scales its sums down whenever that grows.
 */
public final class Attention {
    private static final int QUERIES = 128;
    private static final int KEYS = 64;

    /** The most numbers in a query, a key or a value. */
    private static final int HEAD = 128;

    private Attention() {}

    static void attend(
            RecordView3D<BFloat16> q, RecordView3D<BFloat16> k, RecordView3D<BFloat16> v, RecordView3D<BFloat16> out) {
        int head = Gpu.blockIdY();
        int row = Gpu.blockIdX() * QUERIES;
        float scale = Gpu.rsqrt((float) q.columns());
        Matrix keys = Matrix.of(k).plane(head);
        Matrix values = Matrix.of(v).plane(head);
        Factor queries = Matrix.of(q).plane(head).load(row, 0, QUERIES, HEAD).toBf16();

        Tile sums = Tile.zeros(QUERIES, HEAD);
        Tile highest = Tile.filled(QUERIES, 1, Float.NEGATIVE_INFINITY);
        Tile total = Tile.zeros(QUERIES, 1);
        for (var step : Tiles.walk(keys.columns(0, HEAD), values.columns(0, HEAD), KEYS)) {
            Tile scores =
                    Tile.zeros(QUERIES, KEYS).addProduct(queries, step.first().transposed());
            int present = keys.rows() - step.start();
            if (present < KEYS) {
                scores = scores.mapIndexed((query, key, score) -> key < present ? score : Float.NEGATIVE_INFINITY);
            }
            Tile higher = highest.combine(scores.reduceRows(Math::max), (old, top) -> Math.max(old, top * scale));
            Tile weights = scores.combine(higher, (score, top) -> Math.fma(score, scale, -top))
                    .exp();
            Tile fade = highest.combine(higher, (old, top) -> old - top).exp();
            total = total.combine(fade, (t, f) -> t * f).combine(weights.reduceRows(Float::sum), Float::sum);
            sums = sums.combine(fade, (sum, f) -> sum * f).addProduct(weights.toBf16(), step.second());
            highest = higher;
        }
        Matrix.of(out).plane(head).store(row, 0, sums.combine(total.map(t -> 1 / t), (sum, share) -> sum * share));
    }

    /** Returns the grid for some heads of so many queries each. */
    public static Grid grid(long heads, long queries) {
        return Grid.blocks(Math.ceilDiv(queries, QUERIES), heads);
    }

    /** Takes buffers of heads by tokens by numbers. The keys and the values have the same tokens. */
    public static void run(KernelLoader device, Buffer q, Buffer k, Buffer v, Buffer out) {
        if (q.shape()[2] > HEAD || v.shape()[2] > HEAD) {
            throw new IllegalArgumentException("a head has at most " + HEAD + " numbers here. Raise HEAD");
        }
        device.kernel(Attention::attend).launch(grid(q.shape()[0], q.shape()[1]), q, k, v, out);
    }

    /** Prints what one query finds among two keys, of which it matches the second. */
    public static void main(String[] args) {
        try (var device = Kiln.defaultDevice();
                var q = device.upload(ElementType.BF16, new float[] {0, 8});
                var k = device.upload(ElementType.BF16, new float[] {8, 0, 0, 8});
                var v = device.upload(ElementType.BF16, new float[] {1, 2, 3, 4});
                var out = device.allocate(ElementType.BF16, 1, 1, 2)) {
            run(device, q.reshape(1, 1, 2), k.reshape(1, 2, 2), v.reshape(1, 2, 2), out);
            System.out.println(Arrays.toString(out.toFloatArray()));
        }
    }
}
