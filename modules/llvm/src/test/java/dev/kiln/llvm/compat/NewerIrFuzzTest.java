package dev.kiln.llvm.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.CompileException;
import dev.kiln.testing.Fuzz;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NewerIrFuzzTest {
    private static final int RUNS = Integer.getInteger("kiln.fuzz.runs", 3000);

    @Test
    void damagedTextIsTranslatedWithItsLinesOrRefusedAtALine() {
        Fuzz.text(List.of(NewerIrTest.FORMS), CompileException.class, text -> {
            try {
                assertThat(lineEnds(NewerIr.translate(text, "k.ll"))).isGreaterThanOrEqualTo(lineEnds(text));
            } catch (CompileException e) {
                assertThat(e.diagnostics().getFirst().line()).isBetween(1, lineEnds(text) + 1);
                throw e;
            }
        });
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
