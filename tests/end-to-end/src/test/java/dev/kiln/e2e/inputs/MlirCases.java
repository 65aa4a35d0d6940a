package dev.kiln.e2e.inputs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.e2e.cli.Cli;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs MLIR text through the command line. */
abstract class MlirCases {
    static final String SWAP_NEIGHBOURS = kernel("""
                %t = gpu.thread_id x
                %one = arith.constant 1 : i32
                %width = arith.constant 32 : i32
                %v = memref.load %x[%t] : memref<?xf32>
                %r, %valid = gpu.shuffle xor %v, %one, %width : f32
                memref.store %r, %x[%t] : memref<?xf32>""");

    @TempDir
    Path folder;

    @BeforeEach
    void needsTools() {
        Sample.needsMlir();
    }

    /** Compiles for both vendors, and returns what the host leaves in the buffer. */
    List<String> runEverywhere(String source, int threads, String buffer) throws IOException {
        Cli.succeeds(compile(source, "sm_90"));
        Cli.succeeds(compile(source, "gfx942"));
        Run run =
                Cli.run("run", folder.resolve("k.mlir"), "--device", "host", "--block", threads, "--print", 0, buffer);
        return Cli.succeeds(run).lines().toList();
    }

    void fails(String source, String... message) throws IOException {
        Run run = compile(source, "sm_80");
        Cli.fails(run, 1, message);
        assertThat(run.err()).doesNotContain("kiln-input", "merged.mlir").hasSizeLessThan(4000);
    }

    static String kernel(String body) {
        return "gpu.module @m {\n gpu.func @k(%x: memref<?xf32>) kernel {\n" + body + "\n gpu.return } }";
    }

    Run compile(String source, String target) throws IOException {
        return Cli.run(
                "compile", Files.writeString(folder.resolve("k.mlir"), source), "-t", target, "-f", "isa", "-o", "-");
    }
}
