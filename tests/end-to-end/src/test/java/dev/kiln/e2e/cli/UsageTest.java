package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.fails;
import static dev.kiln.e2e.cli.Cli.line;
import static dev.kiln.e2e.cli.Cli.run;
import static dev.kiln.e2e.cli.Cli.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults in the command line alone. No file named here exists, so each is found before any is read. */
class UsageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            compiel                                        | Did you mean 'compile'?
            compile k.ll -t sm_90                          | --output
            compile -t sm_90 -o o                          | FILE
            compile k.ll -t sm_90 -o o --isolat            | Did you mean '--isolate'?
            compile k.ll -t nvtpx -o o                     | Did you mean 'nvptx'?
            compile k.ll -t spirv -o o                     | host, nvptx, rocdl
            compile k.ll -t sm_999 -o o                    | sm_90
            compile k.ll -t gfx9999 -o o                   | gfx942
            compile k.ll -t sm_90,fzt -o o                 | ftz
            compile k.ll -t sm_90, -o o                    | cannot read target
            compile k.ll -t sm_90 -f elf -o o              | unknown format 'elf'
            compile k.ll -t sm_90 -O4 -o o                 | from 0 to 3
            compile k.ll -t sm_90 -j 0 -o o                | -j
            compile k.ll -t sm_90 --dump asm -o o          | input, linked, optimized, isa
            compile k.ll -t sm_90 --assembler gas -o o     | auto, ptxas, nvjitlink, driver
            compile k.ll -t sm_90 --timeout 0 -o o         | --timeout
            compile k.ll -t sm_90 --signature memref< -o o | --signature
            compile k.ll -t sm_90 -t gfx942 -o o.bin       | .kiln
            compile k.ll -t sm_90 -t sm_75 -o -            | .kiln
            compile k.ll -t sm_90 -t gfx942 --opts -v -o o.kiln | one vendor
            compile a/k.ll b/k.cu -t sm_90 -o o            | one name
            compile a.ll b.ll -t sm_90 -o -                | folder
            compile k.ll -t sm_90 sm_75 -o o.kiln          | its own -t
            run k.ll i8=300                                | out of range
            run k.ll f32[2]=1,2,3                          | 3 values
            run k.ll --print 1 f32[2]=0                    | from 0 to 0
            run k.ll --print 0 f32=0                       | scalar
            run k.ll --save 0 f32[2]=0                     | INDEX=FILE.npy
            run k.ll --grid 1,2,3,4                        | X[,Y[,Z]]
            run k.ll --block 0                             | --block
            run k.ll --shared -1                           | --shared
            run k.ll --subgroup-size 48                    | power of two
            run k.ll --device hots                         | Did you mean 'host'?
            cache purge                                    | info, clear
            """)
    void exitsWith2(String words, String message) {
        fails(run(line(words)), 2, message);
    }

    @Test
    void noCommandShowsTheUsage() {
        fails(run(), 2, "Usage: kiln");
    }

    @ParameterizedTest
    @ValueSource(strings = {"compile", "run", "inspect", "doctor", "cache", "demo", "completion"})
    void helpHasExamples(String command) {
        assertThat(succeeds(run("--help"))).contains("  " + command + " ", "Examples:");
        assertThat(succeeds(run(command, "--help")))
                .contains("Usage: kiln " + command, "Example")
                .isEqualTo(succeeds(run("help", command)));
    }

    @Test
    void showsTheVersion() {
        assertThat(succeeds(run("--version"))).matches("kiln \\d+\\.\\d+\\.\\d+.*\n");
    }

    @Test
    void bashCompletesAnOption(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("kiln.bash"), succeeds(run("completion")));
        String complete = "source \"$0\"; COMP_LINE='kiln compile --iso'; COMP_WORDS=($COMP_LINE); COMP_CWORD=2;"
                + " _complete_kiln; echo \"${COMPREPLY[@]}\"";
        assertThat(Run.of(Needs.tool("bash"), "-c", complete, script).output()).isEqualTo("--isolate\n");
    }
}
