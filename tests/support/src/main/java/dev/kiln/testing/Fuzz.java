package dev.kiln.testing;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Feeds a parser damaged copies of good input. It is seeded; the property {@code kiln.fuzz.runs} lengthens it. */
public final class Fuzz {
    private static final int RUNS = Integer.getInteger("kiln.fuzz.runs", 5000);
    private static final byte[] EDGES = {0, 1, 0x7f, (byte) 0x80, (byte) 0xff};
    private static final String MARKS = ",:;.=<>()[]{}!@|/'\"\\#?*x+-_ \n09\u00e9";

    private Fuzz() {}

    /** Fails if the parser throws anything but {@code refusal}, or if it takes all of the inputs or none. */
    public static void bytes(List<byte[]> seeds, Class<? extends Exception> refusal, Consumer<byte[]> parser) {
        run(seeds, Fuzz::damageBytes, refusal, parser);
    }

    /** Does for text what {@link #bytes} does. */
    public static void text(List<String> seeds, Class<? extends Exception> refusal, Consumer<String> parser) {
        run(seeds, (seed, random) -> damageText(seed, seeds, random), refusal, parser);
    }

    private static <T> void run(
            List<T> seeds, BiFunction<T, Random, T> damage, Class<? extends Exception> refusal, Consumer<T> parser) {
        var random = new Random(1);
        int refused = 0;
        for (int run = 0; run < RUNS; run++) {
            T input = seeds.get(random.nextInt(seeds.size()));
            for (int faults = 1 + random.nextInt(3); faults > 0; faults--) {
                input = damage.apply(input, random);
            }
            try {
                parser.accept(input);
            } catch (RuntimeException | AssertionError e) {
                if (!refusal.isInstance(e)) {
                    throw new AssertionError(
                            "run " + run + " failed" + (input instanceof String ? ": " + input : ""), e);
                }
                refused++;
            }
        }
        if (refused == 0 || refused == RUNS) {
            throw new AssertionError(refused + " of " + RUNS + " inputs were refused, so the test shows little");
        }
    }

    private static byte[] damageBytes(byte[] seed, Random random) {
        if (seed.length == 0) {
            return seed;
        }
        byte[] bytes = seed.clone();
        // Headers are small and matter most.
        int at = random.nextInt(random.nextInt(4) == 0 ? Math.min(bytes.length, 128) : bytes.length);
        switch (random.nextInt(8)) {
            case 0 -> bytes = Arrays.copyOf(bytes, at);
            case 1, 2 -> bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            case 3, 4 -> bytes[at] = (byte) random.nextInt();
            default -> {
                int end = Math.min(bytes.length, at + (1 << random.nextInt(4)));
                Arrays.fill(bytes, at, end, EDGES[random.nextInt(EDGES.length)]);
            }
        }
        return bytes;
    }

    private static String damageText(String seed, List<String> seeds, Random random) {
        int at = random.nextInt(seed.length() + 1);
        int end = Math.min(seed.length(), at + random.nextInt(4));
        String other = seeds.get(random.nextInt(seeds.size()));
        int from = random.nextInt(other.length() + 1);
        String inserted = switch (random.nextInt(4)) {
            case 0 -> "";
            case 1 -> other.substring(from, Math.min(other.length(), from + random.nextInt(16)));
            case 2 -> seed.substring(at, end).repeat(1 + random.nextInt(24));
            default -> String.valueOf(MARKS.charAt(random.nextInt(MARKS.length())));
        };
        return seed.substring(0, at) + inserted + seed.substring(end);
    }
}
