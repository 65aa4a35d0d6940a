package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Device;

/** Prices a European call option by simulation. The paths take no memory, and a seed gives the same ones on every device. */
public final class MonteCarlo {
    /** An option and its market, which the pipeline captures by value. */
    public record Option(float spot, float strike, float rate, float volatility, float years) {
        /** Returns what the option pays if the market's random shock is this many standard deviations. */
        public float payoff(float shock) {
            float drift = (rate - 0.5f * volatility * volatility) * years;
            float gain = spot * Gpu.exp(drift + volatility * Gpu.sqrt(years) * shock) - strike;
            return gain > 0 ? gain : 0;
        }
    }

    private MonteCarlo() {}

    /** Returns the price from this many paths. */
    public static double run(Device device, Option option, long seed, long paths) {
        double total = Parallel.range(device, paths)
                .mapToDouble(path -> option.payoff(Gpu.randomGaussian(seed, path)))
                .sum();
        return Math.exp(-option.rate() * option.years()) * total / paths;
    }

    /** Prints a price that the Black-Scholes formula puts at 10.45. */
    public static void main(String[] args) {
        try (var device = Kiln.defaultDevice()) {
            System.out.println(run(device, new Option(100, 100, 0.05f, 0.2f, 1), 42, 1 << 20));
        }
    }
}
