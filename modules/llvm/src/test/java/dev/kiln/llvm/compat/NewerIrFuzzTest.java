package dev.kiln.llvm.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.CompileException;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NewerIrFuzzTest {
    private static final int RUNS = Integer.getInteger("kiln.fuzz.runs", 3000);

    @Test
    void damagedTextIsTranslatedWithItsLinesOrRefusedAtALine() {
        var random = new Random(7);
        String seed = NewerIrTest.FORMS;
        for (int run = 0; run < RUNS; run++) {
            var text = new StringBuilder(seed);
            for (int change = random.nextInt(6); change >= 0 && !text.isEmpty(); change--) {
                int at = random.nextInt(text.length());
                int from = random.nextInt(seed.length() - 30);
                switch (random.nextInt(8)) {
                    case 0 -> text.setLength(at);
                    case 1, 2 -> text.delete(at, at + random.nextInt(20));
                    case 3, 4 -> text.insert(at, seed, from, from + random.nextInt(30));
                    default -> text.setCharAt(at, "()[]{}<>,\"\n:=!@#+-.0x|".charAt(random.nextInt(22)));
                }
            }
            try {
                assertThat(lineEnds(NewerIr.translate(text.toString(), "k.ll"))).isGreaterThanOrEqualTo(lineEnds(text));
            } catch (CompileException e) {
                assertThat(e.diagnostics().getFirst().line()).isBetween(1, lineEnds(text) + 1);
            }
        }
    }

    @Test
    void decimalsRoundAsTheJvmRoundsThem() {
        var random = new Random(8);
        for (int run = 0; run < RUNS; run++) {
            String decimal = random.nextInt(1, 10) + "." + random.nextInt(1_000_000) + "e" + random.nextInt(-47, 37);
            String literal = NewerIr.translate("float " + decimal, "k.ll").substring("float ".length());
            double value = literal.startsWith("0x")
                    ? Double.longBitsToDouble(Long.parseUnsignedLong(literal.substring(2), 16))
                    : Double.parseDouble(literal);
            assertThat(value).as(decimal).isEqualTo((double) Float.parseFloat(decimal));
        }
    }

    private static int lineEnds(CharSequence text) {
        return (int) text.chars().filter(c -> c == '\n').count();
    }
}
