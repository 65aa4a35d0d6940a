package dev.kiln.e2e.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.compiler.DiskCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The results of tuning on disk, as other processes see them. */
final class RememberedTuningTest {
    private static final String TIMED = ": TIMED, compiled 2, ran often";
    private static final String REMEMBERED = ": REMEMBERED, compiled 1, ran once";

    @TempDir
    Path folder;

    @Test
    void aSecondProcessCompilesOnlyTheWinnerAndTimesNothing() throws IOException {
        build("first", 13, 1);
        build("rebuilt", 13, 1);
        build("helper-edited", 13, 2);
        build("loser-edited", 11, 2);
        Path cache = folder.resolve("cache");
        assertThat(TuningProcess.start(cache, "host", "uncached", "plain", "first"))
                .containsExactly("uncached" + TIMED, "plain" + TIMED, "first" + TIMED);
        assertThat(TuningProcess.entries(cache, true)).hasSize(2);
        assertThat(DiskCache.in(cache).entries()).isEqualTo(6);

        List<String> expected = List.of(
                "plain" + REMEMBERED,
                "alike" + REMEMBERED,
                "uncached" + TIMED,
                "larger" + TIMED,
                "unchecked" + TIMED,
                "other-list" + TIMED,
                "rebuilt" + REMEMBERED,
                "helper-edited" + TIMED,
                "loser-edited" + TIMED,
                "flipped" + TIMED,
                "truncated" + TIMED,
                "foreign" + TIMED,
                "plain" + REMEMBERED,
                "cleared" + TIMED);
        String[] scenes = expected.stream()
                .map(line -> line.substring(0, line.indexOf(':')))
                .toArray(String[]::new);
        assertThat(TuningProcess.start(cache, "host", scenes)).isEqualTo(expected);
    }

    /** Only the slow choice has the shift in its code, and the least length is in another class. */
    private void build(String name, int shift, int least) throws IOException {
        Path source = Files.writeString(
                Files.createDirectory(folder.resolve(name)).resolve("Edited.java"), """
                class Edited {
                    static void announce(int rounds, int scene, int[] y) {
                        dev.kiln.gpu.Gpu.printf("run %%d%%n", scene);
                        if (rounds > 1) {
                            for (int i = 0; i < rounds; i++) y[1] ^= y[1] << %d ^ y[1] >>> 7;
                        }
                        y[0] += Helper.step(y);
                    }
                }
                class Helper {
                    static int step(int[] y) { return y.length >= %d ? 3 : 0; }
                }
                """.formatted(shift, least));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
    }
}
