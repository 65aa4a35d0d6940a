package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.fails;
import static dev.kiln.e2e.cli.Cli.line;
import static dev.kiln.e2e.cli.Cli.run;
import static dev.kiln.e2e.cli.Cli.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Objects and fixed parameters of Java kernels, on the command line. */
class JavaArgumentsTest {
    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void write() throws IOException {
        file = Files.writeString(folder.resolve("Window.java"), """
                import dev.kiln.gpu.*;
                record Window(int width, IntView weights) {
                    enum Sign { PLUS, MINUS }
                    void sum(Sign sign, long start, long[] out) {
                        int[] terms = new int[width];
                        for (int i = 0; i < width; i++) terms[i] = weights.get(i);
                        for (int term : terms) start += sign == Sign.PLUS ? term : -term;
                        out[Gpu.globalIdX()] = start;
                    }
                }
                """);
    }

    private Run sum(String words) {
        return run(line("run ? --device host " + words, file));
    }

    @Test
    void aConstantIsNamedOrNumberedAndTheRestArePassedOneByOne() {
        String rest = " --print 2 i32[4]=1,2,4,8 i64=100 i64[1]=0";
        assertThat(succeeds(sum("--const this.width=3 --const sign=MINUS" + rest)))
                .isEqualTo("93\n");
        assertThat(succeeds(sum("--const 0.width=4 --const 1=PLUS" + rest))).isEqualTo("115\n");

        Path binary = folder.resolve("window.kiln");
        succeeds(run(line("compile ? -t host --const this.width=2 --const sign=PLUS -o ?", file, binary)));
        assertThat(succeeds(run(line("run ? --device host" + rest, binary)))).isEqualTo("103\n");
        fails(run(line("run ? --device host --const sign=MINUS" + rest, binary)), 2, "not Java");
    }

    @Test
    void aBadConstantGetsItsRemedy() {
        fails(sum("--const size=3"), 1, "fixes no parameter", "this, sign, start, out");
        fails(sum("--const start"), 1, "NAME=VALUE");
        fails(sum("--const this.depth=3"), 1, "[width, weights]");
        fails(sum("--const this.width=3000000000"), 1, "fits the type int");
        fails(sum("--const this.width=3 --const sign=plus"), 1, "[PLUS, MINUS]");
        fails(sum("--const this.width=3 --const out=1"), 1, "Only a number");
        fails(sum("--const this.width=3 i32[4]=0 i32=2 i64=0 i64[1]=0"), 1, "ordinal 2 is out of range");
    }
}
