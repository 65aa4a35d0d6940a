package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.DoubleView;
import dev.kiln.gpu.IntView;
import dev.kiln.gpu.LongView;
import dev.kiln.parallel.IntPipeline;
import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Device;
import dev.kiln.target.ElementType;
import java.util.Arrays;
import java.util.Random;

/** Clusters points in a plane by Lloyd's k-means, with pipelines alone. A point, like a centre, is two doubles: x and y. */
public final class KMeans {
    private KMeans() {}

    /** Returns the centres after some rounds, in each of which a centre moves to the mean of the points nearest to it. */
    public static double[] run(Device device, double[] coordinates, double[] firstCentres, int rounds) {
        try (var points = device.upload(coordinates);
                var centres = device.upload(firstCentres);
                var labels = device.allocate(ElementType.I32, points.length() / 2);
                var sizes = device.allocate(ElementType.I64, centres.length() / 2)) {
            DoubleView point = points.doubles();
            DoubleView centre = centres.doubles();
            IntView label = labels.ints();
            LongView size = sizes.longs();
            IntPipeline nearest = Parallel.range(device, labels.length())
                    .mapToInt(i -> nearest(point.get(2 * i), point.get(2 * i + 1), centre));
            // A coordinate's key is the index of the same coordinate of its point's centre.
            IntPipeline keys =
                    Parallel.range(device, points.length()).mapToInt(i -> 2 * label.get(i / 2) + (int) (i % 2));
            for (int round = 0; round < rounds; round++) {
                nearest.into(labels);
                Parallel.ints(labels).histogramInto(sizes);
                // A centre with no points is not among the keys, and stays where it is.
                try (var sums = Parallel.doubles(points).reduceByKey(keys, Double::sum)) {
                    IntView key = sums.keys().ints();
                    DoubleView sum = sums.values().doubles();
                    Parallel.range(device, key.length())
                            .forEach(i -> centre.set(key.get(i), sum.get(i) / size.get(key.get(i) / 2)));
                }
            }
            return centres.toDoubleArray();
        }
    }

    private static int nearest(double x, double y, DoubleView centres) {
        int nearest = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i < centres.length() / 2; i++) {
            double dx = x - centres.get(2L * i);
            double dy = y - centres.get(2L * i + 1);
            double square = dx * dx + dy * dy;
            if (square < least) {
                least = square;
                nearest = i;
            }
        }
        return nearest;
    }

    /** Scatters a million points about three places, and prints the places that it finds again. */
    public static void main(String[] args) {
        double[] places = {2, 3, 9, 4, 5, 10};
        var random = new Random(1);
        double[] points = new double[2 * 1_000_000];
        Arrays.setAll(points, i -> random.nextGaussian(places[i % places.length], 1));
        try (var device = Kiln.defaultDevice()) {
            double[] centres = run(device, points, new double[] {0, 0, 5, 0, 0, 5}, 8);
            System.out.println(Arrays.toString(
                    Arrays.stream(centres).map(v -> Math.rint(10 * v) / 10).toArray()));
        }
    }
}
