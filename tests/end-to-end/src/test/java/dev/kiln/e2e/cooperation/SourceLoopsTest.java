package dev.kiln.e2e.cooperation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Grid;
import dev.kiln.target.KernelModule;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bytecode does not say where a loop ends. Here lane {@code t} leaves one in round {@code t % 4}, and counts its company. */
class SourceLoopsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "while (true) { if (left-- == 0) { COUNT break; } }",
                "while (true) { int now = left--; if (now == 0) { COUNT return; } }",
                "while (left >= 0) { if (left-- == 0) { COUNT return; } }",
                "while (left >= 0) { if (left-- != 0) continue; COUNT break; }",
                "while (true) { int now = left--; if (now != 0) continue; COUNT break; }",
                "while (t > 99 ? false : left >= 0) { if (left-- == 0) { COUNT return; } }",
                "for (; ; left--) { if (left == 0) { COUNT break; } }",
                "do { if (left == 0) { COUNT break; } } while (left-- > 0);",
                "while (zeros[0] == 0 && left >= 0) while (left >= 0) if (left-- == 0) { COUNT break; }",
                "while (true) { if (left-- == 0) { for (int i = 0; i < 2; i++) { COUNT } break; } }"
            })
    void whatIsWrittenInALoopSeesItsOwnRound(String body) {
        assertThat(counts(body, "host")).containsOnly(8).isEqualTo(counts(body, "jvm"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "do {} while (left-- > 0); COUNT",
                "while (true) { if (left-- == 0) break; } COUNT",
                "do {} while (left-- > 0); COUNT if (t > 0) { left++; } else {}",
                "if (t >= 0) { do {} while (left-- > 0); COUNT } else {}",
                "do {} while (left-- > 0); COUNT switch (t) { case 1: left++; break; }",
                "switch (zeros.length) { case 1: break; default: do {} while (left-- > 0); COUNT break; }",
                "t = switch (zeros.length) { case 1 -> 0; default -> { do {} while (left-- > 0); COUNT yield 1; } };",
                "while (true) { if (zeros[0] != 0) continue; do {} while (left-- > 0); COUNT break; }",
                "while (left-- > 0) {} COUNT while (true) { if (left-- >= 0) continue; t++; break; }",
                "do {} while (left-- > 0); COUNT while (true) { if (left-- < 0) { t++; break; } }",
                "for (int i = 0; i < 2; i++) { do {} while (left-- > 0); COUNT left = t % 4; }"
            })
    void whatIsWrittenAfterALoopSeesEveryRound(String body) {
        assertThat(counts(body, "host")).containsOnly(32).isEqualTo(counts(body, "jvm"));
    }

    private static int[] counts(String body, String deviceName) {
        var source = KernelModule.of(
                "java",
                "K.java",
                "import dev.kiln.gpu.Gpu; class K { static void k(int[] zeros, int[] counts) {"
                        + " int t = Gpu.threadIdX(), left = t % 4; "
                        + body.replace("COUNT", "counts[t] = Long.bitCount(Gpu.ballot(true));") + " } }");
        try (var device = Kiln.device(deviceName);
                var zeros = device.upload(new int[2]);
                var counts = device.upload(new int[32])) {
            device.kernel(source).launch(Grid.blocks(1).withBlock(32), zeros, counts);
            return counts.toIntArray();
        }
    }
}
