package dev.kiln.examples;

import dev.kiln.gpu.Gpu;

/** {@link RayTracer} flattened by hand, with no object and no lambda, to show that those cost nothing. */
public final class FlatRayTracer {
    private FlatRayTracer() {}

    /** The kernel. */
    public static void trace(int side, float[] spheres, float[] image) {
        int pixel = Gpu.globalIdX();
        if (pixel < image.length) {
            image[pixel] = brightness(side, spheres, pixel);
        }
    }

    /** Returns one pixel. It also runs on the JVM. */
    public static float brightness(int side, float[] spheres, int pixel) {
        float rayX = pixel % side - side / 2f;
        int row = pixel / side;
        float rayY = row - side / 2f;
        float rayZ = side;
        float scale = Gpu.rsqrt(rayX * rayX + rayY * rayY + rayZ * rayZ);
        rayX *= scale;
        rayY *= scale;
        rayZ *= scale;
        float nearest = Float.POSITIVE_INFINITY;
        float hitX = 0;
        float hitY = 0;
        float hitZ = 0;
        float hitRadius = 0;
        for (int i = 0; i < spheres.length / 4; i++) {
            float x = spheres[4 * i];
            float y = spheres[4 * i + 1];
            float z = spheres[4 * i + 2];
            float radius = spheres[4 * i + 3];
            float along = rayX * x + rayY * y + rayZ * z;
            float square = along * along - (x * x + y * y + z * z) + radius * radius;
            float away = square > 0 ? along - Gpu.sqrt(square) : Float.NaN;
            if (away > 0 && away < nearest) {
                nearest = away;
                hitX = x;
                hitY = y;
                hitZ = z;
                hitRadius = radius;
            }
        }
        return nearest == Float.POSITIVE_INFINITY
                ? 0
                : ((hitX - rayX * nearest) * rayX + (hitY - rayY * nearest) * rayY + (hitZ - rayZ * nearest) * rayZ)
                        / hitRadius;
    }
}
