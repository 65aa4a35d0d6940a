package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.fails;
import static dev.kiln.e2e.cli.Cli.line;
import static dev.kiln.e2e.cli.Cli.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.CompilerCrashException;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each bad file gives a clear error, in this process or a child, and a good kernel compiles afterwards. */
class BadInputTest {
    /** Valid IR that the NVPTX back end has no instruction for on sm_75. */
    private static final String UNSELECTABLE = """
            define void @k(ptr %p) "kiln.kernel" {
              %r = call i32 @llvm.nvvm.redux.sync.add(i32 1, i32 -1)
              store i32 %r, ptr %p
              ret void
            }
            """;

    @TempDir
    Path folder;

    @Test
    void inThisProcess() throws IOException {
        compileBadFilesThenAGoodOne("--no-cache");
    }

    @Test
    void isolated() throws IOException {
        compileBadFilesThenAGoodOne("--no-cache --isolate");
    }

    @Test
    void bitcodeIsReadInAChild() {
        TargetAttribute target = TargetAttribute.parse("sm_90");
        CompileOptions options = CompileOptions.defaults().withCache(false);
        KernelModule text = KernelModule.of("ll", "sum.ll", Inputs.text("portable-block-sum.ll"));
        byte[] bitcode = Kiln.compiler()
                .compile(text, List.of(target), options.withFormat(Format.OFFLOAD))
                .objects()
                .getFirst()
                .bytes();
        List<String> steps = new ArrayList<>();
        Kiln.compiler()
                .compile(
                        text.withSource("bc", bitcode),
                        target,
                        options.withFormat(Format.ASSEMBLY).withTimeListener((step, chip, time) -> steps.add(step)));
        assertThat(steps).contains("isolate");
    }

    @Test
    void aTimeoutStopsTheCompile() {
        Path sum = Inputs.copy("portable-block-sum.ll", folder);
        fails(run(line("compile ? -t sm_90 -f ptx --no-cache --timeout 0.001 -o -", sum)), 1, "time limit");
    }

    @Test
    void aThousandFatalErrorsLeaveThreadsAndMemoryBounded() {
        String[] figures =
                Run.java(Map.of(), ThousandFailures.class).output().strip().split(" ", -1);
        assertThat(figures[0]).as("fatal errors").isEqualTo("1000");
        assertThat(Integer.parseInt(figures[1])).as("threads").isLessThan(20);
        assertThat(Integer.parseInt(figures[2])).as("children").isLessThan(3);
        assertThat(Integer.parseInt(figures[3])).as("resident MiB").isLessThan(700);
    }

    /** Uses a JVM of its own, so that this one does not switch to child processes for the tests that follow. */
    private void compileBadFilesThenAGoodOne(String flags) throws IOException {
        byte[] good = Inputs.bytes("portable-block-sum.ll");
        byte[] noise = new byte[5000];
        new Random(1).nextBytes(noise);
        Map<String, byte[]> files = new LinkedHashMap<>();
        files.put("empty.ll", new byte[0]);
        files.put("empty-bitcode.bc", new byte[0]);
        files.put("truncated.ll", Arrays.copyOf(good, good.length / 2));
        files.put("binary.ll", noise);
        files.put(
                "binary-bitcode.bc",
                ByteBuffer.wrap(noise.clone()).putInt(0x4243c0de).array());
        files.put("binary-cubin.cubin", noise);
        files.put(
                "invalid.ll", "define void @k() \"kiln.kernel\" {\n %a = add i32 %a, 1\n ret void\n}".getBytes(UTF_8));
        files.put("unselectable.ll", UNSELECTABLE.getBytes(UTF_8));
        files.put(
                "nested.ll",
                ("@g = external global " + "[1 x ".repeat(100_000) + "i8" + "]".repeat(100_000)).getBytes(UTF_8));
        files.put("good.ll", good);
        Path out = folder.resolve("out");
        List<Object> words = new ArrayList<>(List.of(line("compile -t sm_75 -f ptx -j 1 -o ? " + flags, out)));
        for (var file : files.entrySet()) {
            words.add(Files.write(folder.resolve(file.getKey()), file.getValue()));
        }
        Run run = Cli.forkOnModulePath(Map.of(), List.of(), words.toArray());
        files.remove("good.ll");
        fails(run, 1, files.keySet().toArray(String[]::new));
        assertThat(run.err()).contains("Cannot select", "9 of 10 files failed");
        assertThat(out.toFile().list()).containsExactly("good.kiln");
    }

    static final class ThousandFailures {
        private ThousandFailures() {}

        public static void main(String[] arguments) throws IOException {
            TargetAttribute target = TargetAttribute.parse("sm_75");
            CompileOptions options = CompileOptions.defaults()
                    .withFormat(Format.ASSEMBLY)
                    .withCache(false)
                    .withOptLevel(0);
            int fatal = 0;
            for (int i = 0; i < 1000; i++) {
                try {
                    Kiln.compiler().compile(KernelModule.of("ll", "bad.ll", UNSELECTABLE), target, options);
                } catch (CompilerCrashException e) {
                    fatal++;
                }
            }
            Kiln.compiler()
                    .compile(KernelModule.of("ll", "good.ll", Inputs.text("portable-block-sum.ll")), target, options);
            long pages =
                    Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]);
            System.out.println(fatal + " " + Thread.getAllStackTraces().size() + " "
                    + ProcessHandle.current().children().count() + " " + pages / 256);
        }
    }
}
