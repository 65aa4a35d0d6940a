package dev.kiln.frontend.java;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.frontend.java.specialize.Copies;
import dev.kiln.target.KernelModule;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CopiesTest {
    private static final String SIZED = "static int f(int n, int i) { return (new int[n])[i]; }";

    private static KernelModule calling(String helper, int lengths) {
        String calls = IntStream.rangeClosed(1, lengths)
                .mapToObj("a[0] += f(%d, a[1]) + f(%<d, a[2]);"::formatted)
                .collect(joining());
        return Sources.members(helper + "static void kernel(int[] a) { a[Gpu.globalIdX()] = 0; " + calls + " }");
    }

    private static long copies(KernelModule module) {
        return Sources.ir(module)
                .lines()
                .filter(line -> line.startsWith("define") && line.contains("_f("))
                .count();
    }

    @Test
    void aMethodIsCopiedForItsConstantsOnlyInAKernelThatNeedsThem() {
        assertThat(copies(calling("static int f(int n, int i) { return n * i; }", 3)))
                .isEqualTo(1);
        assertThat(copies(calling(SIZED, 3))).isEqualTo(3);
    }

    @Test
    void pastTheLimitTheErrorNamesIt() {
        assertThat(copies(calling(SIZED, Copies.MAX_FOR_CONSTANTS))).isEqualTo(Copies.MAX_FOR_CONSTANTS);
        assertThat(Sources.failure(calling(SIZED, Copies.MAX_FOR_CONSTANTS + 1)))
                .hasMessageContaining("K.f is called with more than 256 combinations of constants");
    }

    @Test
    void callsThatWouldDoubleTheCopiesAtEachLevelStillCompile() {
        var text = new StringBuilder("static int m0(int x) { return x; }");
        for (int i = 1; i <= 30; i++) {
            text.append("static int m%d(int x) { return m%d(2 * x) + m%<d(2 * x + 1); }".formatted(i, i - 1));
        }
        assertThat(copies(Sources.members(
                        text + SIZED + "static void kernel(int[] a) { a[Gpu.globalIdX()] = m30(1) + f(4, a[1]); }")))
                .isEqualTo(1);
    }

    /** A released target that is no {@code LlvmTarget} gets this IR as it is. */
    @Test
    void theModuleDeclaresOnlyTheOperationsThatEveryTargetDefines() {
        String ir = Sources.ir(
                Sources.members("static void kernel(double[] a) { a[Gpu.globalIdX()] = Gpu.shuffleUp(a[0], 1); }"));
        assertThat(ir.lines().filter(line -> line.startsWith("declare") && line.contains("@kiln.")))
                .isNotEmpty()
                .allMatch(line ->
                        line.matches("declare i32 @kiln\\.((thread_id|block_id|block_dim)\\.[xyz]|shuffle\\.up)\\(.*"));
    }
}
