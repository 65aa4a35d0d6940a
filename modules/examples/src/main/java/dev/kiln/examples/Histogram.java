package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.ByteView;
import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Device;
import java.nio.charset.StandardCharsets;

/** Counts each byte value. No pipeline starts at bytes, so this one starts at their indices and reads them through a view. */
public final class Histogram {
    /** The number of values that a byte has. */
    public static final int BINS = 256;

    private Histogram() {}

    /** Returns how often each unsigned value occurs. */
    public static long[] run(Device device, byte[] bytes) {
        try (var buffer = device.upload(bytes)) {
            ByteView data = buffer.bytes();
            return Parallel.range(device, data.length())
                    .mapToInt(i -> data.get(i) & 0xff)
                    .histogram(BINS);
        }
    }

    /** Prints how often a letter occurs in a word. */
    public static void main(String[] args) {
        try (var device = Kiln.defaultDevice()) {
            long[] counts = run(device, "mississippi".getBytes(StandardCharsets.US_ASCII));
            System.out.println("mississippi has " + counts['s'] + " of the letter s");
        }
    }
}
