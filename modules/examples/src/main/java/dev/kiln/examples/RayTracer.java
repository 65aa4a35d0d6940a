package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Shades the nearest of some spheres in each pixel. Its records, its mutable object and its lambdas all dissolve. */
public final class RayTracer {
    private record Vector(float x, float y, float z) {
        Vector minus(Vector other) {
            return new Vector(x - other.x, y - other.y, z - other.z);
        }

        Vector times(float scale) {
            return new Vector(x * scale, y * scale, z * scale);
        }

        float dot(Vector other) {
            return x * other.x + y * other.y + z * other.z;
        }
    }

    private record Sphere(Vector centre, float radius) {
        /** Returns how far a ray from the origin goes before it meets the sphere, or NaN if it misses. */
        float distance(Vector ray) {
            float along = ray.dot(centre);
            float square = along * along - centre.dot(centre) + radius * radius;
            return square > 0 ? along - Gpu.sqrt(square) : Float.NaN;
        }
    }

    private record Sequence<T>(int length, IntFunction<T> element) {
        void forEach(Consumer<T> action) {
            for (int i = 0; i < length; i++) {
                action.accept(element.apply(i));
            }
        }
    }

    /** The nearest sphere that a ray has met so far. */
    private static final class Hit {
        private float distance = Float.POSITIVE_INFINITY;
        private Sphere sphere = new Sphere(new Vector(0, 0, 0), 0);

        void offer(Sphere other, float away) {
            if (away > 0 && away < distance) {
                distance = away;
                sphere = other;
            }
        }

        /** The light is at the eye. */
        float brightness(Vector ray) {
            return distance == Float.POSITIVE_INFINITY
                    ? 0
                    : sphere.centre().minus(ray.times(distance)).dot(ray) / sphere.radius();
        }
    }

    private RayTracer() {}

    /** The kernel, for a square image. A sphere is four floats: x, y, z and radius. The eye looks along z. */
    public static void trace(int side, float[] spheres, float[] image) {
        int pixel = Gpu.globalIdX();
        if (pixel < image.length) {
            int row = pixel / side;
            var towards = new Vector(pixel % side - side / 2f, row - side / 2f, side);
            Vector ray = towards.times(Gpu.rsqrt(towards.dot(towards)));
            var scene = new Sequence<>(
                    spheres.length / 4,
                    i -> new Sphere(
                            new Vector(spheres[4 * i], spheres[4 * i + 1], spheres[4 * i + 2]), spheres[4 * i + 3]));
            var hit = new Hit();
            scene.forEach(sphere -> hit.offer(sphere, sphere.distance(ray)));
            image[pixel] = hit.brightness(ray);
        }
    }

    /** Returns each pixel's brightness. */
    public static float[] run(Device device, int side, float[] centresAndRadii) {
        try (var spheres = device.upload(centresAndRadii);
                var image = device.allocate(ElementType.F32, (long) side * side)) {
            device.kernel(RayTracer::trace).launch(Grid.cover(image.length()), side, spheres, image);
            return image.toFloatArray();
        }
    }

    /** Prints the brightness in the middle of a sphere that is straight ahead. */
    public static void main(String[] args) {
        try (var device = Kiln.defaultDevice()) {
            System.out.println(run(device, 4, new float[] {0, 0, 8, 2})[2 * 4 + 2]);
        }
    }
}
