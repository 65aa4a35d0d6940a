package dev.kiln.e2e.inputs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.e2e.cli.Cli;
import dev.kiln.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a file was saved and wherever it lies, it gives the clean file's result. */
class SavedFormsTest {
    private static final String ODD = "-a b,c é 中";
    private static final Map<String, String> SOURCES = Map.of(
            "ll", """
                    ; COMMENT
                    define void @twice(ptr %x) "kiln.kernel" {
                      %t = call i32 @kiln.thread_id.x()
                      %p = getelementptr i32, ptr %x, i32 %t
                      %v = shl i32 %t, 1
                      store i32 %v, ptr %p
                      ret void
                    }
                    declare i32 @kiln.thread_id.x()
                    """,
            "mlir", """
                    // COMMENT
                    gpu.module @m {
                      gpu.func @twice(%x: memref<?xi32>) kernel {
                        %t = gpu.thread_id x
                        %i = arith.index_cast %t : index to i32
                        %v = arith.addi %i, %i : i32
                        memref.store %v, %x[%t] : memref<?xi32>
                        gpu.return
                      }
                    }
                    """,
            "cu", """
                    // COMMENT
                    #define TWICE(x) \\
                        (2 * (x))
                    __global__ void twice(int *x) { x[threadIdx.x] = TWICE(threadIdx.x); }
                    """,
            "java", """
                    // COMMENT
                    import dev.kiln.gpu.Gpu;
                    class Twice {
                        static void twice(int[] x) { x[Gpu.threadIdX()] = 2 * Gpu.threadIdX(); }
                    }
                    """);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"ll", "mlir", "cu", "java"})
    void everyFormGivesTheSameNumbers(String language) throws IOException {
        if (language.equals("mlir")) {
            Sample.needsMlir();
        }
        String clean = SOURCES.get(language);
        String windows = clean.replace("\n", "\r\n");
        Map<String, byte[]> forms = new LinkedHashMap<>();
        forms.put("clean", clean.getBytes(UTF_8));
        forms.put("crlf", windows.getBytes(UTF_8));
        forms.put("mark", ("\uFEFF" + clean).getBytes(UTF_8));
        forms.put("powershell", ("\uFEFF" + windows).getBytes(UTF_16LE));
        forms.put("big-endian", ("\uFEFF" + clean).getBytes(UTF_16BE));
        forms.put("no-newline", clean.strip().getBytes(UTF_8));
        forms.put("accents", clean.replace("COMMENT", "déjà vu 中文").getBytes(UTF_8));
        forms.put("latin-1", clean.replace("COMMENT", "déjà vu").getBytes(ISO_8859_1));
        forms.put("upper", clean.getBytes(UTF_8));
        forms.put(ODD, clean.getBytes(UTF_8));
        for (Map.Entry<String, byte[]> form : forms.entrySet()) {
            String extension = form.getKey().equals("upper") ? language.toUpperCase(Locale.ROOT) : language;
            Path file = Files.createDirectory(folder.resolve(form.getKey())).resolve(form.getKey() + "." + extension);
            assertThat(run(Files.write(file, form.getValue())))
                    .as(form.getKey())
                    .isEqualTo("0\n2\n4\n");
        }
    }

    @Test
    void headersMayBeSavedOddlyToo() throws IOException {
        Path odd = Files.createDirectory(folder.resolve(ODD));
        Files.writeString(odd.resolve("é.h"), "\uFEFF#include \"../one.h\"\r\n#define TWO (ONE + ONE)", UTF_16LE);
        Files.writeString(folder.resolve("one.h"), "\uFEFF#define ONE 1\r\n");
        Path file = Files.writeString(
                odd.resolve("k.cu"),
                "#include \"é.h\"\n__global__ void twice(int *x) { x[threadIdx.x] = TWO * threadIdx.x; }");
        assertThat(run(file)).isEqualTo("0\n2\n4\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SM_90", "GFX942"})
    void chipsMayBeInUpperCase(String chip) throws IOException {
        Path file = Files.writeString(folder.resolve("k.cu"), SOURCES.get("cu"));
        assertThat(Cli.succeeds(Cli.run("compile", file, "-t", chip, "-f", "isa", "-o", "-")))
                .contains(chip.toLowerCase(Locale.ROOT))
                .isEqualTo(Cli.succeeds(
                        Cli.run("compile", file, "-t", chip.toLowerCase(Locale.ROOT), "-f", "isa", "-o", "-")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mlir", "cu"})
    void theToolkitCacheTemporaryAndOutputPathsMayBeOdd(String language) throws IOException {
        Sample.needsMlir();
        Path odd = Files.createDirectory(folder.resolve(ODD));
        Path toolkit = Files.createSymbolicLink(odd.resolve("toolkit"), Needs.cudaToolkit());
        Path file = Files.writeString(odd.resolve(ODD + "." + language), SOURCES.get(language));
        Path out = odd.resolve(ODD + ".kiln");
        var environment = Map.of(
                "KILN_CACHE_DIR",
                odd.resolve("cache").toString(),
                "JAVA_TOOL_OPTIONS",
                "'-Djava.io.tmpdir=" + odd + "'");
        Cli.fork(environment, "compile", file, "-t", "sm_90", "-t", "gfx942", "--toolkit", toolkit, "-o", out)
                .output();
        Files.delete(toolkit);
        assertThat(Cli.succeeds(Cli.run("inspect", out))).contains("twice", "sm_90", "gfx942");
    }

    private static String run(Path file) {
        return Cli.succeeds(
                Cli.run("run", file, "--kernel", "twice", "--device", "host", "--block", 3, "--print", 0, "i32[3]=9"));
    }
}
