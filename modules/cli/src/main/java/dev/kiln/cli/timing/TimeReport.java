package dev.kiln.cli.timing;

import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.target.Format;
import dev.kiln.target.KernelSignature;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** What {@code run --time} says about a launch. */
public final class TimeReport {
    private static final String UNTOLD = "not told by this device";
    private static final MathContext DIGITS = new MathContext(3);

    private TimeReport() {}

    /** Takes the times in order. */
    public static String text(Launch launch, List<Duration> times) {
        Kernel kernel = launch.kernel();
        KernelSignature code = kernel.signature();
        String untold = kernel.object().format() == Format.ASSEMBLY ? "not told by assembly. Run a binary" : UNTOLD;
        OptionalLong registers = code.number(KernelSignature.REGISTERS);
        OptionalLong local = code.number(KernelSignature.LOCAL_BYTES);
        OptionalDouble occupancy = launch.occupancy();
        return code.name() + " on " + kernel.device().info()
                + "\n  time       " + summary(times)
                + "\n  registers  " + (registers.isPresent() ? registers.getAsLong() + " a thread" : untold)
                + "\n  spills     " + (local.isPresent() ? spills(code, local.getAsLong()) : untold)
                + "\n  occupancy  " + (occupancy.isPresent() ? percent(occupancy.getAsDouble()) : UNTOLD);
    }

    private static String summary(List<Duration> times) {
        String median = text(times.get(times.size() / 2));
        return times.size() == 1
                ? median + ", in one run"
                : median + ", the median of " + times.size() + " runs from " + text(times.getFirst()) + " to "
                        + text(times.getLast());
    }

    private static String text(Duration time) {
        BigDecimal nanos = new BigDecimal(time.toNanos(), DIGITS);
        int digits = nanos.longValue() < 1_000_000 ? 3 : nanos.longValue() < 1_000_000_000 ? 6 : 9;
        return nanos.movePointLeft(digits).toPlainString() + (digits == 3 ? " µs" : digits == 6 ? " ms" : " s");
    }

    /** Spilled registers share a thread's local memory with its arrays and calls, and not every format tells them apart. */
    private static String spills(KernelSignature code, long localBytes) {
        OptionalLong spilled = code.number("register-spills");
        if (localBytes == 0) {
            return "none, and no local memory";
        }
        return spilled.isPresent()
                ? spilled.getAsLong() + " registers, with " + localBytes + " bytes of local memory a thread"
                : "at most " + localBytes + " bytes a thread: that is its local memory, with any arrays in it";
    }

    private static String percent(double share) {
        return String.format(
                Locale.ROOT, "%.1f%% of a multiprocessor's threads, if the grid has enough blocks", 100 * share);
    }
}
