package dev.kiln.cli.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Damaged input is read consistently or refused; no other exception escapes. */
class DataFuzzTest {
    private static final int RUNS = Integer.getInteger("kiln.fuzz.runs", 10_000);
    private static final String ALPHABET = "0123456789x[]=,.-+()'<>:ifeTrue L";

    private final Random random = new Random(7);

    @Test
    void npyFiles() {
        byte[] good = NpyTest.file(1, "{'descr': '>f2', 'fortran_order': True, 'shape': (2, 3), }\n", new byte[12]);
        int read = 0;
        for (int run = 0; run < RUNS; run++) {
            HostArray array = attempt(() -> NpyReader.parse(MemorySegment.ofArray(mutate(good))));
            if (array != null) {
                assertThat(array.data.byteSize()).isEqualTo(Elements.count(array.shape) * array.type.size());
                read++;
            }
        }
        assertThat(read).isBetween(1, RUNS - 1);
    }

    @Test
    void arguments() {
        List<String> good = List.of("i32=5", "f16=1.5e2", "f32[4x8]=iota", "i8[3]=7,8,9");
        int read = 0;
        for (int run = 0; run < RUNS; run++) {
            String text = new String(mutate(good.get(run % good.size()).getBytes(US_ASCII)), ISO_8859_1);
            if (attempt(() -> Argument.parse(text)) instanceof Argument.Literal literal) {
                long count = literal.shape().stream().reduce(1L, Math::multiplyExact);
                long last = literal.element().applyAsLong(Math.max(0, count - 1));
                if (!literal.type().isFloat() && !text.toLowerCase(Locale.ROOT).endsWith("iota")) {
                    assertThat(text).contains(Long.toString(Math.abs(last)));
                }
                read++;
            }
        }
        assertThat(read).isBetween(1, RUNS - 1);
    }

    private byte[] mutate(byte[] good) {
        byte[] bytes = Arrays.copyOf(good, random.nextInt(8) == 0 ? 1 + random.nextInt(good.length + 4) : good.length);
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            bytes[random.nextInt(bytes.length)] = (byte)
                    (random.nextInt(4) == 0 ? random.nextInt() : ALPHABET.charAt(random.nextInt(ALPHABET.length())));
        }
        return bytes;
    }

    private static <T> T attempt(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException refused) {
            assertThat(refused).isExactlyInstanceOf(IllegalArgumentException.class);
            return null;
        }
    }
}
