package dev.kiln.cli.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.testing.Fuzz;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Damaged input is read consistently or refused; no other exception escapes. */
class DataFuzzTest {
    @Test
    void npyFiles() {
        byte[] good = NpyTest.file(1, "{'descr': '>f2', 'fortran_order': True, 'shape': (2, 3), }\n", new byte[12]);
        Fuzz.bytes(List.of(good), IllegalArgumentException.class, bytes -> {
            HostArray array = deliberately(() -> NpyReader.parse(MemorySegment.ofArray(bytes)));
            assertThat(array.data.byteSize())
                    .isEqualTo(Elements.count(array.shape) * array.dtype.type().size());
        });
    }

    @Test
    void arguments() {
        List<String> good = List.of("i32=5", "f16=1.5e2", "f32[4x8]=iota", "i8[3]=7,8,9");
        Fuzz.text(good, IllegalArgumentException.class, text -> {
            if (deliberately(() -> Argument.parse(text)) instanceof Argument.Literal literal) {
                long count = literal.shape().stream().reduce(1L, Math::multiplyExact);
                long last = literal.element().applyAsLong(Math.max(0, count - 1));
                if (!literal.type().isFloat() && !text.toLowerCase(Locale.ROOT).endsWith("iota")) {
                    assertThat(text).contains(Long.toString(Math.abs(last)));
                }
            }
        });
    }

    /** A subclass, such as NumberFormatException, is a library's message and not Kiln's. */
    private static <T> T deliberately(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException refused) {
            assertThat(refused).isExactlyInstanceOf(IllegalArgumentException.class);
            throw refused;
        }
    }
}
