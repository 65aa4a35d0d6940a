package dev.kiln.rocdl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With no AMD GPU at hand, LLVM evaluates the shuffles on a model of a wave in which lane n holds n. */
class ShuffleModelTest {
    private static final String MODEL = """
            define i32 @model.mbcnt.lo(i32 %mask, i32 %sum) {
              ret i32 LANE
            }
            define i32 @model.mbcnt.hi(i32 %mask, i32 %sum) {
              ret i32 %sum
            }
            define i64 @model.ballot.i64(i1 %vote) {
              ret i64 RUNNING
            }
            define i32 @model.readlane.i32(i32 %value, i32 %lane) {
              ret i32 %lane
            }
            define i32 @model.ds.bpermute(i32 %address, i32 %value) {
              %asked = lshr i32 %address, 2
              %near = and i32 %asked, REACH
              %beyond = xor i32 REACH, -1
              %half = and i32 LANE, %beyond
              %lane = or i32 %half, %near
              ret i32 %lane
            }
            """;

    @ParameterizedTest
    @CsvSource({
        "gfx942, 64, 63, 40, 64",
        "gfx942, 64, 63, 5, 32",
        "gfx1100, 32, 31, 0, 7",
        "gfx1100, 32, 31, 30, 32",
        "'gfx1100,wave64', 64, 31, 5, 64",
        "'gfx1030,wave64', 64, 31, 63, 64"
    })
    void aSourceOutsideTheWaveGivesTheOwnValue(
            String target, int size, int reach, int lane, int running, @TempDir Path folder) throws IOException {
        var ir = new StringBuilder(Definitions.portable(new Settings(Amd.normalize(target)))
                .replaceAll("@llvm\\.amdgcn\\.(ballot|mbcnt|readlane|ds)", "@model.$1"));
        ir.append(MODEL.replace("LANE", "" + lane)
                .replace("REACH", "" + reach)
                .replace("RUNNING", "" + (-1L >>> (64 - running))));
        List<Integer> expected = new ArrayList<>();
        for (int operand : new int[] {0, 1, 5, 31, 32, 33, 63, 64, 65, -1}) {
            for (String mode : List.of("idx", "up", "down", "xor")) {
                ir.append("define i32 @case" + expected.size() + "() {\n%r = call i32 @kiln.shuffle." + mode + "(i32 "
                        + lane + ", i32 " + operand + ")\nret i32 %r\n}\n");
                long distance = Integer.toUnsignedLong(operand);
                long source = switch (mode) {
                    case "idx" -> distance % size;
                    case "up" -> lane - distance;
                    case "down" -> lane + distance;
                    default -> lane ^ distance;
                };
                expected.add(source >= 0 && source < running ? (int) source : lane);
            }
        }
        Path file = Files.writeString(folder.resolve("model.ll"), ir);

        String folded = Run.of(Needs.tool("opt-22"), "-O3", "-inline-threshold=50000", "-S", file)
                .output();

        assertThat(Pattern.compile("@case\\d+\\(\\)[^}]*?ret i32 (\\d+)")
                        .matcher(folded)
                        .results()
                        .map(result -> Integer.valueOf(result.group(1))))
                .containsExactlyElementsOf(expected);
    }
}
