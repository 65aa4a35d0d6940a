package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;

/** Prices a European call option by simulation. A seed gives the same price on every device, and on the JVM. */
public final class MonteCarlo {
    /** An option and its market, passed to the kernel by value. */
    public record Option(float spot, float strike, float rate, float volatility, float years) {
        /** Returns what the option pays if the market's random shock is this many standard deviations. */
        public float payoff(float shock) {
            float drift = (rate - 0.5f * volatility * volatility) * years;
            float gain = spot * Gpu.exp(drift + volatility * Gpu.sqrt(years) * shock) - strike;
            return gain > 0 ? gain : 0;
        }
    }

    private MonteCarlo() {}

    /** The kernel, in which each thread sums the payoffs of its own paths. */
    public static void simulate(Option option, long seed, int paths, float[] sums) {
        int i = Gpu.globalIdX();
        if (i < sums.length) {
            float sum = 0;
            for (int path = 0; path < paths; path++) {
                sum += option.payoff(Gpu.randomGaussian(seed, (long) i * paths + path));
            }
            sums[i] = sum;
        }
    }

    /** Returns the price from {@code threads * paths} paths. */
    public static double run(Device device, Option option, long seed, int threads, int paths) {
        try (var sums = device.allocate(ElementType.F32, threads)) {
            device.kernel(MonteCarlo::simulate).launch(Grid.cover(threads), option, seed, paths, sums);
            double total = 0;
            for (float sum : sums.toFloatArray()) {
                total += sum;
            }
            return Math.exp(-option.rate() * option.years()) * total / threads / paths;
        }
    }

    /** Prints a price that the Black-Scholes formula puts at 10.45. */
    public static void main(String[] args) {
        try (var device = Kiln.defaultDevice()) {
            System.out.println(run(device, new Option(100, 100, 0.05f, 0.2f, 1), 42, 16_384, 64));
        }
    }
}
