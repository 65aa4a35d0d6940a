package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import java.util.Arrays;

/** Computes the pull of every body on every other. A body is four floats: x, y, z and mass. Records cost nothing. */
public final class NBody {
    /** Added to each squared distance, so that near bodies, and a body and itself, give a finite force. */
    public static final float SOFTENING = 0.01f;

    private static final int BLOCK = 256;

    private record Vector(float x, float y, float z) {
        static Vector of(float[] bodies, int body) {
            return new Vector(bodies[4 * body], bodies[4 * body + 1], bodies[4 * body + 2]);
        }

        Vector minus(Vector other) {
            return new Vector(x - other.x, y - other.y, z - other.z);
        }

        Vector plus(Vector other, float scale) {
            return new Vector(Math.fma(other.x, scale, x), Math.fma(other.y, scale, y), Math.fma(other.z, scale, z));
        }

        float softenedSquare() {
            return Math.fma(x, x, Math.fma(y, y, Math.fma(z, z, SOFTENING)));
        }
    }

    private NBody() {}

    /** The kernel, which writes three floats of acceleration for each body. */
    @BlockSize(BLOCK)
    public static void accelerate(float[] bodies, float[] accelerations) {
        float[] tile = Gpu.sharedFloats(4 * BLOCK);
        int count = bodies.length / 4;
        int i = Gpu.globalIdX();
        Vector position = Vector.of(bodies, Math.min(i, count - 1));
        Vector sum = new Vector(0, 0, 0);
        for (int start = 0; start < bodies.length; start += tile.length) {
            for (int part = 0; part < 4; part++) {
                int k = part * BLOCK + Gpu.threadIdX();
                tile[k] = start + k < bodies.length ? bodies[start + k] : 0; // A body with no mass pulls nothing.
            }
            Gpu.barrier();
            for (int other = 0; other < BLOCK; other++) {
                Vector offset = Vector.of(tile, other).minus(position);
                float inverse = Gpu.rsqrt(offset.softenedSquare());
                sum = sum.plus(offset, tile[4 * other + 3] * inverse * inverse * inverse);
            }
            Gpu.barrier();
        }
        if (i < count) {
            accelerations[3 * i] = sum.x();
            accelerations[3 * i + 1] = sum.y();
            accelerations[3 * i + 2] = sum.z();
        }
    }

    /** Returns the grid for this many bodies. */
    public static Grid grid(int count) {
        return Grid.cover(count);
    }

    /** Returns the accelerations. */
    public static float[] run(Device device, float[] positionsAndMasses) {
        int count = positionsAndMasses.length / 4;
        try (var bodies = device.upload(positionsAndMasses);
                var accelerations = device.allocate(ElementType.F32, 3L * count)) {
            device.kernel(NBody::accelerate).launch(grid(count), bodies, accelerations);
            return accelerations.toFloatArray();
        }
    }

    /** Prints how a light and a heavy body pull on each other. */
    public static void main(String[] args) {
        try (var device = Kiln.defaultDevice()) {
            System.out.println(Arrays.toString(run(device, new float[] {0, 0, 0, 1, 10, 0, 0, 100})));
        }
    }
}
